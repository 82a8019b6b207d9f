#pragma once

#include "passes/patterns/terms.h"

namespace gs::passes {

/// A Statistic is a power of a sum over some axes, as a norm divides by: (weight * Σ of + epsilon) ^ exponent.
struct Statistic {
    /// The epsilon keeps the divisor from zero.
    enum class Safeguard : std::uint8_t { None, AddedToSum, AddedToRoot, Floor };

    NodeRef reduction;
    ValueRef of;
    /// The axes are in rising order.
    Ints axes;
    double exponent = 1;
    /// The reduction's result is multiplied by this.
    double weight = 1;
    /// This is in the units of the sum, even where it is applied behind the root.
    double epsilon = 0;
    Safeguard safeguard = Safeguard::None;

    bool isSum() const;
    bool isMean() const;
    bool isOverLastAxis() const { return axes == Ints{std::ssize(of.shape()) - 1}; }
};

/// There is none unless the factor has the shape of what it sums, with ones for the summed axes.
std::optional<Statistic> statisticIn(const Factor& factor);

} // namespace gs::passes
