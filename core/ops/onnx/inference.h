#pragma once

#include "core/ops/infer/functions.h"

/// These infer the types of ONNX's operators, where the function of a TFLite twin does not serve. One whose result has
/// another element type than its data tells that even if the shape is unknown.
namespace gs::infer::onnx {

// These are defined in infer_layers.cpp.
Types conv(const Operation& op);
Types convTranspose(const Operation& op);
Types pool(const Operation& op);
Types gemm(const Operation& op);
Types matMul(const Operation& op);
Types attention(const Operation& op);
Types stft(const Operation& op);
Types resize(const Operation& op);
Types gridSample(const Operation& op);
Types recurrent(const Operation& op);
Types channelNorm(const Operation& op);
Types groupNorm(const Operation& op);
Types layerNorm(const Operation& op);
Types quantize(const Operation& op);
Types dequantize(const Operation& op);
Types inIntegers(const Operation& op);

// These are defined in infer_elements.cpp.
Types likeFirstBroadcast(const Operation& op);
Types variadic(const Operation& op);
Types clip(const Operation& op);
Types flags(const Operation& op);
Types where(const Operation& op);
Types cast(const Operation& op);
Types dropout(const Operation& op);
Types reduce(const Operation& op);
Types argReduce(const Operation& op);
Types topK(const Operation& op);
Types shape(const Operation& op);
Types size(const Operation& op);
Types range(const Operation& op);

// These are defined in infer_movement.cpp.
Types constantOfShape(const Operation& op);
Types reshape(const Operation& op);
Types flatten(const Operation& op);
Types squeeze(const Operation& op);
Types unsqueeze(const Operation& op);
Types transpose(const Operation& op);
Types split(const Operation& op);
Types slice(const Operation& op);
Types pad(const Operation& op);
Types expand(const Operation& op);
Types depthToSpace(const Operation& op);
Types spaceToDepth(const Operation& op);
Types trilu(const Operation& op);
Types gather(const Operation& op);
Types gatherElements(const Operation& op);
Types gatherNd(const Operation& op);
Types scatterNd(const Operation& op);
Types oneHot(const Operation& op);

/// This fails unless each of these operands that is given has the element type of the first.
void expectOneElementType(const Operation& op, std::initializer_list<Slot> operands);

} // namespace gs::infer::onnx
