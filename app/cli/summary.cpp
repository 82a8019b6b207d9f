#include "app/cli/summary.h"

#include "core/base/words.h"
#include "core/debugger/widening.h"
#include "core/rewrite/findings.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gs::cli {
namespace {

constexpr std::size_t nameWidth = 44;

Lines adviceOn(const TensorLoss& loss, const std::vector<Step>& steps, const Model& model) {
    std::vector<const Step*> all(steps.size());
    std::ranges::transform(steps, all.begin(), [](const Step& step) { return &step; });
    Lines lines;
    for (const WiderType type : {WiderType::Float, WiderType::Int16})
        if (const Widening widening = Widening::of(loss, type, all, model); !widening.steps.empty())
            lines.push_back((type == WiderType::Float ? "To keep it in float: " : "To give it int16: ") +
                            widening.flags());
    return lines;
}

std::string tally(const std::vector<Step>& steps) {
    std::size_t agreeing = 0;
    std::size_t same = 0;
    std::size_t lossy = 0;
    std::size_t differing = 0;
    std::size_t unchecked = 0;
    for (const Step& step : steps) {
        if (step.isSkipped)
            continue;
        agreeing += step.verdict.agrees() ? 1 : 0;
        same += step.verdict.kind == Verdict::Kind::Same ? 1 : 0;
        lossy += step.verdict.approximates() ? 1 : 0;
        differing += step.verdict.isDifferent() ? 1 : 0;
        unchecked += step.verdict.isChecked() ? 0 : 1;
    }
    std::string more = same > 0 ? fmt::format(", {} needed no check", same) : "";
    if (lossy > 0)
        more += fmt::format(", {} approximate", lossy);
    return fmt::format("Steps: {} agree, {} differ, {} not checked{}", agreeing, differing, unchecked, more);
}

/// The steps of one pass line up, whichever of its rules make them.
std::size_t ruleWidthFor(const Pass* pass) {
    std::size_t width = 24;
    if (pass)
        for (const Rule* rule : pass->rules)
            width = std::max(width, rule->name.size());
    return width;
}

} // namespace

std::string describe(const Step& step) {
    return fmt::format("{:>6}  {:<{}} {:<{}}  {}", toCount(step.number), step.name(), ruleWidthFor(step.pass()),
                       shortenText(step.subject, nameWidth - 1), nameWidth,
                       step.isSkipped ? "skipped" : toString(step.verdict));
}

Lines describe(const PassResult& pass) {
    Lines lines;
    if (pass.steps == 0 && pass.ending == Ending::NothingLeft)
        lines.emplace_back(pass.misses.empty() ? "        nothing to do" : "        no steps");
    Lines changes;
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

Lines describeMisses(std::span<const Missed> misses) {
    constexpr std::size_t mostPlaces = 5;
    Lines lines;
    for (const std::vector<const Missed*>& group : groupsOf(misses)) {
        lines.push_back(
            fmt::format("  miss  {:<24} {}", group[0]->rule->name, withFlagFor(group[0]->remedy, group[0]->reason)));
        for (const Missed* miss : std::span(group).first(std::min(group.size(), mostPlaces)))
            lines.push_back(fmt::format(
                "{:33}at {} {}{}", "", miss->culpritTitle, inQuotes(shortenText(miss->culpritName, nameWidth)),
                miss->culprit == miss->root ? "" : ", for " + inQuotes(shortenText(miss->node, nameWidth))));
        if (group.size() > mostPlaces)
            lines.push_back(fmt::format("{:33}and {} more; --report lists them all", "", group.size() - mostPlaces));
    }
    return lines;
}

Lines describeCosts(const Costs& before, const Costs& after) {
    Lines lines{""};
    // The operators come last, to stand above their counts by kind.
    for (auto kind = costKinds.rbegin(); kind != costKinds.rend(); ++kind)
        lines.push_back(fmt::format("{}: {} -> {}", kind->title, toString(before, *kind), toString(after, *kind)));
    return lines;
}

Lines describeTotals(const RunReport& report, const Model& model) {
    Lines lines = describeCosts(report.costsBefore, report.costsAfter);
    std::map<std::string, std::pair<std::size_t, std::size_t>> both;
    for (const auto& [name, count] : report.operatorsBefore)
        both[name].first = count;
    for (const auto& [name, count] : report.operatorsAfter)
        both[name].second = count;
    for (const auto& [name, counts] : both)
        if (counts.first != counts.second)
            lines.push_back(fmt::format("  {:<30} {:>5} -> {}", name, counts.first, counts.second));
    if (report.state)
        lines.push_back(fmt::format("State: {}. {}", toString(*report.state), consequenceOf(*report.state)));
    if (report.state == State::Reset && report.verdict.isChecked())
        lines.emplace_back(
            "  For the check, the original was reset between invocations too. --state keep or io preserves the state.");
    if (!report.steps.empty())
        lines.push_back(tally(report.steps));
    const auto advise = [&](const TensorLoss& loss) { return adviceOn(loss, report.steps, model); };
    std::ranges::copy(describeVerdict("Whole model", report.verdict, advise), std::back_inserter(lines));
    return lines;
}

Lines describeVerdict(std::string_view subject, const Verdict& verdict, const Advisor& advise) {
    constexpr std::size_t mostTensors = 5;
    Lines lines{fmt::format("{}: {}", subject, toString(verdict))};
    const Shared<Measurements>& measurements = verdict.measurements;
    if (!measurements || (measurements->files.empty() && verdict.holds()))
        return lines;
    if (verdict.snr && !verdict.approximates() && verdict.snr < exactDecibels)
        lines.push_back(fmt::format("  The signal-to-noise ratio is {}.", formatDecibels(*verdict.snr)));
    for (const std::string& sentence : measurements->describe())
        lines.push_back("  " + sentence);
    const std::vector<const TensorLoss*> worst = measurements->worstTensors(mostTensors);
    if (!worst.empty())
        lines.emplace_back("These operators lose the most:");
    for (const TensorLoss* tensor : worst) {
        const std::string alone = tensor->alone ? ", alone " + formatDecibels(*tensor->alone) : "";
        lines.push_back(fmt::format("  {} {}: from {} to {}{}", tensor->operatorName,
                                    inQuotes(shortenText(tensor->name, 64)), formatDecibels(tensor->given),
                                    formatDecibels(tensor->snr), alone));
        lines.push_back("      " + tensor->cause);
        for (const std::string& advice : advise ? advise(*tensor) : Lines())
            lines.push_back("      " + advice);
    }
    return lines;
}

} // namespace gs::cli
