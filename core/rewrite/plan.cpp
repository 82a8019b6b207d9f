#include "core/rewrite/plan.h"

#include <algorithm>

namespace gs {
namespace {

std::size_t firstChangedPass(const Plan& old, const Plan& changed) {
    const auto isAffected = [&](const Rule* rule) {
        return old.options.disabled.contains(rule) != changed.options.disabled.contains(rule) ||
               (rule->handlesState && old.options.state != changed.options.state);
    };
    std::size_t index = 0;
    while (index < std::min(old.pipeline.size(), changed.pipeline.size()) &&
           old.pipeline[index] == changed.pipeline[index] &&
           std::ranges::none_of(old.pipeline[index].pass->rules, isAffected))
        ++index;
    return index;
}

/// The first step that one skips or makes by hand, and the other does not.
std::optional<StepNumber> firstChangedStep(const RunOptions& old, const RunOptions& changed) {
    std::set<StepNumber> numbers;
    std::ranges::set_symmetric_difference(old.skip, changed.skip, std::inserter(numbers, numbers.end()));
    for (const auto& [one, other] : {std::pair(&old, &changed), {&changed, &old}})
        for (const auto& [number, step] : one->byHand)
            if (!other->byHand.contains(number) || other->byHand.at(number) != step ||
                (step.rule->handlesState && old.state != changed.state))
                numbers.insert(number);
    return numbers.empty() ? std::nullopt : std::optional(*numbers.begin());
}

} // namespace

bool Plan::checksAs(const Plan& other) const {
    const auto isSameData = [](const auto& one, const auto& two) {
        return one.first == two.first && one.second.type == two.second.type && one.second.data == two.second.data;
    };
    return options.verifies == other.options.verifies && options.check.tolerance == other.options.check.tolerance &&
           std::ranges::equal(options.feed, other.options.feed, isSameData);
}

bool Plan::operator==(const Plan& other) const {
    return pipeline == other.pipeline && options.state == other.options.state && options.skip == other.options.skip &&
           options.byHand == other.options.byHand && options.disabled == other.options.disabled && checksAs(other);
}

bool Plan::hasEdits() const {
    return std::ranges::any_of(pipeline,
                               [](const PipelineEntry& entry) { return entry.isEnabled && !entry.edits.empty(); });
}

std::vector<const Pass*> Plan::ownPasses() const {
    std::vector<const Pass*> own;
    const auto note = [&](const Pass* pass) {
        if (pass && !pass->source.empty() && std::ranges::count(own, pass) == 0)
            own.push_back(pass);
    };
    for (const PipelineEntry& entry : pipeline)
        note(entry.pass);
    for (const auto& entry : options.byHand)
        note(entry.second.rule->home);
    for (const Rule* rule : options.disabled)
        note(rule->home);
    return own;
}

std::vector<std::size_t> stepsPerEntry(std::span<const PassResult> results, StepNumber last) {
    std::vector<std::size_t> counts;
    for (std::size_t left = toCount(last); left > 0; left -= counts.back())
        counts.push_back(counts.size() < results.size() ? std::min(results[counts.size()].steps, left) : left);
    return counts;
}

Plan endingAfter(const Plan& plan, std::span<const PassResult> results, StepNumber last) {
    const std::vector<std::size_t> counts = stepsPerEntry(results, last);
    Plan shorter = plan;
    shorter.options.forgetStepsAfter(last);
    shorter.pipeline.resize(counts.size());
    if (counts.empty())
        return shorter;
    if (PipelineEntry& entry = shorter.pipeline.back(); entry.pass == &editPass()) {
        entry.edits.resize(counts.back());
        entry.mostSteps.reset();
    } else if (counts.size() > results.size() || results[counts.size() - 1].steps > counts.back() ||
               plan.options.byHand.contains(StepNumber{toCount(last) + 1})) {
        entry.mostSteps = counts.back();
    }
    return shorter;
}

Plan withEdit(const Plan& plan, std::span<const PassResult> results, StepNumber last, Shared<Edit> edit,
              const Model& edited) {
    Plan changed = endingAfter(plan, results, last);
    const std::size_t before = changed.pipeline.size();
    std::vector<PipelineEntry> rest;
    for (std::size_t index = 0; index < plan.pipeline.size(); ++index) {
        PipelineEntry entry = plan.pipeline[index];
        const auto isCleared = [&](const Missed& missed) {
            return edited.find(missed.root) && propose(*missed.rule, edited, missed.root, {plan.options.state, {}});
        };
        const auto comesAgain = [&] {
            return std::ranges::count(plan.pipeline.begin() + before, plan.pipeline.end(), entry) > 0;
        };
        const bool isCutShort = index < before && changed.pipeline[index].mostSteps != entry.mostSteps;
        if (isCutShort && entry.mostSteps && entry.pass != &editPass())
            *entry.mostSteps -= *changed.pipeline[index].mostSteps;
        if (entry.pass != &editPass() &&
            (index >= before || isCutShort ||
             (index < results.size() && !comesAgain() && std::ranges::any_of(results[index].misses, isCleared))))
            rest.push_back(std::move(entry));
    }
    if (changed.pipeline.empty() || changed.pipeline.back().pass != &editPass())
        changed.pipeline.push_back({&editPass()});
    changed.pipeline.back().edits.push_back(std::move(edit));
    changed.pipeline.insert(changed.pipeline.end(), rest.begin(), rest.end());
    return changed;
}

SharedPast partFrom(const Plan& old, std::span<const PassResult> results, std::size_t stepCount, Plan& changed) {
    const std::size_t samePasses = firstChangedPass(old, changed);
    SharedPast parting{samePasses > results.size() ? stepCount : 0, 0};
    for (std::size_t index = 0; samePasses <= results.size() && index < samePasses; ++index)
        parting.steps += results[index].steps;

    StepNumber lastMeant{parting.steps};
    if (const auto number = firstChangedStep(old.options, changed.options);
        number && toCount(*number) <= parting.steps + 1) {
        parting.steps = toCount(*number) - 1;
        lastMeant = *number;
    }
    changed.options.forgetStepsAfter(lastMeant);
    // A pass that ends just at the parting may go on in the new run.
    for (std::size_t steps = 0; parting.passes < std::min(samePasses, results.size()) &&
                                (steps += results[parting.passes].steps) < parting.steps;)
        ++parting.passes;
    return parting;
}

} // namespace gs
