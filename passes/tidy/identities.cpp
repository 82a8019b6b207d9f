// Operators that give back what they were given, and those whose result nothing reads.

#include "core/ir/elements.h"
#include "core/language/rule_file.h"
#include "core/ops/infer/geometry.h"
#include "passes/common/guards.h"
#include "passes/common/upstream.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

bool isFilledWith(ValueRef value, double number) {
    if (!value.isConstant() || !holdsNumbers(value.element()))
        return false;
    for (std::size_t index = 0; std::cmp_less(index, sizeOf(value.shape())); ++index)
        if (toDouble(numberAt(value.element(), *value->data, index)) != number)
            return false;
    return true;
}

Outcome removeNeutral(NodeRef node, Builder& builder) {
    const double neutral = node.is(Op::Add, Op::Sub) ? 0 : 1;
    const bool isRight = isFilledWith(node[binary::rhs], neutral);
    if (!isRight && !(node.has(Trait::Commutative) && isFilledWith(node[binary::lhs], neutral)))
        return unrelated(node, "it has no operand of all {}", neutral == 0 ? "zeros" : "ones");
    const Slot constant = isRight ? binary::rhs : binary::lhs;
    const ValueRef input = node[binary::otherThan(constant)];
    if (input.element() != ElementType::Float32 && !node.result()->quantization.scale.empty())
        return unrelated(node, "it is quantized, where a stored 0 or 1 is another number");
    if (node.activation() != Activation::None)
        return miss(node, "it also applies a {}", toString(node.activation()));
    if (broadcastShape(input.shape(), node[constant].shape()) != input.shape())
        return miss(node, "its constant makes the result larger than the input");
    GS_CHECK(getsNoInfinity(node, input, builder.model()));
    builder.labelRole(node, "changes nothing");
    GS_CHECK(hasTrueShape(node, input, builder));
    return builder.replace(node, input);
}

bool takesEverything(NodeRef slice) {
    const Shape& shape = slice.input().shape();
    const Selection selection = (slice.is(Op::Slice) ? sliceSelection : stridedSliceSelection)(slice.operation());
    // Of a dynamic axis, only a Slice from 0 of size -1 is sure to take all.
    return selection.shape == shape && (slice.is(Op::Slice) || isStatic(shape)) &&
           std::ranges::all_of(selection.strides,
                               [](const Stride& stride) { return stride.begin == 0 && stride.step == 1; });
}

bool givesInputBack(NodeRef node) {
    switch (node.op()) {
    case Op::Pad:
    case Op::PadV2:
    case Op::MirrorPad: return isFilledWith(node[pad::paddings], 0);
    case Op::Tile: return isFilledWith(node[tile::multiples], 1);
    case Op::BroadcastTo: return node.operation().integers(broadcastTo::shape) == node.input().shape();
    case Op::Slice:
    case Op::StridedSlice: return takesEverything(node);
    case Op::Split:
    case Op::SplitV: return node.results().size() == 1;
    case Op::Cast: return node.input().element() == node.result().element();
    default:
        return node->operands.size() == 1 && node.activation() == Activation::None && !node.input().shape().empty();
    }
}

Outcome removeIdle(NodeRef node, Builder& builder) {
    if (!givesInputBack(node))
        return unrelated(node, "it changes its input");
    const ValueRef input = node.input();
    if (node.is(Op::Slice, Op::StridedSlice, Op::BroadcastTo)) {
        GS_CHECK(hasTrueShape(node, input, builder));
    }
    return builder.replace(node, input);
}

Outcome removeUnused(NodeRef node, Builder& builder) {
    const Model& model = builder.model();
    const std::vector<ValueId>& results = model[node.id()].results;
    if (std::ranges::any_of(results, [&](ValueId result) { return model.needs(result) > 0; }))
        return unrelated(node, "its result is used");
    const Overlay view(model);
    if (Effects(view).in(model[node.id()]))
        return unrelated(node, "it does more than compute its results");
    builder.labelRole(node, "left unused");
    return builder.finishWithoutRoot();
}

const Rule neutralOperand{
    .name = "neutral-operand",
    .law = "x + 0 = x;  x * 1 = x",
    .roots = {Op::Add, Op::Sub, Op::Mul, Op::Div},
    .propose = removeNeutral,
    .example = R"(graph main(x: f32[4,2]) -> (y) {
  ones = const f32[2] [1, 1]
  m = MUL(ones, x)
  y = TANH(m)
})",
    .guards = Guards{"it has no operand of all {zeros}", "it is quantized, where a stored 0 or 1 is another number",
                     "it also applies a {RELU}", "its constant makes the result larger than the input"} +
              infinityGuards + trueShapeGuards + redirectGuards,
};

const Rule movesNothing{
    .name = "moves-nothing",
    .law = "pad(x, 0) = tile(x, 1) = x[:] = concat(x) = cast(x, type(x)) = x",
    .roots = {Op::Pad, Op::PadV2, Op::MirrorPad, Op::Tile, Op::BroadcastTo, Op::Slice, Op::StridedSlice, Op::Split,
              Op::SplitV, Op::Cast, Op::Concatenation, Op::AddN},
    .propose = removeIdle,
    .example = R"(graph main(x: f32[4,2]) -> (y) {
  none = const i32[2,2] [0, 0, 0, 0]
  p = PAD(x, none)
  y = TANH(p)
})",
    .guards = Guards{"it changes its input"} + trueShapeGuards + redirectGuards,
};

/// A function, since parsing it needs the operator table.
Rule doubleNegation() {
    return language::builtIn(R"(rule double-negation "-(-x) = x" {
  match {
    minus = NEG(x)
    y = NEG(minus)
  }
  replace { y = x }
})",
                             R"(graph main(x: f32[4]) -> (y) {
  a = NEG(x)
  b = NEG(a)
  y = TANH(b)
})");
}

const Rule unusedResult{
    .name = "unused-result",
    .law = "what nothing reads need not be computed",
    .roots = {},
    .propose = removeUnused,
    .example = R"(graph main(x: f32[4]) -> (y) {
  unread = EXP(x)
  y = TANH(x)
})",
    .guards =
        {
            "its result is used",
            "it does more than compute its results",
        },
    .goesFirstInCleanup = true,
};

} // namespace

Rules identityRules() {
    return {unusedResult, neutralOperand, movesNothing, doubleNegation()};
}

} // namespace gs::passes
