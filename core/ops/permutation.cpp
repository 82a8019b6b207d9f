#include "core/ops/permutation.h"

#include <algorithm>
#include <numeric>

namespace gs {

Permutation identityOfRank(std::size_t rank) {
    Permutation order(rank);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

Permutation lastTwoSwapped(std::size_t rank) {
    Permutation order = identityOfRank(rank);
    if (rank >= 2)
        std::swap(order[rank - 2], order[rank - 1]);
    return order;
}

Permutation channelsLastOfRank(std::size_t rank) {
    Permutation order = identityOfRank(rank);
    if (rank > 2)
        std::rotate(order.begin() + 1, order.begin() + 2, order.end());
    return order;
}

Permutation permutationOf(const Operation& transpose) {
    Permutation order = transpose.integers(transpose::permutation, transpose.shape(transpose::input).size());
    for (Dim& axis : order)
        axis = static_cast<Dim>(axisIn(axis, order.size()));
    return order;
}

Ints permuted(const Ints& items, const Permutation& order) {
    if (items.size() != order.size())
        fail("the ranks of its transposes differ");
    Ints result;
    for (const Dim axis : order)
        result.push_back(items[axis]);
    return result;
}

Permutation inverseOf(const Permutation& order) {
    Permutation inverse(order.size());
    for (std::size_t place = 0; place < order.size(); ++place)
        inverse[order[place]] = static_cast<Dim>(place);
    return inverse;
}

Permutation orderBetween(const Permutation& from, const Permutation& to) {
    return permuted(inverseOf(from), to);
}

bool needsTranspose(const Shape& shape, const Permutation& order) {
    if (std::ranges::is_sorted(order))
        return false;
    Permutation longAxes = order;
    std::erase_if(longAxes, [&](Dim axis) { return shape[axis] == 1; });
    const bool canBeWritten = std::ranges::count(shape, dynamicDim) <= 1 && std::ranges::count(shape, 0) == 0;
    return !std::ranges::is_sorted(longAxes) || !canBeWritten;
}

bool isSameDataOrder(const Shape& shape, const Permutation& one, const Permutation& other) {
    return !needsTranspose(permuted(shape, one), orderBetween(one, other));
}

Shape paddedToRank(Shape shape, std::size_t rank) {
    shape.insert(shape.begin(), rank - std::min(shape.size(), rank), 1);
    return shape;
}

} // namespace gs
