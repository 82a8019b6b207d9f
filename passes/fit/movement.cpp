// Operators that only move data are spelled with plainer ones.

#include "core/ops/infer/geometry.h"
#include "passes/common/joining.h"
#include "passes/fit/fitting.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// The result is 0 if fewer operands would not please the target either.
std::size_t widestConcatFor(NodeRef concat, const Builder& builder) {
    constexpr std::size_t mostTried = 256;
    const ChosenTarget& target = builder.settings().target;
    if (!target)
        return widestPortableConcat;
    Node narrower = *concat;
    narrower.operands.resize(std::min(narrower.operands.size(), mostTried));
    while (narrower.operands.size() > 1 && target->refusalOf(builder.model(), narrower))
        narrower.operands.pop_back();
    return narrower.operands.size() > 1 ? narrower.operands.size() : 0;
}

Outcome joinInGroups(NodeRef concat, Builder& builder) {
    const std::size_t widest = widestConcatFor(concat, builder);
    if (widest == 0 || concat->operands.size() <= widest || concat.activation() != Activation::None)
        return unrelated(concat, "it is no plain Concatenation of too many operands");
    for (const ValueRef part : concat.operands())
        GS_CHECK(sameScale(concat, part, concat.result()));
    return builder.replace(concat, joinParts(concat.operands(), concat[attr::axis], builder, widest));
}

Outcome joinCopies(NodeRef node, Builder& builder) {
    const Ints multiples = node[tile::multiples].isConstant() ? node.operation().integers(tile::multiples) : Ints();
    if (multiples.empty() || std::ranges::min(multiples) < 1)
        return miss(node, "its multiples are not constants of 1 or more");
    GS_CHECK(sameScale(node, node.input(), node.result()));
    GS_CHECK(builder.affords(static_cast<double>(std::ranges::max(multiples))));
    std::optional<Draft> last;
    for (Dim axis = 0; axis < std::ssize(multiples); ++axis) {
        if (multiples[axis] == 1)
            continue;
        const ValueRef part = last ? builder.add(*last, "tiled") : node.input();
        last = joinParts(std::vector(static_cast<std::size_t>(multiples[axis]), part), axis, builder);
    }
    return last ? builder.replace(node, *last) : replaceByReshape(node, builder);
}

Outcome sliceEveryAxis(NodeRef node, Builder& builder) {
    const std::vector<ValueRef> operands = node.operands();
    if (!std::all_of(operands.begin() + 1, operands.end(), std::mem_fn(&ValueRef::isConstant)))
        return unrelated(node, "its bounds are not constants");
    GS_CHECK(hasFixedShape(node, node.input()));
    const Selection selection = stridedSliceSelection(node.operation());
    Ints begin;
    Ints end;
    Ints steps;
    Shape counts;
    for (std::size_t axis = 0; const Stride& stride : selection.strides) {
        const Dim behind = stride.begin + (stride.count - 1) * stride.step + (stride.step > 0 ? 1 : -1);
        begin.push_back(stride.begin);
        // Counted from the end, this is the place before the first element.
        end.push_back(behind < 0 ? -node.input().shape()[axis] - 1 : behind);
        steps.push_back(stride.count == 1 ? 1 : stride.step);
        end.back() = stride.count == 1 ? stride.begin + 1 : end.back();
        counts.push_back(stride.count);
        ++axis;
    }
    const bool isDense = std::ranges::count(steps, 1) == std::ssize(steps);
    const bool isPlain = !node[attr::offset] && node[attr::ellipsisMask] == 0 && node[attr::newAxisMask] == 0 &&
                         sizeOf(operands[stridedSlice::begin].shape()) == std::ssize(steps);
    if (sizeOf(counts) == 0 || (isPlain && !isDense))
        return unrelated(node, "it is as plain as a slice with steps can be, or takes nothing");
    const Draft slice = isDense ? Draft(Op::Slice, {node.input(), builder.integers(begin), builder.integers(counts)})
                                : Draft(Op::StridedSlice, {node.input(), builder.integers(begin), builder.integers(end),
                                                           builder.integers(steps)});
    return replaceAndReshape(node, slice, counts, builder);
}

Outcome splitWithoutEmptyParts(NodeRef node, Builder& builder) {
    GS_CHECK(hasFixedShape(node, node.input()));
    const std::size_t axis = axisIn(axisOf(node.operation()), node.input().shape().size());
    std::vector<ValueRef> parts = node.results();
    std::erase_if(parts,
                  [&](ValueRef part) { return part.shape()[axis] == 0 && builder.model().needs(part.id()) == 0; });
    if (parts.empty() || parts.size() == node->results.size())
        return unrelated(node, "it has no empty part that nothing reads");
    Ints sizes(parts.size());
    std::ranges::transform(parts, sizes.begin(), [&](ValueRef part) { return part.shape()[axis]; });
    builder.define(parts,
                   Draft(node).set(splitV::sizes, builder.integers(sizes)).set(attr::numSplits, std::ssize(parts)));
    return builder.finishWithoutRoot();
}

