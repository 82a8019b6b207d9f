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

Parting partFrom(const Plan& old, std::span<const PassResult> results, std::size_t stepCount, Plan& changed) {
    const std::size_t samePasses = firstChangedPass(old, changed);
    Parting parting{samePasses > results.size() ? stepCount : 0, 0};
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
