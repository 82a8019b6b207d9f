// TFLite's STRIDED_SLICE takes an ellipsis and new axes too, but its kernel misplaces the other masks beside them.

#include "core/ops/infer/geometry.h"
#include "passes/common/guards.h"
#include "passes/lower_tf/lowering.h"

#include <algorithm>
#include <bit>

namespace gs::passes::lowering {
namespace {

/// It has an entry for each of the input's axes, or none.
struct PlainSlice {
    Ints begin, end, strides;
    std::int64_t beginMask = 0, endMask = 0, shrinkMask = 0;
    /// In the result, from left to right.
    Ints newAxes;

    void add(Dim first, Dim last, Dim stride, bool fromStart, bool toEnd, bool shrinks) {
        beginMask |= std::int64_t{fromStart} << begin.size();
        endMask |= std::int64_t{toEnd} << begin.size();
        shrinkMask |= std::int64_t{shrinks} << begin.size();
        begin.push_back(first);
        end.push_back(last);
        strides.push_back(stride);
    }
};

PlainSlice spellOutEllipsis(const Operation& slice) {
    const Ints begin = slice.integers(stridedSlice::begin);
    const Ints end = slice.integers(stridedSlice::end);
    const Ints strides = slice.integers(stridedSlice::strides);
    const SliceMasks masks = slice.dialect().sliceMasks(slice.node());
    PlainSlice plain;
    for (std::size_t entry = 0; entry < begin.size(); ++entry) {
        if (masks.ellipsis.has(entry)) {
            const std::size_t axesAfter = axesAfterEllipsis(masks, entry, begin.size());
            while (plain.begin.size() + axesAfter < slice.shape(stridedSlice::input).size())
                plain.add(0, 0, 1, true, true, false);
        } else if (masks.newAxis.has(entry)) {
            plain.newAxes.push_back(std::ssize(plain.begin) -
                                    std::popcount(static_cast<std::uint64_t>(plain.shrinkMask)) +
                                    std::ssize(plain.newAxes));
        } else {
            plain.add(begin[entry], end[entry], strides[entry], masks.begin.has(entry), masks.end.has(entry),
                      masks.shrink.has(entry));
        }
    }
    // TFLite Micro needs bounds for every axis.
    while (!plain.begin.empty() && plain.begin.size() < slice.shape(stridedSlice::input).size())
        plain.add(0, 0, 1, true, true, false);
    return plain;
}

/// A Cast would wrap a bound that means "to the end" around.
ValueRef withinInt32(ValueRef bound, Builder& builder) {
    if (bound.isConstant() || bound.element() != ElementType::Int64)
        return bound;
    const auto limit = [&](const char* name, std::int64_t number) {
        const std::int64_t saturated = saturateIndex(number);
        return builder.constant(name, Tensor{{ElementType::Int64, Shape{}}, Bytes::from(std::vector{saturated})});
    };
    using Limits = std::numeric_limits<std::int64_t>;
    const ValueRef below = builder.add(Draft(Op::Minimum, {bound, limit("largest_index", Limits::max())}), "below");
    return builder.add(Draft(Op::Maximum, {below, limit("least_index", Limits::min())}), "within");
}

/// Where one element is picked, TensorFlow heeds no other mask, but TFLite would.
Draft sliceWith(std::span<const ValueRef> operands, std::int64_t beginMask, std::int64_t endMask,
                std::int64_t shrinkMask) {
    return Draft(Op::StridedSlice, operands)
        .set(attr::beginMask, beginMask & ~shrinkMask)
        .set(attr::endMask, endMask & ~shrinkMask)
        .set(attr::shrinkAxisMask, shrinkMask);
}

} // namespace

Draft withNewAxis(ValueRef input, Dim axis, Builder& builder) {
    if (input.element() != ElementType::Float32) {
        Shape shape = input.shape();
        shape.insert(shape.begin() + static_cast<Dim>(axisIn(axis, shape.size() + 1)), 1);
        if (const OrMiss<Draft> reshape = reshapeTo(builder, input, shape))
            return *reshape;
    }
    return {Op::ExpandDims, {input, builder.integer(axis)}};
}

Outcome stridedSlice(NodeRef node, Builder& builder) {
    if (node.result().element() == ElementType::Float32 &&
        std::ranges::count(node.result()->type.shape.value_or(Shape()), 0) > 0)
        return miss(node, "it takes no element at all, which XNNPACK gets wrong");
    std::vector<ValueRef> operands = node.operands();
    const bool hasConstantBounds =
        std::all_of(operands.begin() + 1, operands.end(), std::mem_fn(&ValueRef::isConstant));
    const bool needsMoreBounds =
        hasConstantBounds && sizeOf(operands[stridedSlice::begin].shape()) < std::ssize(node.input().shape());
    if (node[attr::ellipsisMask] == 0 && node[attr::newAxisMask] == 0 && !needsMoreBounds) {
        for (ValueRef& bound : std::span(operands).subspan(1))
            bound = asIndices(withinInt32(bound, builder), builder);
        return finishAs(
            node, sliceWith(operands, node[attr::beginMask], node[attr::endMask], node[attr::shrinkAxisMask]), builder);
    }
    if (!hasConstantBounds)
        return miss(node, "it has an ellipsis or a new axis, and bounds that are computed while the model runs");
    const PlainSlice plain = spellOutEllipsis(node.operation());
    std::optional<Draft> last;
    if (!plain.begin.empty())
        last = sliceWith(std::array{operands[0], builder.integers(plain.begin), builder.integers(plain.end),
                                    builder.integers(plain.strides)},
                         plain.beginMask, plain.endMask, plain.shrinkMask);
    for (const Dim axis : plain.newAxes)
        last = withNewAxis(last ? builder.add(*last, "sliced") : operands[0], axis, builder);
    return last ? finishAs(node, *last, builder) : alias(node, builder);
}

} // namespace gs::passes::lowering
