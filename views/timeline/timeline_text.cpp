#include "views/timeline/timeline_text.h"

#include "views/drawing/words.h"

namespace gs::views {
namespace {

QString operatorsAfter(const Document& document, const Branch& branch) {
    const auto count = branch.results.empty() ? document.original()->nodeCount()
                                              : static_cast<std::size_t>(branch.results.back().after.operators);
    return qt(formatCount(count, "operator"));
}

bool blocksExport(std::span<const Missed> misses) {
    return std::ranges::any_of(misses, &Missed::blocksExport);
}

TimelineText passText(const Document& document, const TimelineRow& row) {
    const PipelineEntry& entry = document.plan().pipeline[row.pass];
    const bool hasEnded = row.pass < document.results().size();
    TimelineText text{.title = qt(entry.name()), .summary = qt(formatCount(row.count, "step"))};
    const std::span<const Missed> misses =
        hasEnded ? std::span(document.results()[row.pass].misses) : std::span<const Missed>();
    text.misses = misses.size();
    if (row.count == 0)
        text.summary = !entry.isEnabled ? "disabled" : !hasEnded ? "" : misses.empty() ? "nothing to do" : "no steps";
    if (entry.mostSteps && entry.isEnabled)
        text.subject = QString("limit %1").arg(*entry.mostSteps);
    if (const auto verdict = gravestVerdictOf(document.steps(StepNumber{toCount(row.step) - row.count}, row.step));
        verdict && (hasEnded || verdict->isDifferent()))
        text.verdict = verdict;
    if (blocksExport(misses))
        text.verdict = Verdict::differs("it leaves operators that block the export");
    if (hasEnded && document.results()[row.pass].remedy == Remedy::GiveData)
        text.summary = "needs data";
    return text;
}

QString summaryOfStep(const Step& step) {
    if (step.isSkipped)
        return step.rule()->wider ? "in float" : "skipped";
    if (step.verdict.approximates() && step.verdict.snr < exactDecibels)
        return QString("%1 dB").arg(step.verdict.snr.value_or(0), 0, 'f', 0);
    return step.isByHand ? "by hand" : "";
}

/// A pass that quantizes has one rule for all operators, so what it does to each says more than its name.
QString titleOfStep(const Step& step) {
    const bool quantizes = !step.isEdit() && step.rule()->wider && step.roles.contains(step.root);
    return qt(quantizes ? step.roles.at(step.root) : step.name());
}

TimelineText stepText(const Step& step) {
    return {.number = QString::number(toCount(step.number)),
            .title = titleOfStep(step),
            .summary = summaryOfStep(step),
            .verdict = step.isSkipped ? std::nullopt : std::optional(step.verdict),
            .name = step.subject};
}

TimelineText resultText(const Document& document) {
    const std::optional<Verdict>& verdict = document.branch().verdict;
    if (!verdict)
        return {.title = "Result", .summary = document.isWorking() ? "working…" : "stopped"};
    TimelineText text{.title = "Result", .summary = operatorsAfter(document, document.branch()), .verdict = verdict};
    if (const std::optional<std::string> shortfall = shortfallOf(*verdict, document.plan().options.leastSnr);
        shortfall && !verdict->fails())
        text.verdict = Verdict::differs(*shortfall);
    if (!text.verdict->agrees())
        text.body = sentence("whole model " + toString(*text.verdict));
    if (std::ranges::any_of(document.results(), blocksExport, &PassResult::misses)) {
        text.body = ("It cannot be exported. " + text.body).trimmed();
        text.verdict = Verdict::differs("it cannot be exported");
    }
    return text;
}

} // namespace

TimelineText textOf(const Document& document, const TimelineRow& row) {
    using Kind = TimelineRow::Kind;
    switch (row.kind) {
    case Kind::Original:
        return {.title = "Original", .summary = qt(formatCount(document.original()->nodeCount(), "operator"))};
    case Kind::Pass: return passText(document, row);
    case Kind::Step: return stepText(document.step(row.step));
    case Kind::Misses: return {.title = "Missed here", .summary = QString::number(row.count)};
    case Kind::AddPass: return {.title = "+  Add a pass…"};
    case Kind::Breakpoints: return {.title = "BREAKPOINTS"};
    case Kind::Breakpoint: return {.title = qt(document.breakpoints()[row.item].label()), .summary = "remove"};
    case Kind::Branches: return {.title = "BRANCHES"};
    case Kind::Branch: {
        const Branch& branch = document.branches()[BranchId(row.item)];
        return {.title = qt(branch.label),
                .summary = branch.verdict ? operatorsAfter(document, branch) : "",
                .verdict = branch.verdict};
    }
    case Kind::OtherModel:
        return {.title = qtName(document.comparison()->otherName), .verdict = document.comparison()->verdict};
    case Kind::Comparison: {
        const Comparison& comparison = *document.comparisons()[ComparisonId(row.item)];
        return {.title = "Compared with " + qtName(comparison.otherName), .verdict = comparison.verdict};
    }
    case Kind::Bug: return {.title = "A bug in a rule", .body = qt(document.results()[row.pass].bugs[row.item])};
    case Kind::Warning: return {.title = "About the data", .body = qt(document.results()[row.pass].warnings[row.item])};
    case Kind::Miss: {
        const Missed& miss = document.results()[row.pass].misses[row.item];
        return {.title = qt(miss.rule->name),
                .subject = row.count > 1 ? qt(formatCount(row.count, "place")) : QString(),
                .body = sentence(miss.reason),
                .name = row.count > 1 ? "" : miss.culpritName};
    }
    case Kind::Note: {
        const PassResult& result = document.results()[row.pass];
        return {.title = "Ended early",
                .body = result.refusal.empty() ? sentence(explain(result.ending)) : qt(result.refusal)};
    }
    case Kind::Distinction: {
        const diff::Distinction& one = document.comparison()->distinctions[row.item];
        return {.number = QStringList{"!", "−", "+", "~", "·"}[static_cast<int>(one.kind)],
                .title = qt(one.subject),
                .body = sentence(one.detail)};
    }
    case Kind::Result: break;
    }
    return resultText(document);
}

} // namespace gs::views
