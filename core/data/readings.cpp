#include "core/data/readings.h"

#include <algorithm>

namespace gs {
namespace {

Shape withoutOnes(Shape shape) {
    std::erase(shape, 1);
    return shape;
}

Shape withFirst(Dim first, Shape rest) {
    rest.insert(rest.begin(), first);
    return rest;
}

} // namespace

std::vector<Reading> readingsOf(const Shape& array, const std::optional<Shape>& input) {
    std::vector<Reading> readings;
    const auto consider = [&](Dim samples, const Shape& shape) {
        const auto count = static_cast<std::size_t>(samples);
        if (refines(shape, input) && std::ranges::count(readings, count, &Reading::samples) == 0)
            readings.push_back({count, shape});
    };
    consider(1, array);
    if (!input)
        return readings;

    const Shape rest(array.begin() + (array.empty() ? 0 : 1), array.end());
    if (!array.empty())
        consider(array.front(), rest);
    consider(1, withFirst(1, array));
    const Dim batch = input->size() < 2 ? 1 : std::max<Dim>(input->front(), 1);
    if (!array.empty() && array.front() % batch == 0 && (input->size() > 1 || *input == Shape{1}))
        consider(array.front() / batch, withFirst(batch, rest));

    Shape smallest = *input;
    if (!smallest.empty() && smallest.front() == dynamicDim)
        smallest.front() = 1;
    if (readings.empty() && withoutOnes(array) == withoutOnes(smallest))
        consider(1, smallest);
    if (readings.empty() && !array.empty() && withoutOnes(rest) == withoutOnes(smallest))
        consider(array.front(), smallest);
    return readings;
}

} // namespace gs
