#pragma once

#include "core/interpreter/weights.h"
#include "core/verify/side_by_side.h"

namespace gs {

/// A TensorProfile describes the real values that a computed tensor takes as its model runs.
struct TensorProfile {
    struct Range {
        float least = 0;
        float most = 0;
    };

    /// Levels are the numbers that a quantized tensor can store.
    struct Levels {
        std::size_t all = 0;
        /// The most frequent levels that hold 99% of the values are this many.
        std::size_t usedByMost = 0;
        /// This share of the values lies at an end of the range. An end that stands for zero does not count.
        double clippedShare = 0;
        Range range;
    };

    std::size_t samples = 0;
    bool isOnRealData = false;
    Statistics statistics;
    /// The channels are along the last axis.
    std::vector<Range> channels;
    std::optional<Levels> levels;
    /// These are floats.
    Tensor firstSample;
};

/// This runs the main graph on the first samples of the workload, which is for the inputs of `original`. Without data,
/// it makes one sample up.
Result<TensorProfile> profileTensor(const Model& model, ValueId tensor, const Model& original, const Workload& workload,
                                    const Budget& budget);

} // namespace gs
