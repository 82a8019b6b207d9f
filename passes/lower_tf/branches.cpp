// A Switch sends its data to one of two results, and the other is dead. So is whatever reads something dead, up to a
// Merge, which passes on its one live operand. With a constant condition, all that is known before the model runs.

#include "core/base/words.h"
#include "core/ops/schedule.h"
#include "passes/common/frozen.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

constexpr Slot switchedData{0};
constexpr Slot switchCondition{1};

bool isSwitch(const Node& node) {
    return node.op == Op::TfUnknown && node.customCode == "Switch" && node.operands.size() == 2 && node.operands[0] &&
           node.operands[1];
}

bool isMerge(const Node& node) {
    return node.op == Op::TfUnknown && node.customCode == "Merge" && !node.results.empty();
}

/// A BranchFolder settles all the Switches of one condition in one step.
class BranchFolder {
public:
    BranchFolder(Builder& builder, ValueId condition, bool holds)
        : _builder(builder), _model(builder.model()), _condition(sourceOf(condition)), _holds(holds) {}

    Outcome run() {
        for (const NodeId id : schedule(_model, _model[_condition].graph))
            GS_CHECK(visit(id));
        for (const ValueId id : _dead)
            if (_model.isPinned(id))
                return miss(Remedy::Cut, _builder.root(), "the output {} is in the branch that never runs",
                            inQuotes(_model[id].name));
        // From the last to the first, each replacement is still there when its readers come to it.
        for (auto pair = _forwarded.rbegin(); pair != _forwarded.rend(); ++pair)
            GS_CHECK(forward(_builder.ref(pair->first), _builder.ref(pair->second)));
        _builder.labelLeftovers("never runs");
        return _builder.finish();
    }

private:
    ValueId sourceOf(ValueId id) const {
        while (_model.producer(id) && _model[_model.producer(id)].op == Op::TfIdentity)
            id = _model[_model.producer(id)].operands.at(0);
        return id;
    }

    OrMiss<void> visit(NodeId id) {
        const Node& node = _model[id];
        const auto isDead = [&](ValueId operand) { return _dead.contains(operand); };
        const auto isTaken = [&](ValueId operand) { return _taken.contains(operand); };
        if (isMerge(node) ? std::ranges::all_of(node.operands, isDead) : std::ranges::any_of(node.operands, isDead)) {
            _dead.insert(node.results.begin(), node.results.end());
            _builder.erase(_builder.ref(id));
        } else if (isMerge(node)) {
            return visitMerge(id);
        } else if (isSwitch(node) && sourceOf(node.operands[switchCondition]) == _condition) {
            settleSwitch(id);
        } else if (!isSwitch(node) && std::ranges::any_of(node.operands, isTaken)) {
            _taken.insert(node.results.begin(), node.results.end());
        }
        return {};
    }

    void settleSwitch(NodeId id) {
        const Node& node = _model[id];
        for (std::size_t index = 0; index < node.results.size(); ++index) {
            const bool isLive = index == (_holds ? 1 : 0);
            (isLive ? _taken : _dead).insert(node.results[index]);
            if (isLive)
                _forwarded.emplace_back(node.results[index], node.operands[switchedData]);
        }
        _builder.labelRole(_builder.ref(id), "always goes one way");
        _builder.erase(_builder.ref(id));
    }

    /// A branch of constants alone is tied to no Switch, so then the other branch decides.
    OrMiss<void> visitMerge(NodeId id) {
        const Node& node = _model[id];
        std::vector<ValueId> live = node.operands;
        std::erase_if(live, [&](ValueId operand) { return _dead.contains(operand); });
        const bool hasDead = live.size() < node.operands.size();
        if (!hasDead)
            std::erase_if(live, [&](ValueId operand) { return !_taken.contains(operand); });
        if (live.size() != 1 && !hasDead)
            return {};
        if (live.size() != 1 || !live[0] || (node.results.size() > 1 && _model.needs(node.results[1]) > 0))
            return miss(Remedy::Cut, _builder.ref(id),
                        "it has several live operands, or the index of the live one is read");
        _forwarded.emplace_back(node.results[0], live[0]);
        _builder.labelRole(_builder.ref(id), "has one live operand");
        _builder.erase(_builder.ref(id));
        return {};
    }

    /// An output stays a tensor of its own, behind an Identity that is lowered like any other.
    OrMiss<void> forward(ValueRef old, ValueRef replacement) {
        if (!old.isPinned())
            return _builder.usersOf(old).empty() ? OrMiss<void>() : _builder.redirect(old, replacement);
        _builder.define(old, Draft(Op::TfIdentity, {replacement}));
        return {};
    }

    Builder& _builder;
    const Model& _model;
    ValueId _condition;
    bool _holds;
    std::set<ValueId> _dead;
    /// These are computed only in the branch that runs.
    std::set<ValueId> _taken;
    std::vector<std::pair<ValueId, ValueId>> _forwarded;
};

Outcome takeOneBranch(NodeRef node, Builder& builder) {
    const Node& stored = builder.model()[node.id()];
    if (!isSwitch(stored))
        return unrelated(node, "it is no Switch");
    const ValueId condition = stored.operands[switchCondition];
    const std::optional<Tensor> known = frozenValueOf(builder.ref(condition), builder);
    if (!known || known->type.element != ElementType::Bool || known->count() != 1)
        return miss(node, "its condition is not a constant. If it is an input, pin that to true or false");
    return BranchFolder(builder, condition, known->data.load<std::uint8_t>(0) != 0).run();
}

const Rule foldSwitch{
    .name = "fold-switch",
    .law = "merge(f(switch(x, false):0), g(switch(x, false):1)) = f(x)",
    .roots = {Op::TfUnknown},
    .propose = takeOneBranch,
    .guards = {"it is no Switch", "its condition is not a constant. If it is an input, pin that to true or false",
               "the output {\"y\"} is in the branch that never runs",
               "it has several live operands, or the index of the live one is read"},
    .handlesState = true,
};

} // namespace

Rules branchRules() {
    return {foldSwitch};
}

} // namespace gs::passes
