#pragma once

#include "core/rewrite/refs.h"
#include "core/verify/step_check.h"

namespace gs {

/// What an unrolled layer does with the state that it kept between invocations.
enum class State : std::uint8_t { Reset, Keep, Io };

std::string_view toString(State state);
std::optional<State> stateNamed(std::string_view name);
/// What the choice means for the model, in a sentence.
std::string_view consequenceOf(State state);

/// How much a rule may add to the model.
struct GrowthBudget {
    std::size_t operators = limits::addedOperators;
    std::size_t bytes = limits::addedBytes;
};

struct RuleSettings {
    /// Nothing if the user made no choice.
    std::optional<State> state;
    GrowthBudget growthBudget;
};

/// The nodes of a match, each with the part that it plays, such as "Mul with gamma".
using Roles = std::map<NodeId, std::string_view>;

struct Rewrite {
    Patch patch;
    Footprint footprint;
    /// What became of a layer's state, if there was one.
    std::optional<State> state;
    Roles roles;
};

/// Why a rule does not apply.
struct Miss {
    NodeId culprit;
    std::string reason;
    /// Whether the rule's pattern is there, so that the user may well have expected it to apply.
    bool isNear = true;
};

template <class T>
using OrMiss = tl::expected<T, Miss>;
using Outcome = OrMiss<Rewrite>;

template <class... Args>
tl::unexpected<Miss> miss(NodeRef culprit, fmt::format_string<Args...> reason, Args&&... args) {
    return tl::unexpected(Miss{culprit.id(), fmt::format(reason, std::forward<Args>(args)...), true});
}

/// A miss at a place that is no case for the rule at all.
template <class... Args>
tl::unexpected<Miss> unrelated(NodeRef culprit, fmt::format_string<Args...> reason, Args&&... args) {
    return tl::unexpected(Miss{culprit.id(), fmt::format(reason, std::forward<Args>(args)...), false});
}

class Builder;
struct Pass;

struct Rule {
    std::string_view name;
    std::string_view law;
    /// The operators that it starts from. None stands for all.
    std::vector<Op> roots;
    /// Null for one that only names steps.
    std::function<Outcome(NodeRef root, Builder& builder)> propose;
    /// A small graph in the text form, to which it applies. None if it only explains.
    std::string_view example;
    /// Other rules are never shown a node that reads or writes a variable, or has another effect.
    bool handlesState = false;
    /// Of a rule from a user's file: the file's pass, and what follows `where`.
    const Pass* home = nullptr;
    std::vector<std::string_view> conditions;

    bool startsFrom(Op op) const;
};

struct Pass {
    std::string_view name;
    std::string_view summary;
    std::vector<const Rule*> rules;
    /// The text of a user's rule file. Empty for a built-in pass.
    Bytes source;
    /// Where that was read, if from a file of its own.
    std::string file;
};

/// Asks the rule, and changes nothing.
Outcome propose(const Rule& rule, const Model& model, NodeId root, const RuleSettings& settings = {});

} // namespace gs
