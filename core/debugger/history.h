#pragma once

#include "core/debugger/branch.h"
#include "core/debugger/comparison.h"

namespace gs {

/// A Place is a point in one of the branches.
struct Place {
    BranchId branch{0};
    StepNumber position = StepNumber::None;
    /// If this is set, the comparison is shown in front of the branch, whose cursor is then at the original.
    ComparisonId comparison;

    bool operator==(const Place&) const = default;
};

/// The History is where the user has been. Steps, edits and changes to the plan all lead to another place, so undoing
/// any of them is going back.
struct History {
    std::vector<Place> past;
    std::vector<Place> undone;

    /// This is called with the place that the user is about to leave.
    void remember(Place current);

    bool canUndo(Place current) const;
    bool canRedo() const { return !undone.empty(); }
    // These two give the place to go to.
    Place undo(Place current);
    Place redo(Place current);
};

} // namespace gs
