#pragma once

#include "core/rewrite/step.h"

namespace gs {

struct FailedCheck {
    bool operator==(const FailedCheck&) const = default;
};

/// A Breakpoint makes a run stop at a step. One on a pass stops it at the pass's first step, where a null pass stands
/// for the user's edits. One on an operator or a node stops it at each step that rewrites that.
struct Breakpoint {
    std::variant<StepNumber, const Rule*, const Pass*, Op, NodeId, FailedCheck, EditKind> target;
    /// A node needs this label, since it may be gone by the time that the breakpoint is listed.
    std::string nodeLabel;

    /// The breakpoint stops at each step of the same rule, or of the same kind of edit.
    static Breakpoint onStepsLike(const Step& step);

    bool stopsAt(const Step& step, const Step* previous) const;
    /// The label reads "Rule mul-into-conv", for example.
    std::string label() const;

    bool operator==(const Breakpoint& other) const { return target == other.target; }
};

} // namespace gs
