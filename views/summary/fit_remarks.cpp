#include "views/summary/fit_remarks.h"

#include "core/debugger/replanning.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"
#include "views/inspector/remedies.h"

namespace gs::views {
namespace {

/// A pass that has just had its turn would do nothing more.
Markup linkToPass(Page& page, Document& document, const Pass* pass) {
    const std::vector<PipelineEntry>& pipeline = document.plan().pipeline;
    const auto last = std::find_if_not(pipeline.rbegin(), pipeline.rend(), std::mem_fn(&PipelineEntry::setsPortTypes));
    if (!pass || document.comparison() || (last != pipeline.rend() && last->isEnabled && last->pass() == pass))
        return {};
    return " " + page.link("Run\u00a0it", [&document, pass] {
        replan::addPass(document, *pass);
        document.showResult();
    });
}

} // namespace

void addFitRemarks(Page& page, Editing& editing) {
    constexpr std::size_t mostGroups = 6;
    Document& document = editing.diagramModel().document();
    const Shared<TargetReport> fit = editing.diagramModel().analyses().fit();
    if (!fit)
        return;
    const QString name = qt(fit->target->name);
    if (fit->fits())
        return page.paragraph(Markup("✓").bold().withColour(theme().added.strong) + " It fits " + name +
                              ", with an arena of " + qt(fit->describeArena()) + ".");

    page.paragraph(Markup("✕ It does not fit " + name).withColour(theme().removed.strong) + ", in " +
                   qt(formatCount(fit->problems.size(), "place")) + ".");
    const auto groups = fit->groups();
    for (const auto& group : std::span(groups).first(std::min(groups.size(), mostGroups))) {
        const TargetProblem& first = *group[0];
        const QString others = group.size() > 1 ? QString(" and %1 more").arg(group.size() - 1) : "";
        const auto reveal = [&document, node = first.node] { document.selectionModel().reveal({node}); };
        page.paragraph(
            (first.node ? page.link(qt(titleOf(document.model()[first.node])) + others, reveal) : "The model") + ": " +
            qt(first.reason) + ". " + sentence(first.advice) + linkToPass(page, document, first.pass) +
            remedyLinks(page, editing, first.remedy, first.node));
    }
    if (groups.size() > mostGroups)
        page.footnote(QString("Problems has %1 more reasons.").arg(groups.size() - mostGroups));
}

} // namespace gs::views
