// Neighbouring axes that an operator treats alike can be one axis. Reshapes around it make them so.

#include "core/ops/infer/geometry.h"
#include "core/ops/permutation.h"
#include "passes/common/weights.h"
#include "passes/fit/fitting.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// A Merging sorts the axes of a tensor into groups of neighbours.
class Merging {
public:
    /// Neighbours with the same key are merged. An axis without one has the size 1 throughout, and joins any group.
    using Keys = std::vector<std::optional<std::int64_t>>;

    explicit Merging(const Keys& keys) {
        std::optional<std::int64_t> current;
        for (const std::optional<std::int64_t>& key : keys) {
            _rank += key && current && key != current ? 1 : 0;
            current = key ? key : current;
            _groups.push_back(_rank - 1);
        }
    }

    bool lowersRank() const { return _rank < _groups.size(); }
    std::size_t rank() const { return _rank; }
    std::size_t groupOf(std::size_t axis) const { return _groups[axis]; }

    Shape merged(const Shape& shape) const {
        Shape sizes(_rank, 1);
        for (std::size_t axis = 0; const Dim size : paddedToRank(shape, _groups.size()))
            sizes[_groups[axis++]] *= size;
        return sizes;
    }

private:
    std::vector<std::size_t> _groups;
    std::size_t _rank = 1;
};

bool broadcasts(NodeRef node) {
    return node.has(Trait::Elementwise) || node.is(Op::PRelu, Op::SelectV2, Op::Quantize, Op::Dequantize, Op::Cast);
}

/// The key tells which operands reach along the axis.
Merging::Keys keysOfBroadcast(NodeRef node) {
    const Shape& whole = node.result().shape();
    Merging::Keys keys(whole.size());
    for (std::size_t axis = 0; axis < whole.size(); ++axis)
        for (const ValueRef operand : whole[axis] == 1 ? std::vector<ValueRef>() : node.operands())
            keys[axis] = 2 * keys[axis].value_or(0) + (paddedToRank(operand.shape(), whole.size())[axis] == 1 ? 0 : 1);
    return keys;
}

/// Axes stay together if they are neighbours in the result too.
Merging::Keys keysOfTranspose(NodeRef node) {
    const Shape& shape = node.input().shape();
    Merging::Keys keys(shape.size());
    std::int64_t run = 0;
    std::optional<Dim> previous;
    for (const Dim axis : permutationOf(node.operation())) {
        if (shape[axis] == 1)
            continue;
        const bool follows =
            previous && *previous < axis && sizeOf(std::span(shape).subspan(*previous + 1, axis - *previous - 1)) == 1;
        keys[axis] = run += follows ? 0 : 1;
        previous = axis;
    }
    return keys;
}

/// An axis that the operator works along stays by itself.
Merging::Keys keysOfOthers(NodeRef node) {
    const Shape& shape = node.input().shape();
    Merging::Keys keys(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const bool isWorkedAlong = node.is(Op::Softmax, Op::LogSoftmax, Op::L2Normalization) ? axis + 1 == shape.size()
                                   : node.is(Op::Concatenation) ? axis == axisIn(node[attr::axis], shape.size())
                                                                : shape[axis] != node.result().shape()[axis];
        if (isWorkedAlong || shape[axis] != 1)
            keys[axis] = isWorkedAlong ? static_cast<std::int64_t>(axis) : -1;
    }
    return keys;
}

/// The operand has `width` numbers for each axis, which are zeros for all axes of a group but one.
ValueRef mergedOffsets(NodeRef node, Slot slot, std::size_t width, const Merging& merging, Builder& builder) {
    std::vector<std::int32_t> sums(merging.rank() * width);
    for (std::size_t index = 0; const std::int64_t offset : node.operation().integers(slot)) {
        sums[merging.groupOf(index / width) * width + index % width] += saturateIndex(offset);
        ++index;
    }
    Shape shape = node[slot].shape();
    shape[0] = static_cast<Dim>(merging.rank());
    return builder.constant(node[slot]->name + "/merged", Tensor{{ElementType::Int32, shape}, Bytes::from(sums)});
}

