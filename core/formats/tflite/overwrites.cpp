#include "core/formats/tflite/overwrites.h"

#include "core/base/indexed.h"
#include "core/ops/op.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs::tflite {
namespace {

/// The operator's result may take the memory of one of this many first operands.
std::size_t sharableOperands(Op op) {
    using enum Op;
    switch (op) {
    case Add:
    case Sub:
    case Mul:
    case Div: return 2;
    case Softmax:
    case DynamicUpdateSlice:
    case Reshape:
    case Squeeze:
    case ExpandDims:
    case Bitcast: return 1;
    default: return 0;
    }
}

bool keepsBytes(Op op) {
    return op == Op::Reshape || op == Op::Squeeze || op == Op::ExpandDims || op == Op::Bitcast;
}

/// A size that is known only when the model runs may well be the same.
bool mayHaveOneSize(const Value& one, const Value& other) {
    constexpr std::size_t scalarBytes = 4;
    const std::optional<std::size_t> size = one.type.byteSize();
    return !size || !other.type.byteSize() || (size == other.type.byteSize() && *size > scalarBytes);
}

class MemoryPlan {
public:
    MemoryPlan(const Model& model, GraphId graph)
        : _model(model), _ports(model[graph]), _order(schedule(model, graph)) {
        for (std::size_t turn = 0; turn < _order.size(); ++turn)
            for (const ValueId operand : model[_order[turn]].operands)
                _lastTurns[operand] = turn;
        for (const ValueId output : _ports.outputs)
            _lastTurns[output] = _order.size();
    }

    void collectOverwrites(std::vector<Overwrite>& found) {
        for (std::size_t turn = 0; turn < _order.size(); ++turn) {
            const Node& node = _model[_order[turn]];
            const std::optional<Slot> slot = sharedSlotOf(node);
            if (!slot)
                continue;
            const ValueId first = firstInMemoryOf(node.operands[*slot]);
            ValueId& longestLived = _longestLived.try_emplace(first, first).first->second;
            // An output is never written over an operand. Whether it may be a victim is less sure, so it counts as one.
            if (!keepsBytes(node.op) && !isOutput(node.results[0]) && _lastTurns[longestLived] > turn)
                found.push_back({_order[turn], *slot, longestLived});
            _firsts[node.results[0]] = first;
            if (!keepsBytes(node.op) || _lastTurns[node.results[0]] > _lastTurns[longestLived])
                longestLived = node.results[0];
        }
    }

private:
    bool isOutput(ValueId id) { return _lastTurns[id] == _order.size(); }
    bool hasOneReader(ValueId id) { return _model.uses(id).size() == 1 && !isOutput(id) && !_model[id].isVariable; }
    ValueId firstInMemoryOf(ValueId id) const { return _firsts.contains(id) ? _firsts.at(id) : id; }

    std::optional<Slot> sharedSlotOf(const Node& node) {
        if (sharableOperands(node.op) == 0 || node.results.empty())
            return std::nullopt;
        for (const Slot slot : IdRange<Slot>{std::min(sharableOperands(node.op), node.operands.size())}) {
            const ValueId operand = node.operands[slot];
            if (!operand || !_model.producer(operand))
                continue;
            if (keepsBytes(node.op))
                return slot;
            if (hasOneReader(operand) && mayHaveOneSize(_model[operand], _model[node.results[0]]))
                return hasOneReader(firstInMemoryOf(operand)) ? std::optional(slot) : std::nullopt;
        }
        return std::nullopt;
    }

    const Model& _model;
    const Graph& _ports;
    std::vector<NodeId> _order;
    /// A tensor is needed up to this turn. An output is needed beyond the last.
    std::unordered_map<ValueId, std::size_t> _lastTurns;
    /// Each tensor that shares memory has the first tensor that was in it.
    std::unordered_map<ValueId, ValueId> _firsts;
    /// Each first tensor has the one that needs the memory's present content longest.
    std::unordered_map<ValueId, ValueId> _longestLived;
};

} // namespace

std::vector<Overwrite> findOverwrites(const Model& model) {
    std::vector<Overwrite> found;
    for (const GraphId graph : model.graphs())
        MemoryPlan(model, graph).collectOverwrites(found);
    return found;
}

} // namespace gs::tflite
