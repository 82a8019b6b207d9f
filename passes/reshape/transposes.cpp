// Transposes compose, and operators that work element by element do not mind them.

#include "core/interpreter/kernels/loops.h"
#include "passes/common/guards.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

using Permutation = Ints;

Permutation permutationOf(NodeRef transpose) {
    Permutation axes = transpose.operation().integers(transpose::permutation, transpose.input().shape().size());
    for (Dim& axis : axes)
        axis = static_cast<Dim>(axisIn(axis, axes.size()));
    return axes;
}

/// `first`, then `second`.
Permutation composePermutations(const Permutation& first, const Permutation& second) {
    if (first.size() != second.size())
        fail("the ranks of its transposes differ");
    Permutation axes;
    for (const Dim axis : second)
        axes.push_back(first[axis]);
    return axes;
}

Outcome removeIdentity(NodeRef transpose, Builder& builder) {
    if (!std::ranges::is_sorted(permutationOf(transpose)))
        return unrelated(transpose, "it moves axes");
    return builder.replace(transpose, transpose.input());
}

Outcome mergeChainOfTransposes(NodeRef transpose, Builder& builder) {
    const NodeRef earlier = transpose.input().producer();
    if (!earlier.is(Op::Transpose))
        return unrelated(transpose, "its input does not come from another Transpose");
    GS_CHECK(sameScale(earlier, earlier.input(), earlier.result()));
    GS_CHECK(sameScale(transpose, earlier.result(), transpose.result()));
    builder.labelRole(earlier, "first transpose");
    builder.labelRole(transpose, "second transpose");
    const Permutation both = composePermutations(permutationOf(earlier), permutationOf(transpose));
    if (std::ranges::is_sorted(both) && builder.redirect(transpose.result(), earlier.input()))
        return builder.finishWithoutRoot();
    if (!earlier.result().hasOneUse())
        return unrelated(earlier, "its result is also used elsewhere, so merging would save nothing");
    return builder.replace(
        transpose,
        Draft(transpose).set(transpose::input, earlier.input()).set(transpose::permutation, builder.integers(both)));
}

Outcome reshapeInstead(NodeRef transpose, Builder& builder) {
    const ValueRef input = transpose.input();
    Permutation moved;
    Shape target;
    for (const Dim axis : permutationOf(transpose)) {
        target.push_back(input.shape()[axis]);
        if (target.back() != 1)
            moved.push_back(axis);
    }
    if (!std::ranges::is_sorted(moved))
        return unrelated(transpose, "it moves data");
    GS_CHECK(sameScale(transpose, input, transpose.result()));
    GS_CHECK(hasTrueShape(transpose, input, builder));
    GS_TRY(reshape, reshapeTo(builder, input, target));
    return builder.replace(transpose, reshape);
}

/// Moves a transpose up through a tree of elementwise operators, until it meets its inverse or a constant.
class Hoist {
public:
    Hoist(Builder& builder, Permutation axes) : _builder(builder), _axes(std::move(axes)) {}

    OrMiss<Draft> through(NodeRef node) {
        if (--_nodesLeft < 0 || node.result().element() != ElementType::Float32 ||
            node.result().shape().size() != _axes.size())
            return unrelated(node, "it is too far from a Transpose, or not f32 of the same rank");
        if (!node.result().hasOneUse())
            return unrelated(node, "its result is also used elsewhere");
        _builder.labelRole(node, "elementwise");
        Draft moved(node);
        for (const Slot slot : node.operation().slots()) {
            GS_TRY(replacement, transposeOperand(node, node[slot]));
            moved.set(slot, replacement);
        }
        return moved;
    }

    bool metInverse() const { return _metInverse; }

private:
    OrMiss<ValueRef> transposeOperand(NodeRef reader, ValueRef value) {
        const NodeRef source = value.producer();
        if (source.is(Op::Transpose) && source.input().shape().size() == _axes.size() &&
            std::ranges::is_sorted(composePermutations(permutationOf(source), _axes))) {
            _metInverse = true;
            _builder.labelRole(source, "inverse");
            return source.input();
        }
        if (value.isConstant())
            return sizeOf(value.shape()) == 1 ? value : transposeConstant(value);
        if (!source.has(Trait::Elementwise))
            return unrelated(reader, "one of its operands does not come from the inverse Transpose");
        GS_TRY(moved, through(source));
        return _builder.addLike(value, moved);
    }

