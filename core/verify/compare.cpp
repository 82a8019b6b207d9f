#include "core/verify/compare.h"

#include "core/base/words.h"
#include "core/ir/elements.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace gs {
namespace {

Verdict differenceAt(std::size_t index, const std::string& name, const Tensor& before, const Tensor& after,
                     double error) {
    const ElementType element = before.type.element;
    const auto spellElement = [&](const Tensor& tensor) {
        return element == ElementType::Float32 ? fmt::format("{}", tensor.as<float>()[index])
                                               : fmt::format("{}", toDouble(numberAt(element, tensor.data, index)));
    };
    const std::string place = inQuotes(name) + positionOf(index, before.shape());
    return {Verdict::Kind::Differs, error,
            holdsNumbers(element)
                ? fmt::format("{} is {}, but was {}", place, spellElement(after), spellElement(before))
                : place + " is another element",
            share(Difference{name, before, after, index})};
}

/// Only an element that differs by more than its allowance counts. The tensors hold numbers.
std::size_t furthestOff(const Tensor& before, const Tensor& after, const std::function<double(double)>& allowance) {
    const auto valueAt = [](const Tensor& tensor, std::size_t index) {
        return toDouble(numberAt(tensor.type.element, tensor.data, index));
    };
    std::size_t furthest = 0;
    std::pair<bool, double> worst{false, 0};
    for (std::size_t index = 0; index < before.count(); ++index) {
        const double expected = valueAt(before, index);
        const double distance = std::abs(valueAt(after, index) - expected);
        if (const std::pair badness{distance > allowance(expected), distance}; badness > worst) {
            worst = badness;
            furthest = index;
        }
    }
    return furthest;
}

Tensor asPairsOfFloats(Tensor complex) {
    complex.type.element = ElementType::Float32;
    complex.type.shape->push_back(2);
    return complex;
}

Verdict nothingToCompare() {
    return Verdict::notChecked("the results hold no numbers to compare");
}

TensorComparison compareFloats(const std::string& name, const Tensor& before, const Tensor& after, Precision precision,
                               double tolerance) {
    const auto expected = before.as<float>();
    const auto actual = after.as<float>();
    double largest = 0;
    double squares = 0;
    double finite = 0;
    for (const double value : expected) {
        const bool isFinite = std::isfinite(value);
        const double magnitude = isFinite ? std::abs(value) : 0;
        largest = std::max(largest, magnitude);
        squares += magnitude * magnitude;
        finite += isFinite ? 1 : 0;
    }
    const double floor = precision == Precision::OfLargest ? largest : std::sqrt(squares / std::max(finite, 1.0)) / 10;
    const double slope = precision == Precision::OfLargest ? 0 : 1;
    // Below this, devices flush numbers to zero or do not.
    constexpr double smallest = std::numeric_limits<float>::min();

    double error = 0;
    const bool areEqual = before.data == after.data;
    for (std::size_t index = 0; index < expected.size() && !areEqual; ++index) {
        const double b = expected[index];
        const double a = actual[index];
        const double distance = std::abs(a - b);
        const double scale = floor + slope * std::abs(b);
        // This one test lets nearly all elements pass, where several would each be hard to predict.
        if (distance <= std::max(error * scale, smallest) && std::isfinite(b))
            continue;
        if (a == b || (std::isnan(a) && std::isnan(b)))
            continue;
        // No tolerance covers a number that has become infinite, or that stands where all were zero.
        if (!std::isfinite(a) || !std::isfinite(b) || scale == 0)
            return {differenceAt(index, name, before, after, 1), largest};
        error = distance / scale;
    }
    if (error > tolerance) {
        const auto allowance = [&](double value) { return tolerance * (floor + slope * std::abs(value)); };
        return {differenceAt(furthestOff(before, after, allowance), name, before, after, error), largest};
    }
    return {finite > 0 ? Verdict{Verdict::Kind::Agrees, error, {}, nullptr} : nothingToCompare(), largest};
}

} // namespace

TensorComparison compare(const std::string& name, const Tensor& before, const Tensor& after, Precision precision,
                         double tolerance) {
    if (before.type != after.type)
        return {Verdict::differs(
            fmt::format("{} is {}, but was {}", inQuotes(name), toString(after.type), toString(before.type)))};
    if (before.type.element == ElementType::Complex64)
        return compare(name, asPairsOfFloats(before), asPairsOfFloats(after), precision, tolerance);
    if (before.data.empty())
        return {Verdict::same("the results are empty")};
    if (precision == Precision::BitExact && before.type.element == ElementType::Float32 && before.data == after.data)
        return {std::ranges::any_of(before.as<float>(), [](float value) { return std::isfinite(value); })
                    ? Verdict{Verdict::Kind::Agrees, 0, {}, nullptr}
                    : nothingToCompare()};
    const bool holdsFloats = before.type.element == ElementType::Float32;
    TensorComparison comparison{Verdict{Verdict::Kind::Agrees}};
    if (holdsFloats)
        comparison = compareFloats(name, before, after, precision, precision == Precision::BitExact ? 0 : tolerance);
    if ((!holdsFloats || precision == Precision::BitExact) && !comparison.verdict.isDifferent() &&
        before.data != after.data) {
        const auto offset = std::ranges::mismatch(before.data.view(), after.data.view()).in1;
        auto index = static_cast<std::size_t>(offset - before.data.view().begin()) / widthOf(before.type.element);
        // Wider integers may differ by less than a double can tell.
        if (!isFloat(before.type.element) && holdsNumbers(before.type.element) && widthOf(before.type.element) <= 4)
            index = furthestOff(before, after, [](double) { return 0; });
        comparison.verdict = differenceAt(index, name, before, after, 1);
    }
    return comparison;
}

Verdict mergeVerdicts(Verdict first, Verdict second) {
    const auto weight = [](const Verdict& verdict) {
        return std::tuple(verdict.isDifferent(), verdict.agrees(), verdict.holds(), verdict.error);
    };
    return weight(second) > weight(first) ? std::move(second) : std::move(first);
}

} // namespace gs
