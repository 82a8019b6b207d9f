// Reshape, Squeeze and ExpandDims leave the data as it is, so only the last shape of a chain matters.

#include "passes/common/dimensions.h"
#include "passes/common/guards.h"
#include "passes/rules.h"
#include "passes/tidy/parts.h"

#include <algorithm>

namespace gs::passes {
namespace {

bool hasConstantTarget(NodeRef node) {
    return !node[reshape::shape] || node[reshape::shape].isConstant();
}

/// The result's shape, as far as both the operands and the file tell it.
OrMiss<Shape> targetOf(NodeRef node, Builder& builder) {
    if (!hasConstantTarget(node))
        return unrelated(node, "its shape is computed while the model runs");
    GS_CHECK(hasTrueShape(node, node[reshape::input], builder));
    const Types inferred = info(node.op()).infer(node.operation());
    return *inferred[0].shape;
}

/// Reshape(x, Shape(x)), however the shape is taken apart and put together.
bool asksForOwnShape(NodeRef node, Builder& builder) {
    const ValueRef input = node[reshape::input];
    const auto target = node.is(Op::Reshape) && node[reshape::shape].element() == ElementType::Int32 &&
                                node[reshape::shape].shape().size() == 1
                            ? traceDimensions(node[reshape::shape], builder)
                            : std::nullopt;
    if (!target || target->size() != input.shape().size())
        return false;
    for (std::size_t axis = 0; const Dimension& dimension : *target) {
        const bool isOwn = dimension.of == input.id() && dimension.axis == axis;
        if (!isOwn && (dimension.known != input.shape()[axis] || dimension.known == dynamicDim))
            return false;
        ++axis;
    }
    return true;
}

Outcome removeSameShape(NodeRef node, Builder& builder) {
    const ValueRef input = node[reshape::input];
    if (!input->type.shape || (node.result()->type.shape && !compatible(input->type, node.result()->type)))
        return unrelated(node, "it changes the shape");
    if (hasConstantTarget(node) || !asksForOwnShape(node, builder)) {
        GS_TRY(target, targetOf(node, builder));
        if (!compatible(input->type, {input.element(), target}))
            return unrelated(node, "it changes the shape");
        if (!sameShapeGivenSize(input.shape(), target))
            return miss(node, "{} and {} are not sure to be the same shape", toString(input.shape()), toString(target));
    }
    builder.labelRole(node, "changes nothing");
    return builder.replace(node, input);
}

Outcome mergeChainOfReshapes(NodeRef node, Builder& builder) {
    const NodeRef earlier = node[reshape::input].producer();
    if (!onlyReshapes(earlier))
        return unrelated(node, "its input does not come from another reshape");
    builder.labelRole(earlier, "first reshape");
    builder.labelRole(node, "last reshape");
    const ValueRef source = earlier[reshape::input];
    GS_CHECK(sameScale(earlier, source, earlier.result()));
    GS_CHECK(sameScale(node, earlier.result(), node.result()));
    GS_TRY(target, targetOf(node, builder));
    if (!hasConstantTarget(earlier)) {
        if (!node.is(Op::Reshape))
            return miss(earlier, "its shape is computed while the model runs");
        traceDimensions(earlier[reshape::shape], builder);
    }
    if (source->type.shape && sameShapeGivenSize(source.shape(), target) && hasTrueShape(earlier, source, builder) &&
        builder.redirect(node.result(), source))
        return builder.finishWithoutRoot();
    if (!earlier.result().hasOneUse())
        return unrelated(earlier, "its result is also used elsewhere, so merging would save nothing");
    if (node.is(Op::Reshape))
        return builder.replace(node, Draft(node).set(reshape::input, source));
    GS_TRY(merged, reshapeTo(builder, source, target));
    return builder.replace(node, merged);
}

Outcome fixTarget(NodeRef node, Builder& builder) {
    const ValueRef shape = node[reshape::shape];
    if (hasConstantTarget(node) || shape.element() != ElementType::Int32 || shape.shape().size() != 1)
        return unrelated(node, "its shape is not computed");
    const auto dimensions = traceDimensions(shape, builder);
    if (!dimensions || !shape.producer().is(Op::Pack, Op::Concatenation, Op::Shape))
        return unrelated(node, "its shape is not put together from parts");
    Shape target;
    for (const Dimension& dimension : *dimensions)
        target.push_back(dimension.known.value_or(dynamicDim));
    if (!sameShapeGivenSize(target, target))
        return unrelated(node, "more than one of its dimensions is known only when the model runs");
    GS_TRY(fixed, reshapeTo(builder, node[reshape::input], target));
    return builder.replace(node, fixed);
}

Outcome letDenseFlatten(NodeRef node, Builder& builder) {
    const std::vector<NodeRef> users = node.result().users();
    if (users.empty() || !users[0].is(Op::FullyConnected) || users[0][conv2d::input] != node.result())
        return unrelated(node, "its result is not the input of a FullyConnected");
    const NodeRef dense = users[0];
    const ValueRef input = node[reshape::input];
    // Interpreters take any shape with enough elements, but accelerators want whole rows.
    if (dense[attr::keepNumDims] || !input->type.shape || input.shape().size() < 2 || input.shape().size() > 4 ||
        input.shape().back() != dense[conv2d::filter].shape().back())
        return unrelated(dense, "it needs rows of another length than the input of the {} has", node.title());
    GS_CHECK(targetOf(node, builder));
    GS_CHECK(usedOnce(node));
    GS_CHECK(sameScale(node, input, node.result()));
    builder.labelRole(node, "flattens");
    builder.labelRole(dense, "flattens anyway");
    return builder.replace(dense, Draft(dense).set(conv2d::input, input));
}

Outcome keepReducedAxes(NodeRef node, Builder& builder) {
    const NodeRef reduction = node[reshape::input].producer();
    if (!reduction.is(Op::Mean, Op::Sum, Op::ReduceMax, Op::ReduceMin) || reduction[attr::keepDims] ||
        !reduction[reduce::axes].isConstant() || !reduction.input()->type.shape || reduction.input().shape().empty())
        return unrelated(node, "its input does not come from a reduction that drops known axes");
    Shape kept = reduction.input().shape();
    for (const Dim axis : reduction.operation().integers(reduce::axes))
        kept[axisIn(axis, kept.size())] = 1;
    GS_TRY(target, targetOf(node, builder));
    if (!sameShapeGivenSize(kept, target))
        return unrelated(node, "it does more than put the reduced axes back");
    GS_CHECK(isFloat32(reduction));
    GS_CHECK(usedOnce(reduction));
    builder.labelRole(reduction, "drops axes");
    builder.labelRole(node, "puts them back");
    return builder.replace(node, Draft(reduction).set(attr::keepDims, true));
}

} // namespace

OrMiss<Draft> packOfRows(NodeRef concat, const std::vector<ValueRef>& parts, Builder& builder) {
    const auto isReshaped = [](ValueRef part) { return onlyReshapes(part.producer()) && part.hasStaticShape(); };
    if (parts.size() < 2 || !std::ranges::all_of(parts, isReshaped) || concat.activation() != Activation::None)
        return unrelated(concat, "its parts do not all come from reshapes");
    const std::size_t axis = axisIn(concat[attr::axis], parts[0].shape().size());
    Shape row = parts[0].shape();
    row.erase(row.begin() + static_cast<std::ptrdiff_t>(axis));
    std::vector<ValueRef> rows;
    for (const ValueRef part : parts) {
        rows.push_back(part.producer()[reshape::input]);
        if (part.shape()[axis] != 1 || rows.back()->type.shape != row || !hasConstantTarget(part.producer()))
            return unrelated(concat, "its parts are more than rows with a new axis");
        GS_CHECK(sameScale(concat, rows.back(), concat.result()));
        GS_CHECK(sameScale(concat, part, concat.result()));
        GS_CHECK(hasTrueShape(concat, rows.back(), builder));
    }
    GS_CHECK(isOutermostConcat(concat, builder));
    if (!isPackable(concat.result().element()))
        return miss(concat, "not every runtime can pack {}", info(concat.result().element()).name);
    return Draft(Op::Pack, rows).set(attr::valuesCount, std::ssize(rows)).set(attr::axis, static_cast<Dim>(axis));
}

namespace {

Outcome packInstead(NodeRef concat, Builder& builder) {
    GS_TRY(pack, packOfRows(concat, concat.operands(), builder));
    return builder.replace(concat, pack);
}

const Rule sameShape{
    .name = "same-shape",
    .law = "reshape(x, shape(x)) = x",
    .roots = {Op::Reshape, Op::Squeeze},
    .propose = removeSameShape,
    .example = R"(graph main(x: f32[?,3]) -> (y) {
  shape = const i32[2] [-1, 3]
  t = TANH(x)
  y = RESHAPE(t, shape)
})",
    .guards = Guards{"it changes the shape", "its shape is computed while the model runs",
                     "{[?,3]} and {[2,?]} are not sure to be the same shape"} +
              trueShapeGuards + redirectGuards,
};

