#include "core/ops/costs.h"

#include "core/ops/attributes.h"
#include "core/ops/schedule.h"

#include <unordered_map>

namespace gs {
namespace {

class CostMeter {
public:
    explicit CostMeter(const Model& model) : _model(model) {}

    Costs run() {
        Costs costs = ofGraph(_model.graphs()[0]);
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
        _isLowerBound |= !_model[id].type.shape;
        double count = 1;
        for (const Dim dim : _model[id].type.shape ? *_model[id].type.shape : std::span<const Dim>())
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

    double multiplyAdds(const Node& node) {
        const auto operand = [&](std::size_t index) {
            return index < node.operands.size() ? node.operands[index] : ValueId();
        };
        const ValueId result = node.results.empty() ? ValueId() : node.results[0];
        switch (node.op) {
        case Op::Conv2D:
        case Op::FullyConnected: return elements(result) * elements(operand(1)) / extent(operand(1), 0);
        case Op::TfConv2D:
        case Op::Conv3D:
        case Op::DepthwiseConv2D: return elements(result) * elements(operand(1)) / extent(operand(1), -1);
        case Op::TransposeConv:
        case Op::Conv3DTranspose: return elements(operand(2)) * elements(operand(1)) / extent(operand(1), -1);
        case Op::TfDepthwiseConv2dNative: return elements(result) * extent(operand(1), 0) * extent(operand(1), 1);
        case Op::TfMatMul: return elements(operand(0)) * extent(result, -1);
        case Op::TfBatchMatMul:
        case Op::TfBatchMatMulV2:
        case Op::BatchMatMul: return elements(result) * extent(operand(0), get(node, attr::adjointX) ? -2 : -1);
        default: _isLowerBound |= info(node.op).family == Family::Opaque || node.op == Op::TfEinsum;
        }
        if (info(node.op).family != Family::Recurrent)
            return 0;
        // Each matrix meets each row of the input once.
        double weights = 0;
        for (std::size_t index = 1; index < node.operands.size(); ++index) {
            const std::string role = parameterName(info(node.op).operands, index);
            const bool isState = role == "h" || role == "c" || role.ends_with("state") ||
                                 (operand(index) && _model[operand(index)].isVariable);
            if (operand(index) && !isState && _model[operand(index)].type.shape.value_or(Shape{}).size() == 2)
                weights += elements(operand(index));
        }
        return weights * elements(operand(0)) / extent(operand(0), -1);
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
