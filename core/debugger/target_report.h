#pragma once

#include "core/debugger/export.h"
#include "core/target/fit.h"

namespace gs {

/// A TargetProblem is a misfit, with what can be done about it.
struct TargetProblem {
    NodeId node;
    std::string operatorName;
    /// The name is not safe to print as it is.
    std::string nodeName;
    std::string reason;
    /// The advice names no flag. The remedy stands for that.
    std::string advice;
    Remedy remedy = Remedy::None;
    /// This pass would mend the problem. It may be null.
    const Pass* pass = nullptr;
};

/// A TargetReport says whether a model would run on a target, and in how much memory.
struct TargetReport {
    ChosenTarget target;
    std::vector<TargetProblem> problems;
    Arena arena;

    bool fits() const { return problems.empty(); }
    /// Like problems are together, in the order of their first.
    std::vector<std::vector<const TargetProblem*>> groups() const;
    /// The result reads like "12.5 KiB of 256.0 KiB".
    std::string describeArena() const;
};

/// This judges the model as it would be exported. The settings must have a target.
TargetReport reportOnTarget(const Model& model, Provenance provenance, const PassRegistry& registry,
                            const RuleSettings& settings);

} // namespace gs
