#pragma once

#include "core/ops/infer/operation.h"

/// These are the inference functions that the operator table names. Each function also checks all that a kernel relies
/// on.
namespace gs::infer {

// These are defined in elementwise.cpp.
Types unknown(const Operation& op);
Types sameAsInput(const Operation& op);
Types broadcast(const Operation& op);
Types comparison(const Operation& op);
Types select(const Operation& op);
Types selectV2(const Operation& op);
Types addN(const Operation& op);
Types dequantize(const Operation& op);
Types cast(const Operation& op);
Types reduce(const Operation& op);
Types argReduce(const Operation& op);
Types topK(const Operation& op);
Types shape(const Operation& op);
Types fill(const Operation& op);

// These are defined in layers.cpp.
Types pool(const Operation& op);
Types conv2d(const Operation& op);
Types depthwiseConv2d(const Operation& op);
Types transposeConv(const Operation& op);
Types fullyConnected(const Operation& op);
Types batchMatMul(const Operation& op);
Types resize(const Operation& op);

// This is defined in core/ops/einsum.cpp.
Types einsum(const Operation& op);

// These are defined in movement.cpp.
Types reshape(const Operation& op);
Types squeeze(const Operation& op);
Types expandDims(const Operation& op);
Types transpose(const Operation& op);
Types concatenation(const Operation& op);
Types pack(const Operation& op);
Types unpack(const Operation& op);
Types split(const Operation& op);
Types splitV(const Operation& op);
Types pad(const Operation& op);
Types tile(const Operation& op);
Types broadcastTo(const Operation& op);

// These are defined in indexing.cpp.
Types slice(const Operation& op);
Types stridedSlice(const Operation& op);
Types gather(const Operation& op);
Types gatherNd(const Operation& op);
Types spaceToBatch(const Operation& op);
Types batchToSpace(const Operation& op);
Types depthToSpace(const Operation& op);
Types spaceToDepth(const Operation& op);

// These are defined in sequences.cpp.
Types range(const Operation& op);
Types rank(const Operation& op);
Types broadcastArguments(const Operation& op);
Types oneHot(const Operation& op);
Types bucketize(const Operation& op);
Types where(const Operation& op);
Types embeddingLookup(const Operation& op);
Types reverseSequence(const Operation& op);
Types scatterNd(const Operation& op);
Types sparseToDense(const Operation& op);
Types segments(const Operation& op);
Types updateSlice(const Operation& op);
Types realFourier(const Operation& op);
Types partOfComplex(const Operation& op);

// These are defined in recurrent.cpp.
Types svdf(const Operation& op);
Types singleLstm(const Operation& op);
Types sequenceLstm(const Operation& op);
Types bidirectionalLstm(const Operation& op);
Types lstmCell(const Operation& op);
Types singleRnn(const Operation& op);
Types sequenceRnn(const Operation& op);
Types bidirectionalRnn(const Operation& op);
Types sequenceGru(const Operation& op);
Types circleGru(const Operation& op);
Types gruCell(const Operation& op);
Types rnnCell(const Operation& op);

/// Some formats declare no types, so where sizes are computed while the model runs, at least the rank is told.
template <Types (*exactly)(const Operation&)>
Types ofInputsRank(const Operation& op) {
    if (const std::optional<Types> types = ifKnown([&] { return exactly(op); }))
        return *types;
    return {{op.element(unary::input), Shape(op.shape(unary::input).size(), dynamicDim)}};
}

} // namespace gs::infer
