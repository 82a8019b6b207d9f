// Transposes compose, and some of them move no data.

#include "core/ops/permutation.h"
#include "passes/common/guards.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

Outcome removeIdentity(NodeRef transpose, Builder& builder) {
    if (!std::ranges::is_sorted(permutationOf(transpose.operation())))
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
    const Permutation both = permuted(permutationOf(earlier.operation()), permutationOf(transpose.operation()));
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
    for (const Dim axis : permutationOf(transpose.operation())) {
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

} // namespace

Rules transposeRules() {
    return {identityTranspose, mergeTransposes, transposeAsReshape};
}

} // namespace gs::passes