const Rule mergeReshapes{
    .name = "merge-reshapes",
    .law = "reshape(reshape(x, a), b) = reshape(x, b)",
    .roots = {Op::Reshape, Op::Squeeze, Op::ExpandDims},
    .propose = mergeChainOfReshapes,
    .example = R"(graph main(x: f32[2,6]) -> (y) {
  shape = const i32[3] [3, 1, 4]
  r = RESHAPE(x, shape)
  y = SQUEEZE(r)
})",
    .guards = Guards{"its input does not come from another reshape", "its shape is computed while the model runs",
                     "its result is also used elsewhere, so merging would save nothing"} +
              scaleGuards + trueShapeGuards + reshapeGuards,
};

const Rule constantTarget{
    .name = "constant-target",
    .law = "reshape(x, [n, a, b]) = reshape(x, [-1, a, b])",
    .roots = {Op::Reshape},
    .propose = fixTarget,
    .example = R"(graph main(x: f32[?,2,3]) -> (y) {
  zero = const i32[] [0]
  six = const i32[] [6]
  dims = SHAPE(x)
  batch = GATHER(dims, zero)
  shape = PACK(batch, six) values_count=2
  y: f32[?,6] = RESHAPE(x, shape)
})",
    .guards = Guards{"its shape is not computed", "its shape is not put together from parts",
                     "more than one of its dimensions is known only when the model runs"} +
              reshapeGuards,
};