    ValueRef transposeConstant(ValueRef constant) {
        Shape padded = constant.shape();
        padded.insert(padded.begin(), _axes.size() - std::min(padded.size(), _axes.size()), 1);
        const Shape shape = composePermutations(padded, _axes);
        const Tensor source = tensorOf(*constant);
        Floats elements;
        kernels::walk<1>(shape, {composePermutations(kernels::stridesOf(padded), _axes)},
                         [&](const auto& at) { elements.push_back(source.as<float>()[at[0]]); });
        return _builder.floats(constant->name + "/transposed", shape, std::move(elements));
    }

    Builder& _builder;
    Permutation _axes;
    int _nodesLeft = 16;
    bool _metInverse = false;
};

Outcome cancelAroundElementwise(NodeRef transpose, Builder& builder) {
    const NodeRef source = transpose.input().producer();
    if (!source.has(Trait::Elementwise))
        return unrelated(transpose, "its input does not come from an elementwise operator");
    Hoist hoist(builder, permutationOf(transpose));
    GS_TRY(moved, hoist.through(source));
    if (!hoist.metInverse())
        return unrelated(transpose, "there is no inverse Transpose before it");
    return builder.replace(transpose, moved);
}

const Rule identityTranspose{
    .name = "identity-transpose",
    .law = "transpose(x, [0, 1, …]) = x",
    .roots = {Op::Transpose},
    .propose = removeIdentity,
    .example = R"(graph main(x: f32[2,3]) -> (y) {
  axes = const i32[2] [0, 1]
  t = TRANSPOSE(x, axes)
  y = TANH(t)
})",
    .guards = Guards{"it moves axes"} + redirectGuards,
};

const Rule mergeTransposes{
    .name = "merge-transposes",
    .law = "transpose(transpose(x, p), q) = transpose(x, p[q])",
    .roots = {Op::Transpose},
    .propose = mergeChainOfTransposes,
    .example = R"(graph main(x: f32[2,3,4]) -> (y) {
  p = const i32[3] [1, 2, 0]
  q = const i32[3] [0, 2, 1]
  t = TRANSPOSE(x, p)
  y = TRANSPOSE(t, q)
})",
    .guards = Guards{"its input does not come from another Transpose",
                     "its result is also used elsewhere, so merging would save nothing"} +
              scaleGuards,
};

const Rule transposeAsReshape{
    .name = "transpose-as-reshape",
    .law = "transpose(x, p) = reshape(x), if p moves only axes of size 1",
    .roots = {Op::Transpose},
    .propose = reshapeInstead,
    .example = R"(graph main(x: f32[1,5,3]) -> (y) {
  p = const i32[3] [1, 0, 2]
  y = TRANSPOSE(x, p)
})",
    .guards = Guards{"it moves data"} + scaleGuards + trueShapeGuards + reshapeGuards,
};

const Rule transposesAroundElementwise{
    .name = "transposes-around-elementwise",
    .law = "transpose(f(transpose(x, p), c), p⁻¹) = f(x, transpose(c, p⁻¹))",
    .roots = {Op::Transpose},
    .propose = cancelAroundElementwise,
    .example = R"(graph main(x: f32[2,3,4]) -> (y) {
  p = const i32[3] [1, 2, 0]
  q = const i32[3] [2, 0, 1]
  c = const f32[2] [2, -1]
  t = TRANSPOSE(x, p)
  m = MUL(t, c)
  r = RELU(m)
  y = TRANSPOSE(r, q)
})",
    .guards =
        {
            "its input does not come from an elementwise operator",
            "it is too far from a Transpose, or not f32 of the same rank",
            "its result is also used elsewhere",
            "one of its operands does not come from the inverse Transpose",
            "there is no inverse Transpose before it",
        },
};

} // namespace

Rules transposeRules() {
    return {identityTranspose, mergeTransposes, transposeAsReshape, transposesAroundElementwise};
}

} // namespace gs::passes
