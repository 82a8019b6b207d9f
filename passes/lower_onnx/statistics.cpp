// Operators that reduce, normalize or search along some axes.
#include "passes/common/frozen.h"
#include "passes/common/guards.h"
#include "passes/lower_onnx/lowering.h"

#include <algorithm>
#include <cmath>

namespace gs::passes::onnx {
namespace {

/// This order takes the axis to the end, and leaves the others as they follow each other.
Permutation withAxisLast(std::size_t rank, Dim axis) {
    Permutation order = identityOfRank(rank);
    std::rotate(order.begin() + axis, order.begin() + axis + 1, order.end());
    return order;
}

/// A number for each channel gets an axis of size 1 for each that follows the channels.
ValueRef alongChannels(Emitter& emit, ValueRef numbers, std::size_t rank) {
    Shape shape = numbers.shape();
    shape.resize(rank - channelAxis, 1);
    return emit.reshaped(numbers, shape);
}

struct Standardized {
    ValueRef result, mean, inverseDeviation;
};

Standardized standardized(Emitter& emit, ValueRef x, const Ints& axes) {
    const ValueRef mean = emit.reduced(Op::Mean, x, axes);
    const ValueRef centred = emit.node.is(Op::OnnxRMSNormalization) ? x : emit.apply(Op::Sub, x, mean);
    const ValueRef variance = emit.reduced(Op::Mean, emit.apply(Op::Mul, centred, centred), axes);
    const ValueRef inverse = emit.apply(Op::Rsqrt, emit.apply(Op::Add, variance, emit[attr::epsilon]));
    return {emit.apply(Op::Mul, centred, inverse), mean, inverse};
}

ValueRef scaledAndShifted(Emitter& emit, ValueRef x, ValueRef factors, ValueRef shifts) {
    const std::size_t rank = x.shape().size();
    return emit.apply(Op::Add, emit.apply(Op::Mul, x, alongChannels(emit, factors, rank)),
                      alongChannels(emit, shifts, rank));
}

/// The result has a factor and a shift for each channel, if the statistics are constants.
std::optional<std::pair<Floats, Floats>> foldedStatisticsOf(NodeRef node, Builder& builder) {
    std::vector<Floats> numbers;
    for (const Slot operand : {norm::gamma, norm::beta, slot::mean, slot::variance}) {
        std::optional<Floats> constant = frozenFloatsOf(node[operand], builder);
        if (!constant)
            return std::nullopt;
        numbers.push_back(std::move(*constant));
    }
    Floats factors = numbers[0];
    Floats shifts = numbers[1];
    for (std::size_t channel = 0; channel < factors.size(); ++channel) {
        const double exact = factors[channel] / std::sqrt(double{numbers[3][channel]} + node[attr::epsilon]);
        factors[channel] = static_cast<float>(exact);
        shifts[channel] = static_cast<float>(shifts[channel] - numbers[2][channel] * exact);
    }
    return std::pair(std::move(factors), std::move(shifts));
}

} // namespace

ValueRef reduction(Emitter& emit) {
    const ValueRef x = emit.input();
    const Ints axes = workingAxesOf(emit.operation);
    if (std::ranges::any_of(axes, [&](Dim axis) { return x.shape()[axis] == 0; }))
        decline("it reduces an empty axis, for which TFLite gives other numbers");
    const bool keepsDims = find(*emit.node, key::keepsDims).value_or(true);
    const auto reduce = [&](Op op, ValueRef terms) { return emit.reduced(op, terms, axes, keepsDims); };
    const bool isLogical = x.element() == ElementType::Bool;
    switch (emit.node.op()) {
    case Op::OnnxReduceSum: return reduce(Op::Sum, x);
    case Op::OnnxReduceProd: return reduce(Op::ReduceProd, x);
    case Op::OnnxGlobalMaxPool:
    case Op::OnnxReduceMax: return reduce(isLogical ? Op::ReduceAny : Op::ReduceMax, x);
    case Op::OnnxReduceMin: return reduce(isLogical ? Op::ReduceAll : Op::ReduceMin, x);
    case Op::OnnxReduceL1: return reduce(Op::Sum, emit.apply(Op::Abs, x));
    case Op::OnnxReduceL2: return emit.apply(Op::Sqrt, reduce(Op::Sum, emit.apply(Op::Mul, x, x)));
    case Op::OnnxReduceSumSquare: return reduce(Op::Sum, emit.apply(Op::Mul, x, x));
    case Op::OnnxReduceLogSum: return emit.apply(Op::Log, reduce(Op::Sum, x));
    case Op::OnnxReduceLogSumExp: {
        const ValueRef largest = emit.reduced(Op::ReduceMax, x, axes);
        const ValueRef sum = reduce(Op::Sum, emit.apply(Op::Exp, emit.apply(Op::Sub, x, largest)));
        return emit.apply(Op::Add, emit.apply(Op::Log, sum), keepsDims ? largest : emit.withoutAxes(largest, axes));
    }
    default: return reduce(Op::Mean, x);
    }
}

ValueRef bestIndex(Emitter& emit) {
    const Dim axis = workingAxesOf(emit.operation)[0];
    const bool picksLast = emit[key::picksLast];
    const ValueRef x =
        picksLast ? emit.add({Op::ReverseV2, {emit.input(), emit.builder.integers({axis})}}) : emit.input();
    const Op op = emit.node.is(Op::OnnxArgMax) ? Op::ArgMax : Op::ArgMin;
    ValueRef index = emit.add(Draft(op, {x, emit.builder.integer(axis)})
                                  .set(attr::outputType, picksLast ? ElementType::Int32 : ElementType::Int64));
    if (picksLast) {
        const ValueRef last = emit.vectorOf({emit.plus(emit.extentOf(x, static_cast<std::size_t>(axis)), -1)});
        index = emit.apply(Op::Sub, emit.reshaped(last, Shape{}), index);
    }
    return emit[key::keepsDims] ? emit.withUnitAxes(index, {axis}) : index;
}

Values bestElements(Emitter& emit) {
    const bool picksLargest = emit[key::picksLargest];
    const Permutation order = withAxisLast(emit.input().shape().size(), workingAxesOf(emit.operation)[0]);
    ValueRef x = emit.transposed(emit.input(), order);
    if (!picksLargest && x.element() != ElementType::Float32)
        decline("it picks the smallest integers, and TFLite only the largest");
    x = picksLargest ? x : emit.apply(Op::Neg, x);
    const Extent count = emit[topK::count] ? emit.extentsIn(emit[topK::count]).at(0) : emit[key::count];
    Shape shape = x.shape();
    shape.back() = count.size;
    const std::array declared{Value{.type = {x.element(), shape}}, Value{.type = {ElementType::Int32, shape}}};
    const Values best = emit.builder.addMany({Op::TopKV2, {x, emit.reshaped(emit.vectorOf({count}), Shape{})}},
                                             {"values", "indices"}, declared);
    return {emit.transposed(picksLargest ? best[0] : emit.apply(Op::Neg, best[0]), inverseOf(order)),
            emit.transposed(best[1], inverseOf(order))};
}

ValueRef runningSum(Emitter& emit) {
    const ValueRef axis = emit.reshaped(asIndices(emit[reduce::axes], emit.builder), Shape{});
    return emit.add(Draft(Op::Cumsum, {emit.input(), axis})
                        .set(attr::exclusive, emit[attr::exclusive])
                        .set(attr::reverse, emit[attr::reverse]));
}

ValueRef softmax(Emitter& emit) {
    const auto alongLast = [&](ValueRef x) {
        return emit.add(emit.node.is(Op::OnnxSoftmax) ? Draft(Op::Softmax, {x}).set(attr::beta, 1)
                                                      : Draft(Op::LogSoftmax, {x}));
    };
    const ValueRef x = emit.input();
    Ints axes = workingAxesOf(emit.operation);
    while (axes.size() > 1 && x.shape()[axes.back()] == 1)
        axes.pop_back();
    if (axes.size() == 1) {
        const Permutation order = withAxisLast(x.shape().size(), axes[0]);
        return emit.transposed(alongLast(emit.transposed(x, order)), inverseOf(order));
    }
    const Extents extents = emit.extentsOf(x);
    Extents merged(extents.begin(), extents.begin() + axes[0]);
    merged.push_back(emit.productOfAll(std::span(extents).subspan(axes[0])));
    return emit.reshaped(alongLast(emit.reshaped(x, merged)), extents);
}

ValueRef batchNorm(Emitter& emit) {
    if (auto folded = foldedStatisticsOf(emit.node, emit.builder)) {
        const Shape shape = emit[norm::gamma].shape();
        return scaledAndShifted(emit, emit.input(), emit.floats("factor", shape, std::move(folded->first)),
                                emit.floats("shift", shape, std::move(folded->second)));
    }
    const ValueRef inverse = emit.apply(Op::Rsqrt, emit.apply(Op::Add, emit[slot::variance], emit[attr::epsilon]));
    const ValueRef factors = emit.apply(Op::Mul, inverse, emit[norm::gamma]);
    return scaledAndShifted(emit, emit.input(), factors,
                            emit.apply(Op::Sub, emit[norm::beta], emit.apply(Op::Mul, emit[slot::mean], factors)));
}

Values layerNorm(Emitter& emit) {
    const auto [unit, mean, inverse] = standardized(emit, emit.input(), workingAxesOf(emit.operation));
    if (emit.node.is(Op::OnnxInstanceNormalization))
        return {scaledAndShifted(emit, unit, emit[norm::gamma], emit[norm::beta])};
    const ValueRef scaled = emit.apply(Op::Mul, unit, emit[norm::gamma]);
    return {emit[norm::beta] ? emit.apply(Op::Add, scaled, emit[norm::beta]) : scaled, mean, inverse};
}

ValueRef groupNorm(Emitter& emit) {
    const Extents extents = emit.extentsOf(emit.input());
    const Dim groups = emit[key::groupCount];
    if (extents[channelAxis].computed)
        declineUnlessFixed("the number of its channels");
    const Dim channels = extents[channelAxis].size;
    const Extent members = emit.times(channels / groups, emit.productOfAll(std::span(extents).subspan(firstImageAxis)));
    const ValueRef unit =
        standardized(emit, emit.reshaped(emit.input(), Extents{extents[0], groups, members}), {2}).result;
    const auto forEachChannel = [&](ValueRef numbers) {
        Ints positions;
        while (std::ssize(positions) < channels)
            positions.push_back(std::ssize(positions) *
                                (opsetOf(*emit.node) < opsetOfChannelScales ? groups : channels) / channels);
        return emit.picked(numbers, 0, positions);
    };
    return scaledAndShifted(emit, emit.reshaped(unit, extents), forEachChannel(emit[norm::gamma]),
                            forEachChannel(emit[norm::beta]));
}

/// A length of zero leaves zeros.
ValueRef lengthNorm(Emitter& emit) {
    const ValueRef x = emit.input();
    const Ints axes = workingAxesOf(emit.operation);
    const Dim order = emit[key::normOrder];
    if (order != 1 && order != 2)
        decline("its p is neither 1 nor 2");
    const ValueRef length = order == 1 ? emit.reduced(Op::Sum, emit.apply(Op::Abs, x), axes)
                                       : emit.apply(Op::Sqrt, emit.reduced(Op::Sum, emit.apply(Op::Mul, x, x), axes));
    return emit.apply(Op::Div, x, emit.apply(Op::Maximum, length, std::numeric_limits<float>::min()));
}

} // namespace gs::passes::onnx
