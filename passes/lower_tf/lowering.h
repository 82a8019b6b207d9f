#pragma once

#include "core/rewrite/builder.h"

/// From TensorFlow's operators to TFLite's.
namespace gs::passes::lowering {

// guards.cpp
/// That TFLite's kernels take its element, its ranks and its layout.
OrMiss<void> fitsTfLite(NodeRef node, std::initializer_list<ElementType> elements = {ElementType::Float32});
/// Sizes, axes and their like as int32, and as a constant where they follow from static shapes.
ValueRef asIndices(ValueRef value, Builder& builder);
/// What is known of a shape that is given as a tensor.
std::optional<Shape> tracedShape(ValueRef target, Builder& builder);
/// Puts the draft in the node's place. A GraphDef declares no types, so the results get the shapes that are known now.
Outcome finishAs(NodeRef node, const Draft& draft, Builder& builder, const std::optional<Shape>& traced = {});

// twins.cpp
Outcome floatTwin(NodeRef node, Builder& builder);
/// Also for int32 and int64.
Outcome numberTwin(NodeRef node, Builder& builder);
/// Also for bytes and bools.
Outcome anyTwin(NodeRef node, Builder& builder);
Outcome integerTwin(NodeRef node, Builder& builder);
Outcome boolTwin(NodeRef node, Builder& builder);
Outcome alias(NodeRef node, Builder& builder);
Outcome explainOther(NodeRef node, Builder& builder);

// formulas.cpp
Outcome selu(NodeRef node, Builder& builder);
Outcome softplus(NodeRef node, Builder& builder);
Outcome softsign(NodeRef node, Builder& builder);
Outcome reciprocal(NodeRef node, Builder& builder);
Outcome divNoNan(NodeRef node, Builder& builder);
Outcome onesLike(NodeRef node, Builder& builder);

// einsum.cpp
Outcome einsum(NodeRef node, Builder& builder);

// slices.cpp
Outcome stridedSlice(NodeRef node, Builder& builder);

// layers.cpp
/// A Pad's operand, for the margins above, below, left and right.
ValueRef imageMargins(const Ints& margins, Builder& builder);
Outcome absorbPadding(NodeRef node, Builder& builder);
Outcome convolution(NodeRef node, Builder& builder);
Outcome transposeConv(NodeRef node, Builder& builder);
Outcome pool(NodeRef node, Builder& builder);
Outcome matMul(NodeRef node, Builder& builder);
Outcome batchNorm(NodeRef node, Builder& builder);

} // namespace gs::passes::lowering
