#pragma once

#include "core/base/limits.h"
#include "core/rewrite/refs.h"
#include "core/rewrite/remedy.h"
#include "core/target/target.h"
#include "core/verify/calibration.h"
#include "core/verify/step_check.h"

namespace gs {

/// The State says what an unrolled layer does with the state that it kept between invocations.
enum class State : std::uint8_t { Reset, Keep, Io };
std::string_view toString(State state);
std::optional<State> stateNamed(std::string_view name);
/// The result is a sentence on what the choice means for the model.
std::string_view consequenceOf(State state);

/// A GrowthBudget is how much may be added to the model.
struct GrowthBudget {
    std::size_t operators = limits::addedOperators;
    std::size_t bytes = limits::addedBytes;
};

/// PortTypes are the element types that the user wants for ports, by their names. The empty name stands for all others.
using PortTypes = std::map<std::string, ElementType>;

struct RuleSettings {
    /// The state is empty if the user made no choice.
    std::optional<State> state;
    GrowthBudget growthBudget;
    bool allowsLoss = false;
    PortTypes portTypes;
    ChosenTarget target;
    /// The calibration is null until a pass has made one.
    Shared<Calibration> calibration;
};

/// A Calibrator learns what some rules must know of the whole model, and of the data. It may throw a Failure, which
/// ends the pass.
using Calibrator = Calibration (*)(const Model& model, const RuleSettings& settings, const Workload& workload,
                                   const Budget& budget);

/// Roles give each node of a match the part that it plays, such as "Mul with gamma".
using Roles = std::map<NodeId, std::string>;

struct Rewrite {
    Patch patch;
    Footprint footprint;
    /// This is what became of a layer's state, if there was one.
    std::optional<State> state;
    Roles roles;

    /// These are the nodes that it adds or changes on purpose, as they are afterwards.
    std::vector<const Node*> madeNodes() const;
};

/// A Forwarding is a rewrite that only removes its root, whose readers then read values that are there already.
struct Forwarding {
    std::map<ValueId, ValueId> replacements;
    std::set<NodeId> relied;
    Roles roles;
};

/// A Miss says why a rule does not apply.
struct Miss {
    NodeId culprit;
    std::string reason;
    /// A miss is near if the rule's pattern is there, so that the user may well have expected the rule to apply.
    bool isNear = true;
    Remedy remedy = Remedy::None;
};

template <class T>
using OrMiss = tl::expected<T, Miss>;
using Outcome = OrMiss<Rewrite>;

/// A rule returns this where its pattern is there, but a guard does not hold.
template <class... Args>
tl::unexpected<Miss> miss(NodeRef culprit, fmt::format_string<Args...> reason, Args&&... args) {
    return tl::unexpected(Miss{culprit.id(), fmt::format(reason, std::forward<Args>(args)...), true});
}

/// This is a miss that the user can mend. Its reason names neither a flag nor a menu.
template <class... Args>
tl::unexpected<Miss> miss(Remedy remedy, NodeRef culprit, fmt::format_string<Args...> reason, Args&&... args) {
    return tl::unexpected(Miss{culprit.id(), fmt::format(reason, std::forward<Args>(args)...), true, remedy});
}

/// A rule returns this at a place that is no case for it at all.
template <class... Args>
tl::unexpected<Miss> unrelated(NodeRef culprit, fmt::format_string<Args...> reason, Args&&... args) {
    return tl::unexpected(Miss{culprit.id(), fmt::format(reason, std::forward<Args>(args)...), false});
}

/// The same reason is then given only to a user who asks about that place.
inline Miss asUnrelated(Miss cause) {
    cause.isNear = false;
    return cause;
}

/// A Guard is one reason with which a rule declines, in the words that the rule gives. Braces hold an example of what
/// varies from place to place, as in "its {RELU} runs before the {Mul}".
struct Guard {
    std::string pattern;

    Guard(const char* text) : pattern(text) {}
    explicit Guard(std::string text) : pattern(std::move(text)) {}

