#include "core/target/costs.h"

#include "core/ops/dialect.h"
#include "core/ops/schedule.h"
#include "core/target/arena.h"

#include <cmath>
#include <unordered_map>

namespace gs {
namespace {

class CostMeter {
public:
    explicit CostMeter(const Model& model) : _model(model) {}

    Costs run() {
        Costs costs = ofGraph(_model.mainGraph());
        std::set<Bytes::Identity> counted;
        for (const GraphId graph : _model.graphs())
            for (const ValueId id : _model.valuesOf(graph))
                if (const auto& data = _model[id].data; data && counted.insert(data->identity()).second)
                    costs.weightBytes += static_cast<double>(data->size());
        costs.operators = static_cast<double>(_model.nodeCount());
        costs.isLowerBound = _isLowerBound;
        costs.isPlanned = hasOfflinePlan(_model);
        if (costs.isPlanned)
            costs.peakActivationBytes = planArena(_model).plannedBytes;
        return costs;
    }

    std::vector<OperatorCosts> byOperator(GraphId graph) {
        std::vector<OperatorCosts> operators;
        measureGraph(graph, &operators);
        // A plan may let tensors that are live together share their memory.
        const double most = hasOfflinePlan(_model) ? planArena(_model).plannedBytes : HUGE_VAL;
        for (OperatorCosts& costs : operators) {
            costs.liveBytes = std::min(costs.liveBytes, most);
            for (const ValueId operand : _model[costs.node].operands)
                if (operand && _model[operand].data)
                    costs.weightBytes += static_cast<double>(_model[operand].data->size());
        }
        return operators;
    }

private:
    double dimension(Dim dim) {
        _isLowerBound |= dim == dynamicDim;
        return static_cast<double>(std::abs(dim));
    }

    /// 0 for an omitted tensor.
    double elements(ValueId id) {
        if (!id)
            return 0;
        if (!_model[id].type.shape) {
            _isLowerBound = true;
            return 1;
        }
        double count = 1;
        for (const Dim dim : *_model[id].type.shape)
            count *= dimension(dim);
        return count;
    }

    /// Never 0, so that it can divide.
    double extent(ValueId id, std::ptrdiff_t axis) {
        const Shape shape = id ? _model[id].type.shape.value_or(Shape{}) : Shape{};
        axis += axis < 0 ? std::ssize(shape) : 0;
        return axis >= 0 && axis < std::ssize(shape) ? std::max(dimension(shape[axis]), 1.0) : 1;
    }

    double bytes(ValueId id) {
        return _model[id].data ? 0 : elements(id) * static_cast<double>(info(_model[id].type.element).bits) / 8;
    }

    static ValueId operandOf(const Node& node, Slot slot) {
        return slot < node.operands.size() ? node.operands[slot] : ValueId();
    }

    std::optional<double> byOwnFormula(const Node& node, ValueId result) {
        const Shape shape = result ? _model[result].type.shape.value_or(Shape{dynamicDim}) : Shape();
        const std::optional<Shape> sizes = capture([&] {
                                               return dialectOf(node).productSizes(Operation(_model, node), shape);
                                           }).value_or(Shape{dynamicDim, 0});
        if (!sizes)
            return std::nullopt;
        double product = 1;
        for (const Dim size : *sizes)
            product *= dimension(size);
        return product;
    }

    double multiplyAdds(const Node& node) {
        const OpInfo& row = info(node.op);
        const ValueId result = node.results.empty() ? ValueId() : node.results[0];
        if (const std::optional<double> own = byOwnFormula(node, result))
            return *own;
        const ValueId input = operandOf(node, row.dataSlot());
        const ValueId filter = operandOf(node, conv2d::filter);
        const auto along = [&](std::size_t FilterAxes::*axis) {
            return extent(filter, static_cast<std::ptrdiff_t>(row.dialect->filterAxes(node).*axis));
        };
        switch (row.twin) {
        case Op::Conv2D: return elements(result) * elements(filter) / along(&FilterAxes::outputs);
        case Op::DepthwiseConv2D: return elements(result) * along(&FilterAxes::rows) * along(&FilterAxes::columns);
        case Op::TransposeConv: return elements(input) * elements(filter) / along(&FilterAxes::inputs);
        case Op::FullyConnected: return elements(result) * elements(filter) / extent(filter, 0);
        case Op::Conv3D: return elements(result) * elements(filter) / extent(filter, -1);
        case Op::Conv3DTranspose: return elements(input) * elements(filter) / extent(filter, -1);
        case Op::BatchMatMul:
            return elements(result) * extent(input, row.dialect->matrixProduct(node).transposesLeft ? -2 : -1);
        default: break;
        }
        _isLowerBound |= row.family == Family::Opaque || row.twin == Op::Einsum;
        return row.family == Family::Recurrent ? recurrentMultiplyAdds(node) : 0;
    }