Outcome padFirst(NodeRef node, Builder& builder) {
    const Ints margins = node[blocks::margins].isConstant() ? node.operation().integers(blocks::margins) : Ints();
    if (margins == Ints(margins.size()))
        return unrelated(node, "it has no constant margins to add");
    const auto pairs = [&](const char* name, const std::vector<std::int32_t>& numbers) {
        return builder.constant(builder.scopeName(name),
                                Tensor{{ElementType::Int32, Shape{std::ssize(numbers) / 2, 2}}, Bytes::from(numbers)});
    };
    // The margins are for the axes behind the batch.
    std::vector<std::int32_t> paddings(2 * node.input().shape().size());
    std::ranges::transform(margins, paddings.begin() + 2, saturateIndex);
    const ValueRef padded = builder.add({Op::Pad, {node.input(), pairs("paddings", paddings)}}, "padded");
    const ValueRef none = pairs("no_margins", std::vector<std::int32_t>(margins.size()));
    return builder.replace(node, Draft(node).set(blocks::input, padded).set(blocks::margins, none));
}

Outcome selectWithBroadcasting(NodeRef node, Builder& builder) {
    ValueRef condition = node[choice::condition];
    // A Select lines a vector of conditions up with the first axis, and a SelectV2 with the last.
    if (Shape column = condition.shape(); column.size() == 1) {
        column.resize(std::max<std::size_t>(node.result().shape().size(), 1), 1);
        GS_TRY(turned, withShape(condition, column, "condition", builder));
        condition = turned;
    }
    return builder.replace(node, Draft(Op::SelectV2, {condition, node[choice::whenTrue], node[choice::whenFalse]}));
}

const Rule splitConcat{
    .name = "split-concat",
    .law = "concat(a, b, c, …) = concat(concat(a, b), c, …)",
    .roots = {Op::Concatenation},
    .propose = joinInGroups,
    .example = R"(graph main(a: f32[1,3], b: f32[2,3]) -> (y) {
  y = CONCATENATION(a, b, a, a, b, b, a, b, b, b, a, a)
})",
    .guards = Guards{"it is no plain Concatenation of too many operands"} + scaleGuards,
};

const Rule tileIntoConcat{
    .name = "tile-into-concat",
    .law = "tile(x, n) = concat(x, x, …), along each axis",
    .roots = {Op::Tile},
    .propose = joinCopies,
    .example = R"(graph main(x: f32[2,1,3]) -> (y) {
  multiples = const i32[3] [1, 3, 2]
  y = TILE(x, multiples)
})",
    .guards = Guards{"its multiples are not constants of 1 or more"} + scaleGuards + budgetGuards + reshapeGuards,
};

const Rule plainSlice{
    .name = "plain-slice",
    .law = "any strided slice = a slice with bounds for each axis, and a Reshape",
    .roots = {Op::StridedSlice},
    .propose = sliceEveryAxis,
    .example = R"(graph main(x: f32[5,3]) -> (y) {
  begin = const i32[1] [1]
  length = const i32[1] [2]
  y = STRIDED_SLICE(x, begin, length, begin) offset=true
})",
    .guards = Guards{"its bounds are not constants", "it is as plain as a slice with steps can be, or takes nothing"} +
              fixedShapeGuards,
};

const Rule dropEmptySplits{
    .name = "drop-empty-splits",
    .law = "split(x, [a, b, 0]) = split(x, [a, b])",
    .roots = {Op::SplitV},
    .propose = splitWithoutEmptyParts,
    .example = R"(graph main(x: f32[2,4]) -> (a, b) {
  sizes = const i32[3] [1, 3, -1]
  axis = const i32[] [1]
  a, b, rest = SPLIT_V(x, sizes, axis) num_splits=3
})",
    .guards = Guards{"it has no empty part that nothing reads"} + fixedShapeGuards,
};

const Rule padBeforeBlocks{
    .name = "pad-before-blocks",
    .law = "space_to_batch(x, margins) = space_to_batch(pad(x, margins))",
    .roots = {Op::SpaceToBatchND},
    .propose = padFirst,
    .example = R"(graph main(x: f32[1,3,4,2]) -> (y) {
  block = const i32[2] [2, 2]
  margins = const i32[2,2] [1, 0, 0, 2]
  y = SPACE_TO_BATCH_ND(x, block, margins)
})",
    .guards = {"it has no constant margins to add"},
};

const Rule intoReshape{
    .name = "axes-by-reshape",
    .law = "expand_dims(x) = reshape(x);  squeeze(x) = reshape(x)",
    .roots = {Op::ExpandDims, Op::Squeeze},
    .propose = replaceByReshape,
    .example = R"(graph main(x: i32[3]) -> (y) {
  axis = const i32[] [0]
  y = EXPAND_DIMS(x, axis)
})",
    .guards = reshapeGuards,
};

const Rule selectIntoSelectV2{
    .name = "select-into-select-v2",
    .law = "select(c, a, b) = select_v2(c, a, b), with c along the first axis",
    .roots = {Op::Select},
    .propose = selectWithBroadcasting,
    .example = R"(graph main(c: bool[3], a: f32[3,3], b: f32[3,3]) -> (y) {
  y = SELECT(c, a, b)
})",
};

} // namespace

Rules movementRules() {
    return onlyWhereTheyHelp(
        {splitConcat, tileIntoConcat, plainSlice, dropEmptySplits, padBeforeBlocks, intoReshape, selectIntoSelectV2});
}

} // namespace gs::passes
