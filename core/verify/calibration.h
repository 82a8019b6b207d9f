#pragma once

#include "core/verify/workload.h"
#include <limits>

namespace gs {

/// An Interval is the real numbers from `least` to `most`.
struct Interval {
    float least = 0;
    float most = 0;

    Interval joinedWith(Interval other) const { return {std::min(least, other.least), std::max(most, other.most)}; }
    /// Each end moves into the bounds.
    Interval within(Interval bounds) const {
        return {std::clamp(least, bounds.least, bounds.most), std::clamp(most, bounds.least, bounds.most)};
    }
    bool covers(Interval other) const { return least <= other.least && most >= other.most; }
    float magnitude() const { return std::max(-least, most); }

    bool operator==(const Interval&) const = default;
};

constexpr Interval allNumbers{-std::numeric_limits<float>::infinity(), std::numeric_limits<float>::infinity()};

/// An Observation is what the data has shown of a tensor. Each list has an entry for each index along its last axis.
struct Observation {
    Floats least;
    Floats most;
    Floats means;
    /// Unless this is set, the tensor has held NaN or an infinity, and the lists say nothing.
    bool isFinite = true;

    /// The range always has zero in it, as that of an integer type must.
    Interval range() const;
};

/// An Allotment is what a tensor is to be able to hold once it is quantized.
struct Allotment {
    Interval inBytes;
    Interval inShorts;
    /// The tensor is part of a recurrent cell, where rounding adds up over time.
    bool isInCell = false;
    /// The ranges leave out numbers that the data has, since no reader tells them from the ends.
    bool isClipped = false;
    /// An operator with an integer form computes or reads these numbers, so that moving them as integers pays.
    bool meetsArithmetic = false;
};

/// A Calibration is what a pass has learnt of a model by running it on the user's data.
struct Calibration {
    std::map<ValueId, Observation> observed;
    std::map<ValueId, Allotment> allotted;
    /// These sentences say where the data may mislead. They are safe to print.
    std::vector<std::string> warnings;
};

/// This runs the samples through the main graph as one stream, and observes each tensor that holds real values. It
/// allots nothing. If there is no data, it fails as not known yet.
Calibration observe(const Model& model, const Workload& workload, const Budget& budget);

} // namespace gs
