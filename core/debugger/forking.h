#pragma once

#include "core/debugger/branch.h"

// A fork is a new branch that takes over as much of an old one's run as still holds.
namespace gs {

/// The SharedPast is what the run of a changed plan has in common with the run of the old one.
struct SharedPast {
    /// The two runs make the same steps up to this one.
    StepNumber lastStep = StepNumber::None;
    /// This many entries of the pipeline end in the same way in both.
    std::size_t entries = 0;
    /// Up to this number, a skip or a step by hand in the changed plan means the step that the user saw.
    StepNumber lastMeantStep = StepNumber::None;
};

SharedPast findSharedPast(const Branch& old, const Plan& changed);

/// The fork starts with the shared steps, unless the new plan would give them other verdicts.
Branch forkWithPlan(const Branch& old, Plan changed, const SharedPast& past);

/// The fork makes the edit behind the step `last`, and drops later edits. Passes go on behind the edit if it cut them
/// short, or if they missed a place where they apply in the `edited` model. The fork's line ends with `last`.
Branch forkWithEdit(const Branch& old, StepNumber last, Shared<Edit> edit, const Model& edited);

} // namespace gs
