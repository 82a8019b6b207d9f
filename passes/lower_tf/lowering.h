#pragma once

#include "core/rewrite/builder.h"
#include "passes/common/dimensions.h"

/// These functions turn TensorFlow's operators into TFLite's.
namespace gs::passes::lowering {

// These are defined in guards.cpp.
/// An operator is lowered for these element types, or for any if there are none.
using Elements = std::vector<ElementType>;

/// This checks that TFLite's kernels take the node's element type, its ranks and its layout.
OrMiss<void> fitsTfLite(NodeRef node, const Elements& elements);
/// These are the reasons that `fitsTfLite` and `finishAs` can give for this operator.
Guards fitGuardsOf(Op op, const Elements& elements);
/// The result is what is known of a shape that is given as a tensor.
std::optional<Shape> tracedShape(ValueRef target, Builder& builder);
/// This puts the draft in the node's place. A GraphDef declares no types, so the results get the shapes that are known
/// now.
Outcome finishAs(NodeRef node, const Draft& draft, Builder& builder, const std::optional<Shape>& traced = {});

// These are defined in twins.cpp.
Outcome becomeTwin(NodeRef node, Builder& builder);
Outcome alias(NodeRef node, Builder& builder);
Outcome explainOther(NodeRef node, Builder& builder);

// These are defined in formulas.cpp.
Outcome selu(NodeRef node, Builder& builder);
Outcome softplus(NodeRef node, Builder& builder);
Outcome softsign(NodeRef node, Builder& builder);
Outcome reciprocal(NodeRef node, Builder& builder);
Outcome divNoNan(NodeRef node, Builder& builder);
Outcome onesLike(NodeRef node, Builder& builder);
Outcome einsum(NodeRef node, Builder& builder);

// These are defined in slices.cpp.
Outcome stridedSlice(NodeRef node, Builder& builder);
/// TFLite Micro has no ExpandDims for indices, so those get a Reshape where one will do.
Draft withNewAxis(ValueRef input, Dim axis, Builder& builder);

// These are defined in layers.cpp.
Outcome convolution(NodeRef node, Builder& builder);
Outcome transposeConv(NodeRef node, Builder& builder);
Outcome pool(NodeRef node, Builder& builder);
Outcome matMul(NodeRef node, Builder& builder);
Outcome batchNorm(NodeRef node, Builder& builder);

} // namespace gs::passes::lowering
