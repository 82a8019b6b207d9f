// Two clamps in a row are one clamp, and many operators can clamp their own result.

#include "passes/common/clamps.h"
#include "passes/common/guards.h"
#include "passes/common/upstream.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

const std::vector clampOps{Op::Relu, Op::Relu6, Op::ReluN1To1, Op::Minimum, Op::Maximum};

/// An activation may take the place of the clamp.
OrMiss<void> isLikeActivation(NodeRef clamp, ValueRef input, const Builder& builder) {
    return clamp.is(Op::Minimum, Op::Maximum) ? getsNoNaN(clamp, input, builder.model()) : OrMiss<void>();
}

Outcome fuseIntoProducer(NodeRef node, Builder& builder) {
    GS_TRY(clamping, asClamping(node));
    const NodeRef source = clamping.input.producer();
    if (!source.has(Trait::FusesActivation))
        return unrelated(node, "its input does not come from an operator with a fused activation");
    const auto fused = Clamp::of(source.activation());
    const auto both = fused ? fused->then(clamping.clamp).activation() : std::nullopt;
    if (!both)
        return unrelated(node, "no fused activation clamps to that range");
    GS_CHECK(isFloat32(source));
    GS_CHECK(usedOnce(source));
    GS_CHECK(isLikeActivation(node, clamping.input, builder));
    builder.labelRole(source, "producer");
    builder.labelRole(node, "activation");
    return builder.replace(node, Draft(source).set(attr::activation, *both));
}

/// A Conv1D is a Conv2D between two reshapes, and its activation comes after the second.
Outcome fuseBeforeReshape(NodeRef node, Builder& builder) {
    GS_TRY(clamping, asClamping(node));
    const NodeRef reshape = clamping.input.producer();
    const NodeRef source = onlyReshapes(reshape) ? reshape.input().producer() : NodeRef();
    const auto fused = source.has(Trait::FusesActivation) ? Clamp::of(source.activation()) : std::nullopt;
    const auto both = fused ? fused->then(clamping.clamp).activation() : std::nullopt;
    if (!both)
        return unrelated(node, "it does not follow a reshape of an operator that could do its clamping");
    GS_CHECK(isFloat32(source));
    GS_CHECK(usedOnce(source));
    GS_CHECK(usedOnce(reshape));
    GS_CHECK(isLikeActivation(node, source.result(), builder));
    builder.labelRole(source, "producer");
    builder.labelRole(node, "activation");
    const ValueRef clamped = builder.addLike(source.result(), Draft(source).set(attr::activation, *both));
    return builder.replace(node, Draft(reshape).set(reshape::input, clamped));
}

Outcome mergeTwoClamps(NodeRef node, Builder& builder) {
    GS_TRY(later, asClamping(node));
    const NodeRef source = later.input.producer();
    if (!source || std::ranges::count(clampOps, source.op()) == 0)
        return unrelated(node, "its input does not come from another clamp");
    GS_TRY(earlier, asClamping(source));
    const auto both = earlier.clamp.then(later.clamp).activation();
    if (!both)
        return unrelated(node, "no activation clamps to that range");
    GS_CHECK(isFloat32(source));
    GS_CHECK(usedOnce(source));
    GS_CHECK(isLikeActivation(source, earlier.input, builder));
    GS_CHECK(isLikeActivation(node, later.input, builder));
    builder.labelRole(source, "first clamp");
    builder.labelRole(node, "second clamp");
    // This activation has no operator of its own that a later step could fuse.
    if (const NodeRef producer = earlier.input.producer();
        both == Activation::ReluN1To1 && producer.has(Trait::FusesActivation) &&
        producer.activation() == Activation::None && usedOnce(producer))
        return builder.replace(node, Draft(producer).set(attr::activation, *both));
    return builder.replace(node, activationOf(*both, earlier.input, builder));
}

std::optional<Clamp> rangeOfResult(NodeRef node) {
    if (node.has(Trait::FusesActivation))
        return Clamp::of(node.activation());
    const auto clamping =
        node && std::ranges::count(clampOps, node.op()) > 0 ? asClamping(node) : unrelated(node, "it does not clamp");
    return clamping ? std::optional(clamping->clamp) : std::nullopt;
}

Outcome removeIdleClamp(NodeRef node, Builder& builder) {
    GS_TRY(clamping, asClamping(node));
    const auto range = rangeOfResult(clamping.input.producer());
    if (!range || range->then(clamping.clamp) != *range)
        return unrelated(node, "its input may lie outside its range");
    GS_CHECK(isFloat32(node));
    GS_CHECK(isLikeActivation(node, clamping.input, builder));
    builder.labelRole(clamping.input.producer(), "clamps already");
    builder.labelRole(node, "changes nothing");
    return builder.replace(node, clamping.input);
}

const Rule fuseActivation{
    .name = "fuse-activation",
    .law = "relu(f(x)) = f(x) with a fused relu",
    .roots = clampOps,
    .propose = fuseIntoProducer,
    .example = R"(graph main(a: f32[8], b: f32[8]) -> (y) {
  six = const f32[] [6]
  sum = ADD(a, b) fused_activation_function=RELU
  y = MINIMUM(sum, six)
})",
    .guards = Guards{"it does not clamp to one constant f32",
                     "its input does not come from an operator with a fused activation",
                     "no fused activation clamps to that range"} +
              float32Guards + usedOnceGuards + nanGuards,
};

const Rule fuseAcrossReshape{
    .name = "fuse-across-reshape",
    .law = "relu(reshape(f(x))) = reshape(f(x) with a fused relu)",
    .roots = clampOps,
    .propose = fuseBeforeReshape,
    .example = R"(graph main(a: f32[1,8], b: f32[1,8]) -> (y) {
  sum = ADD(a, b)
  flat = SQUEEZE(sum)
  y = RELU6(flat)
})",
    .guards = Guards{"it does not follow a reshape of an operator that could do its clamping"} + float32Guards +
              usedOnceGuards + nanGuards,
};

const Rule mergeClamps{
    .name = "merge-clamps",
    .law = "min(max(x, 0), 6) = relu6(x)",
    .roots = clampOps,
    .propose = mergeTwoClamps,
    .example = R"(graph main(x: f32[8]) -> (y) {
  six = const f32[] [6]
  capped = MINIMUM(x, six)
  y = RELU(capped)
})",
    .guards = Guards{"its input does not come from another clamp", "no activation clamps to that range"} +
              float32Guards + usedOnceGuards + nanGuards,
};

const Rule redundantClamp{
    .name = "redundant-clamp",
    .law = "max(relu(x), 0) = relu(x)",
    .roots = clampOps,
    .propose = removeIdleClamp,
    .example = R"(graph main(x: f32[8]) -> (y) {
  zero = const f32[] [0]
  r = RELU6(x)
  m = MAXIMUM(r, zero)
  y = TANH(m)
})",
    .guards = Guards{"its input may lie outside its range"} + float32Guards + nanGuards + redirectGuards,
};

} // namespace

Rules fusionRules() {
    return {fuseActivation, fuseAcrossReshape, mergeClamps};
}

Rules idleClampRules() {
    return {redundantClamp};
}

} // namespace gs::passes
