#pragma once

#include "core/rewrite/pipeline.h"
#include "core/verify/model_check.h"
#include "core/verify/sample_runs.h"

namespace gs {

/// A RunChecker applies the steps of a run to its model, and checks each of them and, in the end, the whole.
class RunChecker {
public:
    /// The options must outlast the checker.
    RunChecker(Model& model, const RunOptions& options);

    /// This applies a rule's new step, and gives its verdict.
    Verdict applyAndCheck(const Step& step);
    /// This applies a step that has its verdict already. An edit whose check is pending is checked now.
    Verdict follow(const Step& step);

    /// The run is parted into stretches, and each stretch is checked against its own start.
    Verdict checkWholeModel(const Model& original, const SampleProgress& progress) const;

private:
    /// A Stretch is a row of steps of rules. It ends at an edit, or where exact steps give way to others, so that no
    /// loss hides a fault of theirs.
    struct Stretch {
        /// The start is null for the original, and the end is null for the model as it is now.
        Shared<Model> start;
        Shared<Model> end;
        bool hasSteps = false;
        Fidelity::Kind fidelity = Fidelity::Kind::Exact;
        Resets resets = Resets::No;
        /// These are the exceptions of the rules that made steps.
        std::set<std::string> exceptions;
    };

    std::optional<Verdict> checkExactStretches(const Model& original) const;
    Verdict measure(const Stretch& stretch, const Model& original, const SampleProgress& progress) const;
    Verdict measureLossOf(const Model& start, const Model& end, Resets resets, const Workload& workload) const;
    std::optional<Verdict> measureEdits(const Model& original, const SampleProgress& progress) const;
    void learnValues();
    void applyRuleStep(const Step& step);
    Verdict followEdit(const Step& step);
    void forgetRemovedValues(const Patch& patch);
    Feed feedFor(const Model& model) const { return matchFeedToInputs(model, _options.feed); }

    Model& _model;
    const RunOptions& _options;
    CheckOptions _check;

    /// These are the values that the user's data comes to, all through the main graph.
    Feed _knownValues;
    SampleRuns _samples;
    std::vector<Stretch> _stretches{1};
    std::optional<Verdict> _gravestEdit;
};

} // namespace gs
