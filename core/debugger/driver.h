#pragma once

#include "core/debugger/branch.h"

// `drive` is the one place where a plan is run. The window, an export and the command line all call it, and so make the
// same steps and the same bytes.
namespace gs {

/// A ResolvedPlan is a plan with all that it needs to run, and with the steps that are known of its run already.
struct ResolvedPlan {
    Plan plan;
    std::vector<Step> recorded;
    /// The pipeline's first entries have these shares in the recorded steps.
    std::vector<Share> shares;
    /// These say how the user's data was read.
    std::vector<std::string> notices;

    /// The result makes just these first steps of the branch.
    static ResolvedPlan forReplay(const Branch& branch, std::vector<Step> steps);
    /// The result makes all the known steps of the branch, and then the rest of its plan.
    static ResolvedPlan forResume(const Branch& branch, std::vector<Step> steps);
};

/// A RunGoal says how far a run goes. By default, that is to the end of the plan.
struct RunGoal {
    std::optional<StepNumber> stopAfter;
    /// If this is set, the run ends at a step that changes the results, or at an entry that is refused.
    bool stopsAtTrouble = false;
    /// If this pass is given, it is added where the run leaves a model that cannot be exported as it is.
    const Pass* finishingPass = nullptr;
    /// A verdict on the whole model that is known already is not sought again, unless cells had to be finished.
    std::optional<Verdict> knownVerdict;
};

/// These are the reasons for which a model cannot be exported as a run has left it.
enum class Finishing : std::uint8_t { UnrolledParts, NewOverwrite };
/// The result is a sentence for the user.
std::string_view explain(Finishing why);

/// A RunObserver hears of a run while it goes on, on the run's thread.
class RunObserver {
public:
    virtual ~RunObserver() = default;

    virtual void entryBegan(const PipelineEntry& /*entry*/) {}
    virtual void stepMade(Step /*step*/) {}
    /// The last of the results is that of the entry.
    virtual void entryEnded(std::span<const PassResult> /*results*/) {}
    virtual void finishingBegan(Finishing /*why*/) {}
    /// All steps are made, and the misses in the results are those that still hold. The whole model is checked next.
    virtual void stepsEnded(std::span<const PassResult> /*results*/) {}
    virtual void sampleBegan(std::size_t /*done*/, std::size_t /*all*/) {}
};

struct RunResult {
    Model model;
    /// There is a result for each entry that was begun.
    std::vector<PassResult> passes;
    /// The branch has the plan as it was run, and the results of the entries that came to their own end. It has no
    /// line.
    Branch branch;
    StepNumber lastStep = StepNumber::None;
    /// If this is set, the run was ended by its last step, which changes the results.
    bool endedAtDifference = false;
    Costs costsBefore;
    Costs costsAfter;
    /// This is the verdict on the whole model.
    Verdict verdict;
};

/// This replays the recorded steps, runs the rest of the plan, finishes cells, settles the misses, and checks the whole
/// model. A run that is stopped through the budget of its options gives what it has, unchecked.
RunResult drive(const Model& original, const ResolvedPlan& resolved, const RunGoal& goal, RunObserver& observer);

/// This tells whether the model has a cell or an iteration, for which binary formats have no operator.
bool hasUnrolledParts(const Model& model);

} // namespace gs
