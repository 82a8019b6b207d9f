#include "core/debugger/forking.h"

#include <algorithm>

namespace gs {
namespace {

/// This tells whether the two agree on all the options that the rule heeds.
bool areAlikeFor(const Rule& rule, const RunOptions& old, const RunOptions& changed) {
    const bool haveSameData = old.feed == changed.feed && old.dataSet.inputs == changed.dataSet.inputs;
    return old.target == changed.target && (!rule.handlesState || old.state == changed.state) &&
           (!rule.calibrate || haveSameData) &&
           (rule.fidelity.whyItNeedsLeave.empty() || old.allowsLoss == changed.allowsLoss);
}

bool behavesTheSame(const Plan& old, const Plan& changed, std::size_t index) {
    const auto isAffected = [&](const Rule* rule) {
        const bool isToggled = old.options.disabled.contains(rule) != changed.options.disabled.contains(rule);
        return isToggled || !areAlikeFor(*rule, old.options, changed.options);
    };
    const PipelineEntry& entry = old.pipeline[index];
    if (entry.setsPortTypes() && old.options.portTypes != changed.options.portTypes)
        return false;
    return entry == changed.pipeline[index] && std::ranges::none_of(entry.rules(), isAffected);
}

std::size_t countUnchangedEntries(const Plan& old, const Plan& changed) {
    const std::size_t inBoth = std::min(old.pipeline.size(), changed.pipeline.size());
    std::size_t count = 0;
    while (count < inBoth && behavesTheSame(old, changed, count))
        ++count;
    return count;
}

/// This is the last known step that the pipeline's first entries made.
StepNumber lastStepOfEntries(const Branch& branch, std::size_t entries) {
    if (entries > branch.results.size())
        return branch.lastStep();
    std::size_t steps = 0;
    for (const PassResult& result : std::span(branch.results).first(entries))
        steps += result.steps;
    return StepNumber{steps};
}

/// An entry that ends just with `last` is not counted, since it may go on in another run.
std::size_t countEntriesEndingBefore(const Branch& branch, StepNumber last) {
    const std::size_t entriesUpToLast = branch.sharesUpTo(last).size();
    return entriesUpToLast == 0 ? 0 : entriesUpToLast - 1;
}

bool makesSameStepByHand(const RunOptions& old, const RunOptions& changed, StepNumber number) {
    if (!old.byHand.contains(number) || !changed.byHand.contains(number))
        return false;
    const HandStep& step = old.byHand.at(number);
    return step == changed.byHand.at(number) && areAlikeFor(*step.rule, old, changed);
}

/// This finds the first step that one plan skips or makes by hand, and the other does not.
std::optional<StepNumber> firstStepChangedByUser(const RunOptions& old, const RunOptions& changed) {
    std::set<StepNumber> numbers;
    std::ranges::set_symmetric_difference(old.skip, changed.skip, std::inserter(numbers, numbers.end()));
    for (const RunOptions* options : {&old, &changed})
        for (const auto& [number, step] : options->byHand)
            if (!makesSameStepByHand(old, changed, number))
                numbers.insert(number);
    if (numbers.empty())
        return std::nullopt;
    return *numbers.begin();
}

std::vector<Timeline::Point> lineUpTo(const Branch& branch, StepNumber last) {
    const auto steps = std::span(branch.line).first(std::min(toCount(last), branch.line.size()));
    return {steps.begin(), steps.end()};
}

bool editClearsMiss(const Branch& old, std::size_t index, const Model& edited) {
    if (index >= old.results.size())
        return false;
    return std::ranges::any_of(old.results[index].misses, [&](const Missed& missed) {
        return edited.find(missed.root) &&
               propose(*missed.rule, edited, missed.root, old.plan.options.ruleSettings()).rewrite();
    });
}

/// `beforeEdit` is what is left of the old pipeline in front of the edit.
std::vector<PipelineEntry> passesBehindEdit(const Branch& old, std::span<const PipelineEntry> beforeEdit,
                                            const Model& edited) {
    const auto notBegun = std::span(old.plan.pipeline).subspan(beforeEdit.size());
    std::vector<PipelineEntry> passes;
    for (std::size_t index = 0; index < beforeEdit.size(); ++index) {
        PipelineEntry entry = old.plan.pipeline[index];
        const bool isCutShort = entry.pass() && beforeEdit[index].mostSteps != entry.mostSteps;
        const bool comesAgainAnyway = std::ranges::count(notBegun, entry) > 0;
        if (isCutShort && entry.mostSteps)
            *entry.mostSteps -= *beforeEdit[index].mostSteps;
        if (isCutShort || (!comesAgainAnyway && editClearsMiss(old, index, edited)))
            passes.push_back(std::move(entry));
    }
    std::ranges::copy_if(notBegun, std::back_inserter(passes), &PipelineEntry::pass);
    return passes;
}

/// An entry that the edit cuts short gets a result without costs, which the next run fills in.
std::vector<PassResult> resultsUpTo(const Branch& old, StepNumber last) {
    std::vector<PassResult> results;
    for (const Share& share : old.sharesUpTo(last)) {
        const std::size_t index = results.size();
        if (share.isWhole)
            results.push_back(old.results[index]);
        else
            results.push_back({old.plan.pipeline[index].pass(), share.steps, Ending::Stopped});
    }
    return results;
}

} // namespace

SharedPast findSharedPast(const Branch& old, const Plan& changed) {
    SharedPast past;
    past.lastStep = lastStepOfEntries(old, countUnchangedEntries(old.plan, changed));
    past.lastMeantStep = past.lastStep;

    const std::optional<StepNumber> changedStep = firstStepChangedByUser(old.plan.options, changed.options);
    if (changedStep && *changedStep <= stepAfter(past.lastStep)) {
        past.lastStep = stepBefore(*changedStep);
        past.lastMeantStep = *changedStep;
    }
    past.entries = countEntriesEndingBefore(old, past.lastStep);
    return past;
}

Branch forkWithPlan(const Branch& old, Plan changed, const SharedPast& past) {
    Branch fork{.plan = std::move(changed)};
    if (fork.plan.checksAs(old.plan)) {
        fork.line = lineUpTo(old, past.lastStep);
        std::ranges::copy(std::span(old.results).first(past.entries), std::back_inserter(fork.results));
    }
    return fork;
}

Branch forkWithEdit(const Branch& old, StepNumber last, Shared<Edit> edit, const Model& edited) {
    Branch fork{.plan = old.planEndingAfter(last), .line = lineUpTo(old, last), .results = resultsUpTo(old, last)};
    std::vector<PipelineEntry>& pipeline = fork.plan.pipeline;
    const std::vector<PipelineEntry> behind = passesBehindEdit(old, pipeline, edited);

    // Edits in a row share one entry, which then has not ended yet.
    if (!pipeline.empty() && pipeline.back().edits())
        fork.results.pop_back();
    else
        pipeline.push_back({Edits()});
    pipeline.back().edits()->push_back(std::move(edit));
    pipeline.insert(pipeline.end(), behind.begin(), behind.end());
    return fork;
}

} // namespace gs
