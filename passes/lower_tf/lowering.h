#pragma once

#include "core/rewrite/builder.h"

/// From TensorFlow's operators to TFLite's.
namespace gs::passes::lowering {

// guards.cpp
/// That TFLite's kernels take its element, its ranks and its layout.
OrMiss<void> fitsTfLite(NodeRef node, std::initializer_list<ElementType> elements = {ElementType::Float32});
/// Sizes, axes and their like as int32, and as a constant where they follow from static shapes.
ValueRef asIndices(ValueRef value, Builder& patch);
/// What is known of a shape that is given as a tensor.
std::optional<Shape> tracedShape(ValueRef target, Builder& patch);
/// Puts the draft in the node's place. A GraphDef declares no types, so the results get the shapes that are known now.
Outcome finishAs(NodeRef node, const Draft& draft, Builder& patch, const std::optional<Shape>& traced = {});

// twins.cpp
Outcome floatTwin(NodeRef node, Builder& patch);
/// Also for int32 and int64.
Outcome numberTwin(NodeRef node, Builder& patch);
/// Also for bytes and bools.
Outcome anyTwin(NodeRef node, Builder& patch);
Outcome integerTwin(NodeRef node, Builder& patch);
Outcome boolTwin(NodeRef node, Builder& patch);
Outcome alias(NodeRef node, Builder& patch);
Outcome explainOther(NodeRef node, Builder& patch);

// formulas.cpp
Outcome selu(NodeRef node, Builder& patch);
Outcome softplus(NodeRef node, Builder& patch);
Outcome softsign(NodeRef node, Builder& patch);
Outcome reciprocal(NodeRef node, Builder& patch);
Outcome divNoNan(NodeRef node, Builder& patch);
Outcome onesLike(NodeRef node, Builder& patch);

// einsum.cpp
Outcome einsum(NodeRef node, Builder& patch);

// slices.cpp
Outcome stridedSlice(NodeRef node, Builder& patch);

// layers.cpp
/// A Pad's operand, for the margins above, below, left and right.
ValueRef imageMargins(const Ints& margins, Builder& patch);
Outcome absorbPadding(NodeRef node, Builder& patch);
Outcome convolution(NodeRef node, Builder& patch);
Outcome transposeConv(NodeRef node, Builder& patch);
Outcome pool(NodeRef node, Builder& patch);
Outcome matMul(NodeRef node, Builder& patch);
Outcome batchNorm(NodeRef node, Builder& patch);

} // namespace gs::passes::lowering
