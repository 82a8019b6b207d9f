#include "core/ops/costs.h"

#include "core/ops/dialect.h"
#include "core/ops/schedule.h"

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
        return costs;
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

    double multiplyAdds(const Node& node) {
        const OpInfo& row = info(node.op);
        const ValueId result = node.results.empty() ? ValueId() : node.results[0];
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
        _isLowerBound |= row.family == Family::Opaque || node.op == Op::TfEinsum;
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
            costs.multiplyAdds += multiplyAdds(node) + inner.multiplyAdds;
            for (const ValueId result : node.results)
                live += bytes(result);
            costs.peakActivationBytes = std::max(costs.peakActivationBytes, live + inner.peakActivationBytes);
            for (const ValueId operand : node.operands)
                if (operand)
                    release(operand, ++reads[operand]);
            for (const ValueId result : node.results)
                release(result, 0);
        }
        return _known[graph] = costs;
    }

    const Model& _model;
    std::map<GraphId, Costs> _known;
    bool _isLowerBound = false;
};

} // namespace

Costs costsOf(const Model& model) {
    return CostMeter(model).run();
}

std::string toString(const Costs& costs, const CostKind& kind) {
    constexpr std::array byteUnits{" B", " KiB", " MiB", " GiB", " TiB"};
    constexpr std::array countUnits{"", " k", " M", " G", " T"};
    const double base = kind.isBytes ? 1024 : 1000;
    double amount = costs.*kind.amount;
    std::size_t unit = 0;
    for (; kind.amount != &Costs::operators && amount >= base && unit + 1 < byteUnits.size(); ++unit)
        amount /= base;
    const bool isExact = !costs.isLowerBound || kind.amount == &Costs::operators || kind.amount == &Costs::weightBytes;
    return fmt::format("{}{:.{}f}{}", isExact ? "" : "≥ ", amount, unit == 0 ? 0 : 1,
                       (kind.isBytes ? byteUnits : countUnits)[unit]);
}

} // namespace gs
