#include "core/verify/compare.h"

#include "core/base/words.h"
#include "core/ir/elements.h"

#include <algorithm>
#include <cmath>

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
        if (std::isfinite(value)) {
            largest = std::max(largest, std::abs(value));
            squares += value * value;
            ++finite;
        }
    }
    const double floor = precision == Precision::OfLargest ? largest : std::sqrt(squares / std::max(finite, 1.0)) / 10;
    const double slope = precision == Precision::OfLargest ? 0 : 1;
    // Below this, devices flush numbers to zero or do not.
    constexpr double smallest = std::numeric_limits<float>::min();

    double widestGap = 0;
    double worstExcess = 0;
    std::optional<std::size_t> worst;
    for (std::size_t index = 0; index < expected.size(); ++index) {
        const double b = expected[index];
        const double a = actual[index];
        if (a == b || (std::isnan(a) && std::isnan(b)))
            continue;
        if (!std::isfinite(a) || !std::isfinite(b))
            return {differenceAt(index, name, before, after, 1), largest};
        widestGap = std::max(widestGap, std::abs(a - b));
        if (const double excess = std::abs(a - b) - tolerance * (floor + slope * std::abs(b)) - smallest;
            excess > worstExcess) {
            worstExcess = excess;
            worst = index;
        }
    }
    const double error = widestGap / std::max(largest, widestGap > 0 ? widestGap : 1);
    if (worst)
        return {differenceAt(*worst, name, before, after, error), largest};
    return {finite > 0 ? Verdict{Verdict::Kind::Agrees, error, {}, nullptr} : nothingToCompare(), largest};
}

} // namespace

TensorComparison compare(const std::string& name, const Tensor& before, const Tensor& after, Precision precision,
                         double tolerance) {
    if (before.type != after.type)
        return {Verdict::differs(
            fmt::format("{} is {}, but was {}", inQuotes(name), toString(after.type), toString(before.type)))};
    if (precision == Precision::BitExact && before.type.element == ElementType::Float32 && before.data == after.data)
        return {std::ranges::any_of(before.as<float>(), [](float value) { return std::isfinite(value); })
                    ? Verdict{Verdict::Kind::Agrees, 0, {}, nullptr}
                    : nothingToCompare()};
    const bool holdsFloats = before.type.element == ElementType::Float32;
    TensorComparison comparison{before.data.empty() ? nothingToCompare()
                                                    : Verdict{Verdict::Kind::Agrees, 0, {}, nullptr}};
    if (holdsFloats)
        comparison = compareFloats(name, before, after, precision, precision == Precision::BitExact ? 0 : tolerance);
    if ((!holdsFloats || precision == Precision::BitExact) && !comparison.verdict.isDifferent() &&
        before.data != after.data) {
        const auto offset = std::ranges::mismatch(before.data.view(), after.data.view()).in1;
        const auto index = static_cast<std::size_t>(offset - before.data.view().begin()) / widthOf(before.type.element);
        comparison.verdict = differenceAt(index, name, before, after, 1);
    }
    return comparison;
}

Verdict mergeVerdicts(Verdict first, Verdict second) {
    const auto weight = [](const Verdict& verdict) {
        return std::pair{verdict.isDifferent() ? 2 : verdict.agrees() ? 1 : 0, verdict.error};
    };
    return weight(second) > weight(first) ? std::move(second) : std::move(first);
}

} // namespace gs
