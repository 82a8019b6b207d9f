#pragma once

#include "core/rewrite/step.h"

#include <QString>

#include <variant>

namespace gs::views {

struct FailedCheck {
    bool operator==(const FailedCheck&) const = default;
};

/// What makes a run stop at a step. A pass stops it at its first step; an operator or a node at each that rewrites it.
struct Breakpoint {
    std::variant<StepNumber, const Rule*, const Pass*, Op, NodeId, FailedCheck> target;
    /// For a node, which may be gone by the time that it is listed.
    QString nodeLabel;

    bool stopsAt(const Step& step, const Step* previous) const;
    /// "Rule mul-into-conv"
    QString label() const;
    bool operator==(const Breakpoint& other) const { return target == other.target; }
};

} // namespace gs::views
