#pragma once

#include "core/debugger/breakpoint.h"
#include "core/debugger/step_line.h"

#include <deque>

namespace gs {

/// A Goal is where the cursor is to go. A breakpoint stops it on the way.
enum class Goal : std::uint8_t { NextStep, PastGroup, End, FirstDifference };

/// Travel holds the moves that the user has asked for, until the run has got far enough to make them.
class Travel {
public:
    struct Move {
        StepNumber target;
        /// The remark says why the cursor did not get where it was sent. It is empty if it did.
        std::string remark;
        /// This is set if the move has run past the last step.
        bool reachesResult = false;
    };

    /// The goal comes after the moves that are waiting.
    void add(Goal goal) { _goals.push_back(goal); }
    /// The step takes the place of all moves that are waiting.
    void seek(StepNumber step);
    void seekResult() { seek(pastAllSteps); }
    void clear();

    /// The result is the next move, and is empty if there is none or it must wait for more steps.
    std::optional<Move> takeMove(const StepLine& steps, StepNumber position, std::span<const Breakpoint> breakpoints);

private:
    static constexpr StepNumber pastAllSteps{std::numeric_limits<std::size_t>::max()};

    std::optional<StepNumber> _sought;
    std::deque<Goal> _goals;
};

} // namespace gs
