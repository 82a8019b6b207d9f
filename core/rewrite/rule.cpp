#include "core/rewrite/rule.h"

#include "core/ops/effects.h"
#include "core/rewrite/builder.h"
#include "core/target/fit.h"

#include <algorithm>

namespace gs {
namespace {

/// These are the guards that all rules have in common.
std::optional<Miss> whyRuleIsNotAsked(const Rule& rule, const Model& model, NodeId root) {
    const Node& node = model[root];
    if (!rule.propose || !rule.startsFrom(node.op))
        return Miss{root, fmt::format("the rule does not start from a {}", titleOf(node)), false};
    if (!rule.handlesState && info(node.op).effect == Effect::Effectful)
        return Miss{root, "it does more than compute its results", false};
    if (!rule.handlesState && touchesState(model, node))
        return Miss{root, "it reads or writes a variable, and so must stay as it is", false};
    if (model[node.graph].details.has("deprecated_data_format"))
        return Miss{root, "its graph has the channels first", !rule.roots.empty()};
    return std::nullopt;
}

/// A NewRefusal is what a target says of an operator that a rewrite would put in.
struct NewRefusal {
    std::string title;
    Refusal refusal;
};

/// Cells and iterations do not count, since they never stay.
std::optional<NewRefusal> gravestRefusalAfter(const Rewrite& rewrite, const Model& model, const Target& target) {
    const Overlay after(model, rewrite.patch, Side::After);
    std::optional<NewRefusal> gravest;
    for (const Node* made : rewrite.madeNodes()) {
        if (info(made->op).has(Trait::UnrolledPart))
            continue;
        std::optional<Refusal> refusal = target.refusalOf(after, *made);
        if (refusal && (!gravest || refusal->kind > gravest->refusal.kind))
            gravest = {titleOf(*made), std::move(*refusal)};
    }
    return gravest;
}

/// A rewrite may leave what the target refuses, but must not take the model further from it. To quantize is always a
/// step towards a target that has refused the floats.
std::optional<Miss> whyTargetForbids(const Rewrite& rewrite, const Model& model, NodeId root, const Target& target) {
    const std::optional<NewRefusal> made = gravestRefusalAfter(rewrite, model, target);
    if (!made)
        return std::nullopt;
    for (const Change<Node>& change : rewrite.patch.nodes) {
        if (!change.before || rewrite.footprint.bystanders.contains(change.id))
            continue;
        const std::optional<Refusal> old = refusalInModel(model, *change.before, target);
        const bool isQuantized =
            change.after && change.after->op == change.before->op && awaitsQuantizing(model, *change.before, target);
        if (old && (old->kind >= made->refusal.kind || isQuantized))
            return std::nullopt;
    }
    return Miss{root,
                fmt::format("the target would refuse the {} that it makes: {}", made->title, made->refusal.reason)};
}

bool matchesPattern(std::string_view pattern, std::string_view text) {
    const std::size_t open = pattern.find('{');
    if (open == std::string_view::npos)
        return pattern == text;
    if (!text.starts_with(pattern.substr(0, open)))
        return false;
    const std::string_view rest = pattern.substr(pattern.find('}') + 1);
    for (std::size_t end = open; end <= text.size(); ++end)
        if (matchesPattern(rest, text.substr(end)))
            return true;
    return false;
}

} // namespace

std::string_view toString(State state) {
    constexpr std::array names{"reset", "keep", "io"};
    return names[static_cast<std::size_t>(state)];
}

std::optional<State> stateNamed(std::string_view name) {
    for (const State state : {State::Reset, State::Keep, State::Io})
        if (toString(state) == name)
            return state;
    return std::nullopt;
}

std::string_view consequenceOf(State state) {
    switch (state) {
    case State::Reset: return "Each invocation starts from zero, where the original layer kept its state.";
    case State::Keep:
        return "State lasts between invocations, in resource variables, which the runtime must support. "
               "reset_all_variables() no longer resets it.";
    default: return "State becomes extra inputs and outputs; the caller passes it from one invocation to the next.";
    }
}

std::string Guard::example() const {
    std::string text = pattern;
    std::erase_if(text, [](char letter) { return letter == '{' || letter == '}'; });
    return text;
}

bool Guard::matches(std::string_view reason) const {
    return matchesPattern(pattern, reason);
}

Guards operator+(Guards first, const Guards& second) {
    for (const Guard& guard : second)
        if (std::ranges::count(first, guard.pattern, &Guard::pattern) == 0)
            first.push_back(guard);
    return first;
}

bool Rule::startsFrom(Op op) const {
    return roots.empty() || std::ranges::find(roots, op) != roots.end();
}

std::optional<Miss> Answer::whyNot() const {
    if (bug())
        return Miss{bug()->root, "the rule has a bug: " + bug()->message};
    return miss() ? std::optional(*miss()) : std::nullopt;
}

bool Pass::leavesAlone(const Model& model, NodeId node, const RuleSettings& settings) const {
    const ChosenTarget& target = settings.target;
    return role == Role::Fitting &&
           (!target || !refusalInModel(model, model[node], *target) || awaitsQuantizing(model, model[node], *target));
}

std::vector<const Node*> Rewrite::madeNodes() const {
    std::vector<const Node*> made;
    for (const Change<Node>& change : patch.nodes)
        if (change.after && !footprint.bystanders.contains(change.id))
            made.push_back(&*change.after);
    return made;
}

Answer propose(const Rule& rule, const Model& model, NodeId root, const RuleSettings& settings) {
    if (std::optional<Miss> common = whyRuleIsNotAsked(rule, model, root))
        return std::move(*common);

    Builder builder(model, root, settings);
    try {
        Outcome outcome = rule.propose(builder.root(), builder);
        const bool lacksLeave = !rule.fidelity.whyItNeedsLeave.empty() && !settings.allowsLoss;
        if (lacksLeave && (outcome || outcome.error().remedy != Remedy::None))
            return Miss{root, rule.fidelity.whyItNeedsLeave, true, Remedy::AllowLoss};
        if (outcome && settings.target)
            if (std::optional<Miss> forbidden = whyTargetForbids(*outcome, model, root, *settings.target))
                return std::move(*forbidden);
        return outcome ? Answer(std::move(*outcome)) : Answer(std::move(outcome.error()));
    } catch (const Failure& failure) {
        // The model is at fault: a node that the rule looked into is malformed, or too little is known of it.
        const bool isNear = !rule.roots.empty() && failure.cause().kind != ErrorKind::NotKnownYet;
        return Miss{root, failure.what(), isNear};
    } catch (const Defect& defect) {
        return RuleBug{root, defect.what()};
    }
}

std::optional<Forwarding> askForForwarding(const Rule& rule, const Model& model, NodeId root,
                                           const RuleSettings& settings) {
    if (whyRuleIsNotAsked(rule, model, root) || !rule.fidelity.isExact())
        return std::nullopt;
    Builder builder(model, root, settings);
    builder.onlyNoteForwarding();
    // Whatever goes wrong here shows again when the rule is asked for a rewrite.
    const bool applies =
        captureAnything([&] { return rule.propose(builder.root(), builder).has_value(); }).value_or(false);
    return applies ? builder.takeForwarding() : std::nullopt;
}

} // namespace gs
