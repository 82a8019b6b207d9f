#pragma once

#include "core/diff/distinctions.h"

namespace gs::diff {

/// A Finding is a distinction that may be one of many of its sort.
struct Finding {
    enum class Sort : std::uint8_t {
        Single,
        /// A tensor has another element type.
        Elements,
        Scales,
        /// An option about quantized numbers is set otherwise.
        Option,
        /// A fused layer has tensors inside it that only hold scales.
        Intermediates,
        /// An operator that converts the precision is there in one model alone.
        Conversion,
        /// A weight has another precision, and more than rounding has changed it.
        MovedWeights,
    };

    Distinction distinction;
    Sort sort = Sort::Single;
    /// Findings of one sort are summed up if they have the same topic, such as "f32 -> i8".
    std::string topic;
};

/// Where a topic has more findings than one would care to read, one distinction stands for all.
std::vector<Distinction> sumUp(std::vector<Finding> findings);

} // namespace gs::diff
