#pragma once

#include "core/data/real_values.h"
#include "core/verify/measurements.h"

#include <array>

namespace gs {

/// StorageLoss is what it does to real values that they must lie on a grid.
class StorageLoss {
public:
    explicit StorageLoss(const Grid& grid) : _grid(grid) {}

    /// The tensor holds floats.
    void add(const Tensor& reals);

    const Energies& energies() const { return _energies; }
    /// The result names the likely causes, with their figures. The subject reads "its result", for example.
    std::string explain(std::string_view subject) const;

private:
    std::size_t countLevelsInUse() const;

    Grid _grid;
    Energies _energies;
    /// This part of the noise comes from values outside the grid's range.
    double _clippingNoise = 0;
    std::size_t _clipped = 0;
    std::size_t _count = 0;
    /// The grid's range is counted in equal parts, which are its levels for a type of one byte.
    std::array<std::size_t, 256> _histogram{};
    /// This has the largest magnitude at each index of the last axis.
    Floats _channelPeaks;
};

/// A channel this many times narrower than the widest has lost three of its bits.
constexpr double unequalFrom = 8;

/// This is the largest of the peaks over their median. Peaks of zero do not count.
double imbalanceOf(Floats peaks);

} // namespace gs
