#include "core/verify/heeded_ranges.h"

#include "core/ops/op.h"
#include "core/ops/schedule.h"

#include <algorithm>
#include <cmath>

namespace gs {
namespace {

/// Beyond these inputs, a result of eight bits no longer changes.
Interval rangeHeededInBytesBy(Op op) {
    switch (op) {
    case Op::Elu: return {-6, allNumbers.most};
    case Op::Gelu: return {-4, allNumbers.most};
    case Op::HardSwish: return {-3, allNumbers.most};
    case Op::Logistic: return {-6.25F, 6.25F};
    case Op::Relu0To1: return {0, 1};
    case Op::Tanh: return {-3.125F, 3.125F};
    default: return allNumbers;
    }
}

std::optional<float> singleFloatAmong(const Model& model, std::span<const ValueId> operands) {
    for (const ValueId id : operands) {
        const bool isSingleFloat = id && model[id].isPlainConstant() &&
                                   model[id].type.element == ElementType::Float32 &&
                                   model[id].data->size() == sizeof(float);
        if (isSingleFloat && !std::isnan(model[id].data->load<float>(0)))
            return model[id].data->load<float>(0);
    }
    return std::nullopt;
}

} // namespace

Interval intervalOr(const Intervals& intervals, ValueId id, Interval otherwise) {
    const auto found = intervals.find(id);
    return found == intervals.end() ? otherwise : found->second;
}

void widen(Intervals& intervals, ValueId id, Interval more) {
    intervals[id] = intervalOr(intervals, id, more).joinedWith(more);
}

std::optional<Interval> boundsOfClamp(const Model& model, const Node& node) {
    switch (node.op) {
    case Op::Relu: return Interval{0, allNumbers.most};
    case Op::Relu6: return Interval{0, 6};
    case Op::ReluN1To1: return Interval{-1, 1};
    case Op::Minimum:
    case Op::Maximum:
        if (const std::optional<float> bound = singleFloatAmong(model, node.operands))
            return node.op == Op::Minimum ? Interval{allNumbers.least, *bound} : Interval{*bound, allNumbers.most};
        return std::nullopt;
    default: return std::nullopt;
    }
}

bool passesNumbersOn(const Node& node) {
    return info(node.op).has(Trait::MovesData) || node.op == Op::MaxPool2D;
}

Intervals findHeededRanges(const Model& model, GraphId graph, ElementType element) {
    Intervals heeded;
    for (const ValueId output : model[graph].outputs)
        heeded[output] = allNumbers;
    std::vector<NodeId> nodes = schedule(model, graph);
    std::ranges::reverse(nodes);
    for (const NodeId id : nodes) {
        const Node& node = model[id];
        Interval ofResults;
        for (const ValueId result : node.results)
            ofResults = ofResults.joinedWith(intervalOr(heeded, result, {}));
        Interval ofOperands = element == ElementType::Int8 ? rangeHeededInBytesBy(node.op) : allNumbers;
        if (const std::optional<Interval> bounds = boundsOfClamp(model, node))
            ofOperands = ofResults.within(*bounds);
        else if (passesNumbersOn(node))
            ofOperands = ofResults;
        for (const ValueId operand : node.operands)
            if (operand)
                widen(heeded, operand, ofOperands);
    }
    return heeded;
}

} // namespace gs
