#include "core/rewrite/rule.h"

#include "core/ops/effects.h"
#include "core/rewrite/builder.h"

#include <algorithm>

namespace gs {

std::string_view toString(State state) {
    return state == State::Reset ? "reset" : state == State::Keep ? "keep" : "io";
}

std::optional<State> stateNamed(std::string_view name) {
    for (const State state : {State::Reset, State::Keep, State::Io})
        if (toString(state) == name)
            return state;
    return std::nullopt;
}

std::string_view consequenceOf(State state) {
    switch (state) {
    case State::Reset: return "Each invocation starts from zero; the fused layer remembered the one before.";
    case State::Keep: return "State lasts between invocations, in resource variables, which the runtime must support.";
    default: return "State becomes extra inputs and outputs; the caller passes it from one invocation to the next.";
    }
}

bool Rule::startsFrom(Op op) const {
    return roots.empty() || std::ranges::find(roots, op) != roots.end();
}

Outcome propose(const Rule& rule, const Model& model, NodeId root, const RuleSettings& settings) {
    const Node& node = model[root];
    const auto decline = [&](std::string reason, bool isNear) {
        return tl::unexpected(Miss{root, std::move(reason), isNear});
    };
    if (!rule.propose || !rule.startsFrom(node.op))
        return decline(fmt::format("the rule does not start from a {}", titleOf(node)), false);
    if (!rule.handlesState && info(node.op).effect == Effect::Effectful)
        return decline("it does more than compute its results", false);
    if (!rule.handlesState && touchesState(model, node))
        return decline("it reads or writes a variable, and so must stay as it is", false);
    if (model[node.graph].details.has("deprecated_data_format"))
        return decline("its graph has the channels first", !rule.roots.empty());
    Builder builder(model, root, settings);
    try {
        return rule.propose(builder.root(), builder);
    } catch (const Failure& failure) {
        return decline(failure.what(), !rule.roots.empty());
    } catch (const Unsupported& limit) {
        return decline(limit.what(), !rule.roots.empty());
    } catch (const Undecided&) {
        return decline("a shape or an index that it needs is known only when the model runs", false);
    }
}

} // namespace gs
