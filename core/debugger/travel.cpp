#include "core/debugger/travel.h"

namespace gs {
namespace {

/// A group is a step that unrolls a layer or a loop, with the steps on its cells or iterations.
bool endsGroup(const StepLine& steps, const Step& step) {
    const StepNumber group = step.cause == StepNumber::None ? step.number : step.cause;
    const Step* next = steps.find(stepAfter(step.number));
    return next && next->cause != group;
}

bool reachesGoal(const StepLine& steps, const Step& step, Goal goal) {
    switch (goal) {
    case Goal::NextStep: return true;
    case Goal::PastGroup: return endsGroup(steps, step);
    case Goal::FirstDifference: return step.verdict.isDifferent();
    case Goal::End: break;
    }
    return false;
}

std::optional<Travel::Move> moveTowards(Goal goal, const StepLine& steps, StepNumber position,
                                        std::span<const Breakpoint> breakpoints) {
    const StepNumber last = steps.branch().lastStep();
    for (StepNumber number = stepAfter(position); number <= last; number = stepAfter(number)) {
        if (reachesGoal(steps, steps[number], goal))
            return Travel::Move{number};
        for (const Breakpoint& breakpoint : breakpoints)
            if (breakpoint.stopsAt(steps[number], steps.find(stepBefore(number))))
                return Travel::Move{number, "Stopped at a breakpoint: " + breakpoint.label()};
    }
    if (!steps.branch().hasAllSteps())
        return std::nullopt;
    return Travel::Move{last, goal == Goal::FirstDifference ? "No step differs from here to the end." : "",
                        goal != Goal::PastGroup || position == last};
}

} // namespace

void Travel::seek(StepNumber step) {
    _goals.clear();
    _sought = step;
}

void Travel::clear() {
    _goals.clear();
    _sought.reset();
}

std::optional<Travel::Move> Travel::takeMove(const StepLine& steps, StepNumber position,
                                             std::span<const Breakpoint> breakpoints) {
    const Branch& branch = steps.branch();
    if (_sought) {
        if (*_sought > branch.lastStep() && !branch.hasAllSteps())
            return std::nullopt;
        const Move move{std::min(*_sought, branch.lastStep()), {}, _sought == pastAllSteps};
        _sought.reset();
        return move;
    }
    if (_goals.empty())
        return std::nullopt;
    std::optional<Move> move = moveTowards(_goals.front(), steps, position, breakpoints);
    if (move)
        _goals.pop_front();
    return move;
}

} // namespace gs
