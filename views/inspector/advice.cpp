#include "views/inspector/advice.h"

#include "core/debugger/replanning.h"
#include "core/rewrite/origins.h"
#include "views/document/places.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"

namespace gs::views {
namespace {

constexpr std::size_t mostLinks = 6;

Markup nodeLink(Page& page, Document& document, const Markup& text, NodeId node, std::optional<StepNumber> point = {}) {
    return page.link(text, [&document, node, point] {
        document.seek(point.value_or(document.position()));
        document.selectionModel().reveal({node});
    });
}

void addFinding(Page& page, FindingsCache& findingsCache, const Finding& finding) {
    Document& document = findingsCache.document();
    const Model& model = document.model();
    const auto place = [&](NodeId node) {
        const QString name = document.selection().pass ? ' ' + qtName(nameOf(model, model[node]), 22) : "";
        return node == document.selection().node
                   ? Markup()
                   : " at " + nodeLink(page, document, (name.isEmpty() ? "the " : "") + qt(titleOf(model[node])) + name,
                                       node);
    };
    const Markup name = qt(finding.rule->name);
    if (!finding.miss)
        page.paragraph(name.bold().withColour(theme().added.strong) + " applies" + place(finding.root) + ". " +
                       page.link("Apply\u00a0now",
                                 [&document, finding] { replan::applyNow(document, *finding.rule, finding.root); }));
    else if (finding.miss->isNear)
        page.paragraph(name.bold() + place(finding.miss->culprit) + ": " + qt(finding.miss->reason) + ".");
    else
        page.footnote(name.bold() + place(finding.miss->culprit) + ": " + qt(finding.miss->reason) + ".");
}

bool isWorthAttention(const Finding& finding) {
    return !finding.miss || finding.miss->isNear;
}

/// "a, b and c"
template <class Items, class Spell>
Markup listOf(const Items& items, Spell spell) {
    Markup list;
    for (std::size_t index = 0; const auto& item : items) {
        if (index == mostLinks)
            return list + QString(" and %1 more").arg(items.size() - mostLinks);
        list = list + (index == 0 ? "" : index + 1 == items.size() ? " and " : ", ") + spell(item);
        ++index;
    }
    return list;
}

void addOrigins(Page& page, Document& document) {
    const NodeId node = document.selection().node;
    const StepNumber point = document.selection().side == Side::Before ? document.base() : document.position();
    const auto stepLink = [&](StepNumber number) {
        return page.link(QString("step\u00a0%1").arg(toCount(number)), [&document, number] { document.seek(number); });
    };
    page.heading("Origin");
    const Lineage past = originsOf(node, document.steps(StepNumber::None, point));
    const Model& original = *document.original();
    if (past.steps.empty())
        page.paragraph("It is as the file has it.");
    else
        page.paragraph("Made in " + stepLink(past.steps[0]) + (past.nodes.empty() ? "" : " from ") +
                       listOf(past.nodes,
                              [&](NodeId id) {
                                  return nodeLink(page, document,
                                                  qt(titleOf(original[id])) + ' ' +
                                                      qtName(nameOf(original, original[id]), 24),
                                                  id, StepNumber::None);
                              }) +
                       ".");

    const Lineage fate = fateOf(node, document.steps(point, StepNumber{document.stepCount()}));
    if (fate.steps.empty())
        return;
    std::map<NodeId, QString> titles;
    for (const StepNumber number : fate.steps)
        for (const Change<Node>& change : document.step(number).patch.nodes)
            if (change.after && fate.nodes.contains(change.id))
                titles[change.id] = qt(titleOf(*change.after));
    if (fate.nodes.empty())
        page.paragraph("It goes in " + listOf(fate.steps, stepLink) + ".");
    else
        page.paragraph(
            "In " + listOf(fate.steps, stepLink) + " it becomes " +
            listOf(fate.nodes, [&](NodeId id) { return nodeLink(page, document, titles[id], id, fate.steps.back()); }) +
            ".");
}

Markup breakpointLink(Page& page, Document& document, const Breakpoint& breakpoint) {
    return page.link(document.hasBreakpoint(breakpoint) ? "● Remove" : "Break",
                     [&document, breakpoint] { document.toggleBreakpoint(breakpoint); });
}

} // namespace

void addWhyNot(Page& page, FindingsCache& findingsCache) {
    if (std::ranges::any_of(findingsCache.findings(), isWorthAttention))
        page.heading("Why not here?");
    for (const Finding& finding : findingsCache.findings())
        if (isWorthAttention(finding))
            addFinding(page, findingsCache, finding);
}

void addHistory(Page& page, FindingsCache& findingsCache) {
    Document& document = findingsCache.document();
    if (document.comparison())
        return;
    addOrigins(page, document);

    const std::vector<Finding>& findings = findingsCache.findings();
    const bool hasSaidWhy = std::ranges::any_of(findings, isWorthAttention);
    if (!findingsCache.isAsking() && document.selection().side == Side::After &&
        (!hasSaidWhy || !std::ranges::all_of(findings, isWorthAttention))) {
        page.heading(hasSaidWhy ? "Other rules" : "Why not here?");
        if (findings.empty())
            page.footnote("No rule starts from this operator, and none nearby needs it.");
        for (const Finding& finding : findings)
            if (!isWorthAttention(finding))
                addFinding(page, findingsCache, finding);
    }

    const Node& node = document.view(document.selection().side)[document.selection().node];
    page.heading("Breakpoints");
    page.row("where this is rewritten", breakpointLink(page, document, breakpointOnSelection(document)));
    page.row("at any " + qtName(info(node.op).title, 20), breakpointLink(page, document, {node.op}));
}

void addCosts(Page& page, const Costs& before, const Costs* after) {
    page.heading("Costs");
    for (const CostKind& kind : costKinds) {
        const QString old = qt(toString(before, kind));
        const QString now = after ? qt(toString(*after, kind)) : "…";
        page.row(qt(kind.title).toLower(),
                 old == now ? Markup(now) : Markup(old + " → ").withColour(theme().muted) + now);
    }
}

void describePass(Page& page, FindingsCache& findingsCache) {
    constexpr std::size_t mostPlaces = 30;
    Document& document = findingsCache.document();
    const std::size_t index = *document.selection().pass;
    const PipelineEntry& entry = document.plan().pipeline[index];
    page.title(qt(entry.name()), qt(entry.summary()));
    Markup actions = page.link(entry.isEnabled ? "Disable" : "Enable", [&document, index] {
        replan::togglePass(document, index);
    }) + " · " + page.link("Remove", [&document, index] { replan::removePass(document, index); });
    if (index < document.results().size() && document.results()[index].steps > 0)
        actions =
            actions + " · " + page.link("Show as one change", [&document, index] { showWholePass(document, index); });
    page.paragraph(actions);
    if (index < document.results().size())
        addCosts(page, document.results()[index].before, &document.results()[index].after);

    const std::vector<Finding>& findings = findingsCache.findings();
    page.heading(document.currentStep() ? QString("Places after step %1").arg(toCount(document.position()))
                                        : "Places in the original");
    for (const Finding& finding : std::span(findings).first(std::min(findings.size(), mostPlaces)))
        addFinding(page, findingsCache, finding);
    if (findings.empty())
        page.footnote(findingsCache.isAsking() ? "Looking…" : "This pass finds nothing to do in the model.");
    if (findings.size() > mostPlaces)
        page.footnote(QString("The canvas marks %1 more.").arg(findings.size() - mostPlaces));

    if (!entry.rules().empty())
        page.heading("Rules");
    for (const Rule* rule : entry.rules())
        page.row(qt(rule->name), page.link(document.plan().options.disabled.contains(rule) ? "off" : "on",
                                           [&document, rule] { replan::toggleRule(document, *rule); }));
}

} // namespace gs::views