    /// Each matrix meets each row of the input once.
    double recurrentMultiplyAdds(const Node& node) {
        double weights = 0;
        for (std::size_t index = 1; index < node.operands.size(); ++index) {
            const ValueId operand = node.operands[index];
            if (!operand || _model[operand].isVariable)
                continue;
            const std::string role = parameterName(info(node.op).operands, index);
            const bool isState = role == "h" || role == "c" || role.ends_with("state");
            if (!isState && _model[operand].type.shape.value_or(Shape{}).size() == 2)
                weights += elements(operand);
        }
        const ValueId input = operandOf(node, recurrent::input);
        return weights * elements(input) / extent(input, -1);
    }

    Costs ofGraph(GraphId graph) {
        if (const auto known = _known.find(graph); known != _known.end())
            return known->second;
        return _known[graph] = measureGraph(graph, nullptr);
    }

    Costs measureGraph(GraphId graph, std::vector<OperatorCosts>* operators) {
        Costs costs;
        double live = 0;
        for (const ValueId id : _model.valuesOf(graph))
            live += !_model.producer(id) && _model.needs(id) > 0 ? bytes(id) : 0;
        costs.peakActivationBytes = live;
        std::unordered_map<ValueId, std::size_t> reads;
        const auto release = [&](ValueId id, std::size_t readsSoFar) {
            live -=
                readsSoFar == _model.uses(id).size() && !_model.isPort(id) && !_model[id].isVariable ? bytes(id) : 0;
        };
        for (const NodeId id : schedule(_model, graph)) {
            const Node& node = _model[id];
            // Of the graphs that a node may run, the dearest.
            Costs inner;
            for (const GraphId called : calledGraphs(node)) {
                const Costs one = ofGraph(called);
                inner.multiplyAdds = std::max(inner.multiplyAdds, one.multiplyAdds);
                inner.peakActivationBytes = std::max(inner.peakActivationBytes, one.peakActivationBytes);
            }
            _isLowerBound |= node.op == Op::While;
            const double work = multiplyAdds(node) + inner.multiplyAdds;
            costs.multiplyAdds += work;
            for (const ValueId result : node.results)
                live += bytes(result);
            costs.peakActivationBytes = std::max(costs.peakActivationBytes, live + inner.peakActivationBytes);
            if (operators)
                operators->push_back({id, work, 0, live + inner.peakActivationBytes});
            for (const ValueId operand : node.operands)
                if (operand)
                    release(operand, ++reads[operand]);
            for (const ValueId result : node.results)
                release(result, 0);
        }
        return costs;
    }

    const Model& _model;
    std::map<GraphId, Costs> _known;
    bool _isLowerBound = false;
};

std::string inLargestUnit(double amount, double base, std::span<const char* const> units) {
    std::size_t unit = 0;
    for (; amount >= base && unit + 1 < units.size(); ++unit)
        amount /= base;
    return fmt::format("{:.{}f}{}", amount, unit == 0 ? 0 : 1, units[unit]);
}

} // namespace

Costs costsOf(const Model& model) {
    return CostMeter(model).run();
}

std::vector<OperatorCosts> operatorCostsOf(const Model& model, GraphId graph) {
    return CostMeter(model).byOperator(graph);
}

std::string formatBytes(double bytes) {
    return inLargestUnit(bytes, 1024, std::array{" B", " KiB", " MiB", " GiB", " TiB"});
}

std::string formatAmount(double amount) {
    return inLargestUnit(amount, 1000, std::array{"", " k", " M", " G", " T"});
}

std::string toString(const Costs& costs, const CostKind& kind) {
    const double amount = costs.*kind.amount;
    if (kind.amount == &Costs::operators)
        return fmt::format("{:.0f}", amount);
    const bool isExact = !costs.isLowerBound || kind.amount == &Costs::weightBytes ||
                         (costs.isPlanned && kind.amount == &Costs::peakActivationBytes);
    return (isExact ? "" : "≥ ") + (kind.isBytes ? formatBytes(amount) : formatAmount(amount));
}

} // namespace gs
