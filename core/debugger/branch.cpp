#include "core/debugger/branch.h"

namespace gs {

Timeline::Point Branch::pointAfter(StepNumber step) const {
    return step == StepNumber::None ? Timeline::Point() : line[toCount(step) - 1];
}

std::vector<Share> Branch::sharesUpTo(StepNumber last) const {
    std::vector<Share> shares;
    std::size_t stepsLeft = toCount(last);
    for (const PassResult& result : results) {
        if (stepsLeft == 0)
            break;
        const std::size_t steps = std::min(result.steps, stepsLeft);
        shares.push_back({steps, steps == result.steps});
        stepsLeft -= steps;
    }
    // The rest belongs to the entry that is still running.
    if (stepsLeft > 0)
        shares.push_back({stepsLeft, false});
    return shares;
}

Plan Branch::planEndingAfter(StepNumber last) const {
    const std::vector<Share> shares = sharesUpTo(last);
    Plan shorter = plan;
    shorter.options.forgetStepsAfter(last);
    shorter.pipeline.resize(shares.size());
    if (shares.empty())
        return shorter;

    PipelineEntry& lastEntry = shorter.pipeline.back();
    // A step by hand may open the way for more, which the entry must not go on to make without it.
    const bool isFollowedByHand = plan.options.byHand.contains(stepAfter(last));
    if (lastEntry.edits()) {
        lastEntry.edits()->resize(shares.back().steps);
        lastEntry.mostSteps.reset();
    } else if (!shares.back().isWhole || isFollowedByHand) {
        lastEntry.mostSteps = shares.back().steps;
    }
    return shorter;
}

} // namespace gs
