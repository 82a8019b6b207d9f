#pragma once

#include "core/debugger/branch.h"

namespace gs {

/// A StepLine gives the known steps of one branch by their numbers.
class StepLine {
public:
    StepLine(const Timeline& timeline, const Branch& branch) : _timeline(timeline), _branch(branch) {}

    const Branch& branch() const { return _branch; }
    const Step& operator[](StepNumber number) const { return _timeline[_branch.pointAfter(number)]; }

    /// The result is null for the original, and for a step that is not known.
    const Step* find(StepNumber number) const {
        return number == StepNumber::None || number > _branch.lastStep() ? nullptr : &(*this)[number];
    }

    /// The result has the steps after `from`, up to `to`.
    std::vector<const Step*> between(StepNumber from, StepNumber to) const {
        std::vector<const Step*> steps;
        for (StepNumber number = stepAfter(from); number <= to; number = stepAfter(number))
            steps.push_back(&(*this)[number]);
        return steps;
    }

    std::vector<Step> copyUpTo(StepNumber last) const {
        std::vector<Step> steps;
        for (const Step* step : between(StepNumber::None, last))
            steps.push_back(*step);
        return steps;
    }

private:
    const Timeline& _timeline;
    const Branch& _branch;
};

} // namespace gs
