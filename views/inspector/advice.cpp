#include "views/inspector/advice.h"

#include "core/debugger/replanning.h"
#include "core/rewrite/origins.h"
#include "views/document/places.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"
#include "views/inspector/remedies.h"

namespace gs::views {
namespace {

constexpr std::size_t mostLinks = 6;

Markup nodeLink(Page& page, Document& document, const Markup& text, NodeId node, std::optional<StepNumber> point = {}) {
    return page.link(text, [&document, node, point] {
        if (point)
            document.seek(*point);
        document.selectionModel().reveal({node});
    });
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

/// The findings are of one place, or of one rule, and have one reason. So that is said once.
void addGroup(Page& page, InspectorContext& context, const std::vector<const Finding*>& group) {
    Document& document = context.findingsCache.document();
    const Model& model = document.model();
    const Finding& first = *group[0];
    std::vector<std::string_view> rules;
    std::vector<NodeId> places;
    for (const Finding* finding : group) {
        if (std::ranges::count(rules, finding->rule->name) == 0)
            rules.push_back(finding->rule->name);
        const NodeId place = finding->miss ? finding->miss->culprit : finding->root;
        if (place != document.selection().node && (places.empty() || places.back() != place))
            places.push_back(place);
    }
    const Markup names = listOf(rules, [](std::string_view name) { return Markup(qt(name)).bold(); });
    const Markup where =
        (places.empty() ? "" : " at ") + listOf(places, [&](NodeId node) {
            const QString title = qt(titleOf(model[node]));
            return nodeLink(page, document,
                            document.selection().pass ? title + ' ' + document.shortName(nameOf(model, model[node]), 22)
                                                      : "the " + title,
                            node);
        });
    if (!first.miss)
        page.paragraph(names + " applies" + where + ". " + page.link("Apply\u00a0now", [&document, first] {
            replan::applyNow(document, *first.rule, first.root);
        }));
    else if (first.miss->isNear)
        page.paragraph(names + where + ": " + qt(first.miss->reason) + "." +
                       remedyLinks(page, context.editing, first.miss->remedy, first.miss->culprit));
    else
        page.footnote(names + where + ": " + qt(first.miss->reason) + ".");
}

/// The result is the number of findings that were left out, for want of room.
std::size_t addFindings(Page& page, InspectorContext& context, const std::function<bool(const Finding&)>& isWanted) {
    constexpr std::size_t mostGroups = 30;
    const bool isOfPass = context.findingsCache.document().selection().pass.has_value();
    std::vector<std::vector<const Finding*>> groups;
    std::size_t leftOut = 0;
    for (const Finding& finding : context.findingsCache.findings()) {
        if (!isWanted(finding))
            continue;
        const auto group = std::ranges::find_if(groups, [&](const std::vector<const Finding*>& known) {
            const Finding& other = *known[0];
            return finding.miss && other.miss && finding.miss->reason == other.miss->reason &&
                   (isOfPass ? finding.rule == other.rule : finding.miss->culprit == other.miss->culprit);
        });
        if (group != groups.end())
            group->push_back(&finding);
        else if (groups.size() < mostGroups)
            groups.push_back({&finding});
        else
            ++leftOut;
    }
    for (const std::vector<const Finding*>& group : groups)
        addGroup(page, context, group);
    return leftOut;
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
        page.paragraph("No step has changed it.");
    else
        page.paragraph("Made in " + stepLink(past.steps[0]) + (past.nodes.empty() ? "" : " from ") +
                       listOf(past.nodes,
                              [&](NodeId id) {
                                  return nodeLink(page, document,
                                                  qt(titleOf(original[id])) + ' ' +
                                                      document.shortName(nameOf(original, original[id]), 24),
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

void addWhyNot(Page& page, InspectorContext& context) {
    const FindingsCache& findingsCache = context.findingsCache;
    const Document& document = findingsCache.document();
    if (document.comparison() || document.selection().side == Side::Before)
        return;
    page.heading("Why not here?");
    addFindings(page, context, isWorthAttention);
    if (std::ranges::none_of(findingsCache.findings(), isWorthAttention))
        page.footnote(findingsCache.isAsking() ? "Asking the rules…" : "No rule comes close here.");
}

void addHistory(Page& page, InspectorContext& context) {
    Document& document = context.findingsCache.document();
    if (document.comparison())
        return;
    addOrigins(page, document);
    if (!std::ranges::all_of(context.findingsCache.findings(), isWorthAttention))
        page.heading("Other rules");
    addFindings(page, context, std::not_fn(isWorthAttention));

    const Node& node = document.view(document.selection().side)[document.selection().node];
    page.heading("Breakpoints");
    page.row("where this is rewritten", breakpointLink(page, document, breakpointOnSelection(document)));
    page.row("at any " + qtName(info(node.op).title, 20), breakpointLink(page, document, {node.op}));
}

void addCosts(Page& page, const Costs& before, const Costs* after, const TargetReport* fit) {
    page.heading("Costs");
    for (const CostKind& kind : costKinds) {
        if (fit && kind.amount == &Costs::peakActivationBytes)
            page.row("arena", qt(fit->describeArena()));
        else
            page.row(qt(kind.title).toLower(),
                     beforeAndAfter(qt(toString(before, kind)), after ? qt(toString(*after, kind)) : "…"));
    }
}

Markup beforeAndAfter(const QString& before, const QString& after) {
    const auto unbroken = [](QString text) { return text.replace(' ', u'\u00a0'); };
    const QString unit = ' ' + after.section(' ', -1);
    const QString old = before.endsWith(unit) ? before.chopped(unit.size()) : before;
    return before == after ? Markup(unbroken(after))
                           : Markup(unbroken(old + " →") + ' ').withColour(theme().muted) + unbroken(after);
}

void describePass(Page& page, InspectorContext& context) {
    const FindingsCache& findingsCache = context.findingsCache;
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
    const std::size_t leftOut = addFindings(page, context, [](const Finding& /*finding*/) { return true; });
    if (findings.empty())
        page.footnote(findingsCache.isAsking() ? "Looking…" : "This pass finds nothing to do in the model.");
    if (leftOut > 0)
        page.footnote(QString("The canvas marks %1 more.").arg(leftOut));

    if (!entry.rules().empty())
        page.heading("Rules");
    for (const Rule* rule : entry.rules())
        page.row(qt(rule->name), page.link(document.plan().options.disabled.contains(rule) ? "off" : "on",
                                           [&document, rule] { replan::toggleRule(document, *rule); }));
}

} // namespace gs::views
