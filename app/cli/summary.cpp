#include "app/cli/outcome.h"
#include "core/base/words.h"
#include "core/rewrite/findings.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gs::cli {
namespace {

constexpr std::size_t nameWidth = 44;

std::string tally(const std::vector<Step>& steps) {
    const auto count = [&](Verdict::Kind kind) {
        return std::ranges::count_if(steps,
                                     [&](const Step& step) { return !step.isSkipped && step.verdict.kind == kind; });
    };
    return fmt::format("Steps: {} agree, {} differ, {} not checked", count(Verdict::Kind::Agrees),
                       count(Verdict::Kind::Differs), count(Verdict::Kind::NotChecked));
}

} // namespace

OperatorCounts countOperators(const Model& model) {
    OperatorCounts counts;
    for (const GraphId graph : model.graphs())
        for (const NodeId id : model.nodesOf(graph))
            ++counts[operatorNameOf(model[id])];
    return counts;
}

std::string describe(const Step& step) {
    return fmt::format("{:>6}  {:<24} {:<{}}  {}", toCount(step.number), step.rule->name,
                       shortenText(step.subject, nameWidth - 1), nameWidth,
                       step.isSkipped ? "skipped" : toString(step.verdict));
}

std::vector<std::string> describe(const PassResult& pass) {
    std::vector<std::string> lines;
    if (pass.steps == 0 && pass.ending == Ending::NothingLeft)
        lines.emplace_back(pass.misses.empty() ? "        nothing to do" : "        no steps");
    std::vector<std::string> changes;
    for (const CostKind& kind : costKinds)
        if (toString(pass.before, kind) != toString(pass.after, kind))
            changes.push_back(
                fmt::format("{} {} -> {}", kind.title, toString(pass.before, kind), toString(pass.after, kind)));
    if (!changes.empty())
        lines.push_back(fmt::format("        {}", fmt::join(changes, "; ")));
    if (!explain(pass.ending).empty())
        lines.push_back(fmt::format("        The pass ended early: {}.", explain(pass.ending)));
    return lines;
}

std::vector<std::string> describeMisses(std::span<const Missed> misses) {
    constexpr std::size_t mostPlaces = 5;
    std::vector<std::string> lines;
    for (const std::vector<const Missed*>& group : groupsOf(misses)) {
        lines.push_back(fmt::format("  miss  {:<24} {}", group[0]->rule->name, group[0]->reason));
        for (const Missed* miss : std::span(group).first(std::min(group.size(), mostPlaces)))
            lines.push_back(fmt::format(
                "{:33}at {} {}{}", "", miss->culpritTitle, inQuotes(shortenText(miss->culpritName, nameWidth)),
                miss->culprit == miss->root ? "" : ", for " + inQuotes(shortenText(miss->node, nameWidth))));
        if (group.size() > mostPlaces)
            lines.push_back(fmt::format("{:33}and {} more; --report lists them all", "", group.size() - mostPlaces));
    }
    return lines;
}

std::vector<std::string> describeCosts(const Costs& before, const Costs& after) {
    std::vector<std::string> lines{""};
    // The operators come last, to stand above their counts by kind.
    for (auto kind = costKinds.rbegin(); kind != costKinds.rend(); ++kind)
        lines.push_back(fmt::format("{}: {} -> {}", kind->title, toString(before, *kind), toString(after, *kind)));
    return lines;
}

std::vector<std::string> describeTotals(const RunOutcome& outcome) {
    std::vector<std::string> lines = describeCosts(outcome.costsBefore, outcome.costsAfter);
    std::map<std::string, std::pair<std::size_t, std::size_t>> both;
    for (const auto& [name, count] : outcome.operatorsBefore)
        both[name].first = count;
    for (const auto& [name, count] : outcome.operatorsAfter)
        both[name].second = count;
    for (const auto& [name, counts] : both)
        if (counts.first != counts.second)
            lines.push_back(fmt::format("  {:<30} {:>5} -> {}", name, counts.first, counts.second));
    if (outcome.state)
        lines.push_back(fmt::format("State: {}. {}", toString(*outcome.state), consequenceOf(*outcome.state)));
    if (outcome.state == State::Reset && outcome.verdict.kind != Verdict::Kind::NotChecked)
        lines.emplace_back(
            "  For the check, the original was reset between invocations too. --state keep or io preserves the state.");
    if (!outcome.steps.empty())
        lines.push_back(tally(outcome.steps));
    lines.push_back("Whole model: " + toString(outcome.verdict));
    return lines;
}

} // namespace gs::cli
