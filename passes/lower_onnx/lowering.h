#pragma once

#include "passes/lower_onnx/emitter.h"

/// Each of these functions gives the results of one of ONNX's operators, in TFLite's.
namespace gs::passes::onnx {

/// A node inside a graph that one of ONNX's operators runs is lowered once that operator is.
OrMiss<void> isInLoweredGraph(NodeRef node, const Model& model);
inline const Guard graphGuard = "it waits for the {onnx.Loop} that runs its graph";

using Lowering = std::function<Values(Emitter&)>;
/// This puts the lowering's results in the node's place. The elements are those that it takes, or none for any.
Outcome lowerBy(const Lowering& lowering, std::span<const ElementType> elements, NodeRef node, Builder& builder);

/// `lowerBy` and the Emitter give these reasons for any operator.
inline const Guards commonGuards{graphGuard,
                                 "the type of its result is unknown until it is lowered",
                                 "the rank of its input is unknown",
                                 "it works on {f16}, and is lowered only for {f32}",
                                 fixedGuard,
                                 rankGuard};

// These are defined in formulas.cpp.
ValueRef becomeTwin(Emitter& emit);
ValueRef foldOperands(Emitter& emit);
ValueRef power(Emitter& emit);
ValueRef remainder(Emitter& emit);
ValueRef clip(Emitter& emit);
ValueRef curve(Emitter& emit);
ValueRef errorFunction(Emitter& emit);
ValueRef test(Emitter& emit);
ValueRef convert(Emitter& emit);

// These are defined in images.cpp.
ValueRef convolution(Emitter& emit);
ValueRef transposedConvolution(Emitter& emit);
ValueRef pooling(Emitter& emit);
ValueRef localResponse(Emitter& emit);
ValueRef blockRegrouping(Emitter& emit);
ValueRef shortTimeSpectrum(Emitter& emit);
/// TFLite's images have four axes, of which the last has the channels. A sequence becomes an image of one row.
ValueRef toChannelsLast(Emitter& emit, ValueRef image);
ValueRef toChannelsFirst(Emitter& emit, ValueRef image, std::size_t rank);

// These are defined in resizes.cpp.
ValueRef resizing(Emitter& emit);
ValueRef gridSampling(Emitter& emit);

// These are defined in products.cpp.
ValueRef denseLayer(Emitter& emit);
ValueRef matrixProduct(Emitter& emit);
ValueRef contraction(Emitter& emit);
ValueRef attention(Emitter& emit);

// These are defined in statistics.cpp.
ValueRef reduction(Emitter& emit);
ValueRef bestIndex(Emitter& emit);
Values bestElements(Emitter& emit);
ValueRef runningSum(Emitter& emit);
ValueRef softmax(Emitter& emit);
ValueRef batchNorm(Emitter& emit);
Values layerNorm(Emitter& emit);
ValueRef groupNorm(Emitter& emit);
ValueRef lengthNorm(Emitter& emit);

// These are defined in shapes.cpp.
Values passOn(Emitter& emit);
ValueRef measure(Emitter& emit);
ValueRef filling(Emitter& emit);
ValueRef counting(Emitter& emit);
ValueRef reshaping(Emitter& emit);
ValueRef unitAxes(Emitter& emit);
ValueRef expansion(Emitter& emit);

// These are defined in movement.cpp.
ValueRef transposition(Emitter& emit);
ValueRef joining(Emitter& emit);
Values splitting(Emitter& emit);
ValueRef slicing(Emitter& emit);
ValueRef padding(Emitter& emit);
ValueRef tiling(Emitter& emit);
ValueRef triangle(Emitter& emit);

// These are defined in lookups.cpp.
ValueRef gatherSlices(Emitter& emit);
ValueRef gatherElements(Emitter& emit);
ValueRef gatherBlocks(Emitter& emit);
ValueRef scatterBlocks(Emitter& emit);
ValueRef marking(Emitter& emit);

// This is defined in sequences.cpp.
Values recurrence(Emitter& emit);

} // namespace gs::passes::onnx
