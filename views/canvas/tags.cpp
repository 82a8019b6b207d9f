#include "views/canvas/tags.h"

#include "views/drawing/words.h"

namespace gs::views {

Tags tagsFor(const FindingsCache& findingsCache, std::span<const edit::Problem> problems, std::optional<Side> side,
             bool showsChange) {
    const Document& document = findingsCache.document();
    Tags tags;
    const Step* step = !showsChange                                   ? document.nextStep()
                       : side != Side::After && !document.showsSpan() ? document.currentStep()
                                                                      : nullptr;
    if (document.selection().pass && side != Side::Before) {
        for (const Finding& finding : findingsCache.findings()) {
            if (finding.miss)
                tags.emplace(finding.root, Tag{Tag::Kind::Missed, "✕ " + qt(finding.rule->name)});
            else if (!tags.contains(finding.root) || tags[finding.root].kind == Tag::Kind::Missed)
                tags[finding.root] = {Tag::Kind::Applies, "✓ " + qt(finding.rule->name)};
        }
    } else if (step) {
        for (const auto& [node, role] : step->roles)
            tags[node] = {Tag::Kind::Role, (showsChange ? "" : "next: ") + qt(role)};
    }
    for (const Breakpoint& breakpoint : document.breakpoints())
        if (const auto* node = std::get_if<NodeId>(&breakpoint.target))
            tags.emplace(*node, Tag{Tag::Kind::Breakpoint, "● breakpoint"});
    for (const edit::Problem& problem : side == Side::Before ? problems.first(0) : problems)
        tags[problem.node] = {Tag::Kind::Problem, "✕ blocks the export"};
    return tags;
}

} // namespace gs::views
