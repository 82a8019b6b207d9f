#pragma once

#include "passes/common/storage.h"
#include "passes/quantize/filter.h"

namespace gs::passes {

struct IntegerLayer {
    Draft draft;
    /// This is the greatest scale of a sum, which the kernel rescales to the result.
    float scaleOfSums;
};

/// TrainedNumbers are what a graph that was trained for quantization has beside a layer. Each list may be empty.
struct TrainedNumbers {
    /// The weights lie on the steps of these scales already. There is one, or one for each output.
    Floats scales;
    Floats addedBias;
};

/// The layer gets that input, weights of i8 with a scale for each output, and a bias that makes up for what rounding
/// the weights does to the mean of each output. `means` are those of the input's channels.
OrMiss<IntegerLayer> quantizeLayer(NodeRef layer, ValueRef input, const Floats& means, const Storage& result,
                                   Builder& builder, const TrainedNumbers& trained = {});

inline const Guards integerLayerGuards =
    Guards{"it needs a constant as its {weights}; fold-constants or expand-weights may make one"} + filterLayoutGuards;

/// These are the real numbers of a constant operand, which must be finite.
OrMiss<Floats> finiteNumbersOf(NodeRef node, Slot slot, const Model& model);
inline const Guards finiteGuards{"its {rhs} holds NaN or an infinity, which no integer stands for"};

} // namespace gs::passes