    /// The result is the pattern without its braces.
    std::string example() const;
    bool matches(std::string_view reason) const;
};
using Guards = std::vector<Guard>;

/// The sum has the guards of both lists, in their order and each once.
Guards operator+(Guards first, const Guards& second);

class Builder;
struct Pass;

/// A WiderRule is the rule that quantizes to i16 where another one quantizes to i8.
struct WiderRule {
    std::string rule;
    bool (*takes)(Op op) = nullptr;
};

struct Rule {
    std::string name;
    std::string law;
    /// The rule starts from these operators, or from any if there are none.
    std::vector<Op> roots;
    /// The function is null for the stand-in of a rule that a workspace names, but this program lacks.
    std::function<Outcome(NodeRef root, Builder& builder)> propose;
    /// The example is a small graph in the text form, to which the rule applies. A rule that only explains has none.
    std::string example;
    Guards guards;
    /// Without this, a rule is never shown a node that reads or writes a variable, or has another effect.
    bool handlesState = false;
    /// The cleanup tries such a rule before all others, which would only rewrite what it removes.
    bool goesFirstInCleanup = false;
    /// Such a rule starts from one node of a graph only to rewrite all of it, whatever a target says of that node.
    bool isForWholeGraph = false;
    /// The law does not hold for these extreme inputs, as in "inputs whose exp overflows". A check that finds only
    /// such a difference says so beside its agreement.
    std::string exception;
    Fidelity fidelity;
    /// A pass calls this before it first asks the rule, as core/rewrite/stages.h describes.
    Calibrator calibrate = nullptr;
    /// Only a rule that quantizes has this. It makes one step for each operator, whatever became of the others.
    std::optional<WiderRule> wider;
    /// A rule from a user's file has the pass of that file as its home, and the conditions that follow its `where`.
    const Pass* home = nullptr;
    std::vector<std::string> conditions;

    bool startsFrom(Op op) const;
};

struct Pass {
    /// The role says when the pass is put into the pipeline of a model that was just opened.
    enum class Role : std::uint8_t {
        /// The pass is suggested where it has something to do or to explain.
        Ordinary,
        /// The pass is suggested like an ordinary one, and then brings the cleanup with it.
        NeedsCleanup,
        /// The pass also brings the cleanup, and the passes after it cannot judge a model until it has run.
        Lowering,
        /// The pass repeats the rules of others, and is suggested only with one that needs it.
        Cleanup,
        /// The pass suits only some runtimes, and is never suggested.
        OnRequest,
        /// The pass has no rules, and only holds steps that were made by hand.
        ByHand,
        /// The pass finishes the cells of an unrolling for an export, even those whose steps were skipped.
        Finishing,
        /// The pass gives the ports the types that are asked for, and so comes behind the others.
        Ports,
        /// The pass rewrites only what the target refuses.
        Fitting,
    };

    std::string name;
    std::string summary;
    std::vector<const Rule*> rules;
    Role role = Role::Ordinary;
    /// The source is the text of a user's rule file, and is empty for a built-in pass.
    Bytes source;
    /// This is where the source was read, if it came from a file of its own.
    std::string file;

    /// This tells whether only the pass's rules for a whole graph are asked about the node.
    bool leavesAlone(const Model& model, NodeId node, const RuleSettings& settings) const;
};

/// A RuleBug is a Defect that a rule raised. The rule makes no step there, and the user hears of it as a bug.
struct RuleBug {
    NodeId root;
    std::string message;
};

/// An Answer is what a rule says at a node.
class Answer {
public:
    Answer(Rewrite rewrite) : _value(std::move(rewrite)) {}
    Answer(Miss miss) : _value(std::move(miss)) {}
    Answer(RuleBug bug) : _value(std::move(bug)) {}

    // One of these three is not null.
    Rewrite* rewrite() { return std::get_if<Rewrite>(&_value); }
    const Rewrite* rewrite() const { return std::get_if<Rewrite>(&_value); }
    const Miss* miss() const { return std::get_if<Miss>(&_value); }
    const RuleBug* bug() const { return std::get_if<RuleBug>(&_value); }

    /// This is what to tell a user who asks why there is no rewrite. It is empty if there is one.
    std::optional<Miss> whyNot() const;

private:
    std::variant<Rewrite, Miss, RuleBug> _value;
};

/// This asks the rule, and changes nothing.
Answer propose(const Rule& rule, const Model& model, NodeId root, const RuleSettings& settings = {});

/// The result is empty unless the rule's rewrite is a forwarding. Its cost does not depend on the size of the readers.
std::optional<Forwarding> askForForwarding(const Rule& rule, const Model& model, NodeId root,
                                           const RuleSettings& settings);

} // namespace gs
