#pragma once

#include "core/rewrite/edit.h"
#include "core/rewrite/rule.h"
#include "core/target/costs.h"

namespace gs {

/// Step numbers count from 1, through all the passes of a run.
enum class StepNumber : std::size_t { None = 0 };

constexpr std::size_t toCount(StepNumber number) {
    return static_cast<std::size_t>(number);
}
constexpr StepNumber stepAfter(StepNumber number) {
    return StepNumber{toCount(number) + 1};
}
constexpr StepNumber stepBefore(StepNumber number) {
    return number == StepNumber::None ? number : StepNumber{toCount(number) - 1};
}

/// A RuleInPass is a rule, with the pass in whose turn it was applied.
struct RuleInPass {
    const Pass* pass = nullptr;
    const Rule* rule = nullptr;
};

/// A Step is one change in a run: a rule's rewrite, or an edit.
struct Step {
    StepNumber number{};
    std::variant<RuleInPass, EditKind> author;
    GraphId graph;
    NodeId root;
    /// The subject is the name of the node that the rule started from. It is not safe to print as it is.
    std::string subject;
    /// The cause of a step on a cell or an iteration is the step that unrolled its layer or loop.
    StepNumber cause = StepNumber::None;
    /// The patch is empty if the step was skipped.
    Patch patch;
    Footprint footprint;
    Roles roles;
    bool isSkipped = false;
    bool isByHand = false;
    std::optional<State> state;
    /// The rule went by this calibration, if by any. It is kept so that the pass can go on without the data.
    Shared<Calibration> calibration;
    Verdict verdict;

    /// The step's check is pending.
    static Step fromEdit(const Edit& edit, StepNumber number);

    bool isEdit() const { return std::holds_alternative<EditKind>(author); }
    // These two are null for an edit.
    const Pass* pass() const { return isEdit() ? nullptr : std::get<RuleInPass>(author).pass; }
    const Rule* rule() const { return isEdit() ? nullptr : std::get<RuleInPass>(author).rule; }

    /// This is the name of the rule, or of the kind of edit.
    std::string_view name() const;
    /// This is the law of the rule, or a sentence on the kind of edit.
    std::string_view description() const;
    std::string_view passName() const;
    /// A step that is skipped, or is an edit, has no promise to loosen, and counts as exact.
    Fidelity fidelity() const { return isEdit() || isSkipped ? Fidelity() : rule()->fidelity; }

    /// This tells whether the step makes, removes or changes the node, beyond giving it an equal tensor to read.
    bool rewrites(NodeId node) const;
};

/// Skipped steps do not count, so the result is empty if there are no others.
std::optional<Verdict> gravestVerdictOf(std::span<const Step* const> steps);

/// A Missed is a near miss, in words that outlast the model's state.
struct Missed {
    const Pass* pass = nullptr;
    const Rule* rule = nullptr;
    NodeId root;
    NodeId culprit;
    /// These two are the names of the root and of the culprit. They are not safe to print as they are.
    std::string node;
    std::string culpritName;
    std::string culpritTitle;
    std::string reason;
    Remedy remedy = Remedy::None;
    /// This is set if the root is an operator that no runtime's file can hold.
    bool blocksExport = false;
};

Missed missedIn(const Model& model, const Pass& pass, const Rule& rule, NodeId root, const Miss& miss);

enum class Ending : std::uint8_t { NothingLeft, Stopped, StepBudget, GrowthBudget, Cancelled, Refused };

/// A PassResult is how one entry of a pipeline went.
struct PassResult {
    /// The pass is null for an entry that holds edits.
    const Pass* pass = nullptr;
    std::size_t steps = 0;
    Ending ending = Ending::NothingLeft;
    /// The misses are known only if nothing was left.
    std::vector<Missed> misses;
    /// The refusal says why a step by hand does not apply, why the pass cannot calibrate, or why it would never end.
    std::string refusal;
    Costs before;
    Costs after;
    /// Each of these sentences tells of a bug that a rule showed in the pass.
    std::vector<std::string> bugs;
    /// These sentences say where the data for a calibration may mislead.
    std::vector<std::string> warnings;
    /// This is what the user can do about the refusal.
    Remedy remedy = Remedy::None;

    std::string_view name() const { return pass ? std::string_view(pass->name) : editsName; }
};

/// The result says why the pass did not get to its end. It is empty if the pass did.
std::string_view explain(Ending ending);

} // namespace gs
