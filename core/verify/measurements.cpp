#include "core/verify/measurements.h"

#include "core/base/words.h"
#include "core/formats/disk.h"

#include <algorithm>
#include <cmath>

namespace gs {
namespace {

std::string shareOf(std::size_t count, std::size_t all) {
    return fmt::format("{:.1f}%",
                       100.0 * static_cast<double>(count) / static_cast<double>(std::max<std::size_t>(all, 1)));
}

} // namespace

void Energies::add(std::span<const float> expected, std::span<const float> actual) {
    if (expected.size() != actual.size())
        noise = std::numeric_limits<double>::infinity();
    for (std::size_t index = 0; index < std::min(expected.size(), actual.size()); ++index) {
        const double wanted = expected[index];
        const double error = actual[index] - wanted;
        if (std::isfinite(error)) {
            signal += wanted * wanted;
            noise += error * error;
        } else if (wanted != actual[index] && !(std::isnan(wanted) && std::isnan(actual[index]))) {
            noise = std::numeric_limits<double>::infinity();
        }
    }
}

double Energies::decibels() const {
    return noise == 0 ? exactDecibels : std::clamp(10 * std::log10(signal / noise), -exactDecibels, exactDecibels);
}

std::string formatDecibels(double decibels) {
    // Without the guard, a ratio just under zero would read "-0.0".
    return decibels >= exactDecibels ? "exact" : fmt::format("{:.1f} dB", std::abs(decibels) < 0.05 ? 0 : decibels);
}

std::vector<const TensorLoss*> Measurements::worstTensors(std::size_t most) const {
    std::vector<const TensorLoss*> worst;
    for (const TensorLoss& tensor : tensors)
        if (!tensor.cause.empty())
            worst.push_back(&tensor);
    // The noise that an operator amplifies is made elsewhere, and can only be mended there.
    const auto blame = [](const TensorLoss* loss) {
        return loss->place == LossPlace::Earlier ? loss->drop / 2 : loss->drop;
    };
    std::ranges::stable_sort(worst, std::greater(), blame);
    worst.resize(std::min(worst.size(), most));
    return worst;
}

std::vector<std::string> Measurements::describe() const {
    std::vector<std::string> names;
    std::ranges::transform(files, std::back_inserter(names), printablePath);
    std::vector<std::string> sentences;
    if (files.empty())
        sentences.push_back(
            fmt::format("Measured on {}. Real data tells more.", formatCount(samples, "made-up sample")));
    else
        sentences.push_back(
            fmt::format("Measured on {} from {}.", formatCount(samples, "sample"), fmt::join(names, " and ")));
    if (topOne && topOne->hasLabels)
        sentences.push_back(fmt::format(
            "Top-1 accuracy: {} before and {} after ({} and {} of {}).", shareOf(topOne->rightBefore, topOne->rows),
            shareOf(topOne->rightAfter, topOne->rows), topOne->rightBefore, topOne->rightAfter, topOne->rows));
    if (topOne)
        sentences.push_back(fmt::format("Top-1 is the same in {} ({} of {}).", shareOf(topOne->same, topOne->rows),
                                        topOne->same, topOne->rows));
    return sentences;
}

} // namespace gs