Permutation mergedOrder(NodeRef node, const Merging& merging) {
    Permutation order;
    for (const Dim axis : permutationOf(node.operation()))
        if (node.input().shape()[axis] != 1)
            order.push_back(static_cast<Dim>(merging.groupOf(axis)));
    order.erase(std::unique(order.begin(), order.end()), order.end());
    return order.empty() ? Permutation{0} : order;
}

/// The result is the shape that the draft then gives.
Shape mergeGeometry(NodeRef node, const Merging& merging, Draft& draft, Builder& builder) {
    if (node.is(Op::Transpose)) {
        const Permutation order = mergedOrder(node, merging);
        draft.set(transpose::permutation, builder.integers(order));
        return permuted(merging.merged(node.input().shape()), order);
    }
    Shape shape = merging.merged(node.result().shape());
    if (node.is(Op::Pad, Op::PadV2))
        draft.set(pad::paddings, mergedOffsets(node, pad::paddings, 2, merging, builder));
    if (node.is(Op::Slice))
        draft.set(slice::begin, mergedOffsets(node, slice::begin, 1, merging, builder))
            .set(slice::size, builder.integers(shape));
    if (node.is(Op::Concatenation))
        draft.set(attr::axis, static_cast<Dim>(merging.groupOf(axisIn(node[attr::axis], node.input().shape().size()))));
    return shape;
}

OrMiss<void> canMergeAxes(NodeRef node) {
    if (!broadcasts(node) && !node.is(Op::Transpose, Op::Pad, Op::PadV2, Op::Slice, Op::Concatenation, Op::Softmax,
                                      Op::LogSoftmax, Op::L2Normalization))
        return unrelated(node, "it has no axes that could be one");
    for (const Slot slot : IdRange<Slot>{node->operands.size()}) {
        const ValueRef operand = node[slot];
        if (!operand.hasStaticShape() || !node.result().hasStaticShape() || sizeOf(operand.shape()) == 0 ||
            operand->quantization.scale.size() > 1 || (info(node.op()).holdsGeometry(slot) && !operand.isConstant()))
            return unrelated(node, "its sizes are not fixed, or it has a scale for each channel");
    }
    return {};
}

Outcome mergeNeighbours(NodeRef node, Builder& builder) {
    GS_CHECK(canMergeAxes(node));
    const Merging merging(broadcasts(node)         ? keysOfBroadcast(node)
                          : node.is(Op::Transpose) ? keysOfTranspose(node)
                                                   : keysOfOthers(node));
    if (!merging.lowersRank())
        return unrelated(node, "it has no axes that could be one");
    Draft draft(node);
    draft.unversioned();
    for (const Slot slot : IdRange<Slot>{node->operands.size()}) {
        const ValueRef operand = node[slot];
        if (info(node.op()).holdsGeometry(slot) || (operand.shape().empty() && slot != info(node.op()).dataSlot()))
            continue;
        const Shape shape = merging.merged(operand.shape());
        GS_TRY(flat, storedWeightsOf(builder.model(), operand.id())
                         ? OrMiss<ValueRef>(reshapedWeights(operand, shape, builder))
                         : withShape(operand, shape, "merged", builder));
        draft.set(slot, flat);
    }
    const Shape shape = mergeGeometry(node, merging, draft, builder);
    return replaceAndReshape(node, draft, shape, builder);
}

const Rule mergeAxes{
    .name = "merge-axes",
    .law = "f(x) = reshape(f(reshape(x))), with neighbouring axes that f treats alike as one",
    .propose = mergeNeighbours,
    .example = R"(graph main(x: f32[2,3,2,2,4], gain: f32[2,1,1,2,4]) -> (y) {
  y = MUL(x, gain)
})",
    .guards = {"it has no axes that could be one", "its sizes are not fixed, or it has a scale for each channel"},
};

} // namespace

Rules rankRules() {
    return onlyWhereTheyHelp({mergeAxes});
}

} // namespace gs::passes