const Rule reshapeIntoDense{
    .name = "reshape-into-dense",
    .law = "dense(flatten(x), W, b) = dense(x, W, b)",
    .roots = {Op::Reshape, Op::Squeeze},
    .propose = letDenseFlatten,
    .example = R"(graph main(x: f32[2,1,1,3]) -> (y) {
  w = const f32[4,3] random(1)
  flat = SQUEEZE(x) squeeze_dims=[1, 2]
  y = FULLY_CONNECTED(flat, w)
})",
    .guards = Guards{"its result is not the input of a FullyConnected",
                     "it needs rows of another length than the input of the {Reshape} has"} +
              trueShapeGuards + usedOnceGuards + scaleGuards,
};

const Rule reshapeIntoReduction{
    .name = "reshape-into-reduction",
    .law = "expand(mean(x, axes), axes) = mean(x, axes) with keep_dims",
    .roots = {Op::Reshape, Op::ExpandDims},
    .propose = keepReducedAxes,
    .example = R"(graph main(x: f32[1,4,4,3]) -> (y) {
  axes = const i32[2] [1, 2]
  pooled = MEAN(x, axes)
  y = RESHAPE(pooled) new_shape=[1, 1, 1, 3]
})",
    .guards = Guards{"its input does not come from a reduction that drops known axes",
                     "it does more than put the reduced axes back"} +
              trueShapeGuards + float32Guards + usedOnceGuards,
};

const Rule concatIntoPack{
    .name = "concat-into-pack",
    .law = "concat(expand(a), expand(b), …) = pack(a, b, …)",
    .roots = {Op::Concatenation},
    .propose = packInstead,
    .example = R"(graph main(a: f32[3], b: f32[3]) -> (y) {
  axis = const i32[] [0]
  p = EXPAND_DIMS(a, axis)
  q = EXPAND_DIMS(b, axis)
  y = CONCATENATION(p, q)
})",
    .guards = Guards{"its parts do not all come from reshapes", "its parts are more than rows with a new axis",
                     "not every runtime can pack {bool}"} +
              scaleGuards + trueShapeGuards,
};

} // namespace

Rules reshapeRules() {
    return {sameShape, mergeReshapes, constantTarget, reshapeIntoDense, reshapeIntoReduction, concatIntoPack};
}

} // namespace gs::passes
