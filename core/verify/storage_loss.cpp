#include "core/verify/storage_loss.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace gs {
namespace {

constexpr std::size_t fewLevels = 32;
constexpr double mostValues = 0.9;

} // namespace

double imbalanceOf(Floats peaks) {
    std::erase(peaks, 0.0F);
    std::ranges::sort(peaks);
    return peaks.empty() ? 1 : peaks.back() / peaks[(peaks.size() - 1) / 2];
}

void StorageLoss::add(const Tensor& reals) {
    const std::size_t channels = reals.shape().size() < 2 ? 1 : static_cast<std::size_t>(reals.shape().back());
    _channelPeaks.resize(channels);
    const int shift = _grid.mostStored - _grid.leastStored < std::ssize(_histogram) ? 0 : 8;
    std::size_t channel = 0;
    for (const float real : reals.as<float>()) {
        float& peak = _channelPeaks[channel];
        channel = channel + 1 == channels ? 0 : channel + 1;
        if (!std::isfinite(real))
            continue;
        peak = std::max(peak, std::abs(real));
        const std::int64_t nearest = _grid.nearest(real);
        const std::int64_t stored = _grid.clamp(nearest);
        const double error = double{_grid.realOf(stored)} - real;
        _energies.signal += double{real} * real;
        _energies.noise += error * error;
        if (stored != nearest) {
            _clippingNoise += error * error;
            ++_clipped;
        }
        ++_histogram[static_cast<std::size_t>(stored - _grid.leastStored) >> shift];
        ++_count;
    }
}

std::size_t StorageLoss::countLevelsInUse() const {
    auto counts = _histogram;
    std::ranges::sort(counts, std::greater());
    std::size_t levels = 0;
    for (std::size_t covered = 0; static_cast<double>(covered) < mostValues * static_cast<double>(_count); ++levels)
        covered += counts[levels];
    return levels;
}

std::string StorageLoss::explain(std::string_view subject) const {
    if (_clippingNoise > _energies.noise / 2)
        return fmt::format("clipping: {:.2g}% of the values of {} are outside its range of {:.3g} to {:.3g}",
                           100.0 * static_cast<double>(_clipped) / static_cast<double>(_count), subject,
                           _grid.realOf(_grid.leastStored), _grid.realOf(_grid.mostStored));
    std::vector<std::string> causes;
    const std::size_t levels = countLevelsInUse();
    const bool isByte = _grid.mostStored - _grid.leastStored < std::ssize(_histogram);
    if (isByte && levels <= fewLevels)
        causes.push_back(
            fmt::format("few levels in use: at the scale {:.3g}, {:.0f}% of the values of {} take {} of its 256 levels",
                        _grid.scale, 100 * mostValues, subject, levels));
    if (const double imbalance = imbalanceOf(_channelPeaks); imbalance >= unequalFrom)
        causes.push_back(fmt::format("unequal channels: the widest{} is {:.0f} times the median",
                                     causes.empty() ? fmt::format(" of {}", subject) : "", imbalance));
    if (causes.empty())
        return fmt::format("rounding: {} has the scale {:.3g}", subject, _grid.scale);
    return fmt::to_string(fmt::join(causes, "; "));
}

} // namespace gs
