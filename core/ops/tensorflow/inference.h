#pragma once

#include "core/ops/dialect.h"
#include "core/ops/infer/functions.h"

/// These infer the types of TensorFlow's operators, where the function of a TFLite twin does not serve.
namespace gs::infer {

// These are defined in inference.cpp.
Types tfConv2d(const Operation& op);
Types tfDepthwiseConv2d(const Operation& op);
Types tfTransposeConv(const Operation& op);
Types tfIdentityN(const Operation& op);
Types tfPool(const Operation& op);
Types tfMatMul(const Operation& op);
Types tfBiasAdd(const Operation& op);
Types tfBatchNorm(const Operation& op);
Types tfResize(const Operation& op);
Types tfCast(const Operation& op);
Types tfFill(const Operation& op);
Types tfBroadcastTo(const Operation& op);
Types tfReshape(const Operation& op);
Types tfStridedSlice(const Operation& op);
Types tfDecodeWav(const Operation& op);
Types tfSpectrogram(const Operation& op);
Types tfMfcc(const Operation& op);
Types tfRandomUniform(const Operation& op);

template <Types (*exactly)(const Operation&)>
Types withChannelsLast(const Operation& op) {
    return op.dialect().channelOrder(op.node()) == ChannelOrder::Last ? exactly(op) : Types();
}

} // namespace gs::infer
