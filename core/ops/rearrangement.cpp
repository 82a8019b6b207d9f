#include "core/ops/rearrangement.h"

#include <algorithm>
#include <numeric>

namespace gs {
namespace {

/// Nothing can divide this prime but itself, so what holds for it holds for any size.
constexpr Dim anySize = 1'000'003;

Dim productOfAll(const Shape& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), Dim{1}, std::multiplies());
}

/// The result counts the elements for one index of the dynamic axis, if the shape can be reckoned with.
std::optional<Dim> staticCountOf(Shape shape) {
    const std::size_t dynamicAxes = std::erase(shape, dynamicDim);
    const std::optional<Dim> count = elementCount(shape);
    if (dynamicAxes > 1 || !count || *count % anySize == 0 || *count > std::numeric_limits<Dim>::max() / anySize)
        return std::nullopt;
    return count;
}

Shape withDynamicAxis(Shape sizes) {
    std::ranges::replace_if(
        sizes, [](Dim size) { return size % anySize == 0; }, dynamicDim);
    return sizes;
}

/// The long axes come in the given order. Those of size 1 go where `like` has its own.
Permutation withShortAxes(const Permutation& longAxes, const Shape& source, const Shape& like) {
    Permutation shortAxes = identityOfRank(source.size());
    std::erase_if(shortAxes, [&](Dim axis) { return source[axis] != 1; });
    auto nextShort = shortAxes.begin();
    auto nextLong = longAxes.begin();
    Permutation order;
    for (const Dim size : like)
        order.push_back(size == 1 ? *nextShort++ : *nextLong++);
    return order;
}

} // namespace

Rearrangement::Rearrangement(Shape source, Shape result, const Loops& loops)
    : _source(std::move(source)), _result(std::move(result)) {
    for (const Loop& loop : loops) {
        if (loop.count == 1)
            continue;
        if (!_loops.empty() && _loops.back().stride == loop.count * loop.stride)
            _loops.back() = {_loops.back().count * loop.count, loop.stride};
        else
            _loops.push_back(loop);
    }
}

std::optional<Rearrangement> Rearrangement::of(const Shape& source) {
    if (!staticCountOf(source))
        return std::nullopt;
    Shape sizes = source;
    std::ranges::replace(sizes, dynamicDim, anySize);
    return Rearrangement(sizes, sizes, {{productOfAll(sizes), 1}});
}

Dim Rearrangement::elementCount() const {
    return productOfAll(_source);
}

std::optional<Shape> Rearrangement::sizesOf(const Shape& shape) const {
    const std::optional<Dim> known = staticCountOf(shape);
    if (!known)
        return std::nullopt;
    Shape sizes = shape;
    std::ranges::replace(sizes, dynamicDim, elementCount() / *known);
    return productOfAll(sizes) == elementCount() ? std::optional(sizes) : std::nullopt;
}

/// This deals the loops out to the axes of a result, and splits those that span several.
std::optional<std::vector<Rearrangement::Loops>> Rearrangement::loopsOfAxes(const Shape& sizes) const {
    Loops pending(_loops.rbegin(), _loops.rend());
    std::vector<Loops> axes;
    for (Dim missing : sizes) {
        Loops& own = axes.emplace_back();
        while (missing > 1) {
            Loop& loop = pending.back();
            const Dim taken = std::min(missing, loop.count);
            if (missing % taken != 0 || loop.count % taken != 0)
                return std::nullopt;
            missing /= taken;
            loop.count /= taken;
            own.push_back({taken, loop.stride * loop.count});
            if (loop.count == 1)
                pending.pop_back();
        }
    }
    return axes;
}

std::optional<Rearrangement> Rearrangement::reshaped(const Shape& shape) const {
    const std::optional<Shape> sizes = sizesOf(shape);
    return sizes ? std::optional(Rearrangement(_source, *sizes, _loops)) : std::nullopt;
}

std::optional<Rearrangement> Rearrangement::transposed(const Permutation& order) const {
    if (order.size() != _result.size())
        return std::nullopt;
    // Axes that stay side by side need no loops of their own.
    Shape blockSizes;
    Ints blockOfAxis;
    const Permutation places = inverseOf(order);
    for (std::size_t axis = 0; axis < order.size(); ++axis) {
        if (axis == 0 || places[axis] != places[axis - 1] + 1)
            blockSizes.push_back(1);
        blockSizes.back() *= _result[axis];
        blockOfAxis.push_back(std::ssize(blockSizes) - 1);
    }
    const auto blocks = loopsOfAxes(blockSizes);
    if (!blocks)
        return std::nullopt;
    Ints blockOrder = permuted(blockOfAxis, order);
    blockOrder.erase(std::unique(blockOrder.begin(), blockOrder.end()), blockOrder.end());
    Loops loops;
    for (const Dim block : blockOrder)
        std::ranges::copy((*blocks)[block], std::back_inserter(loops));
    return Rearrangement(_source, permuted(_result, order), loops);
}

Rearrangement Rearrangement::inverse() const {
    std::map<Dim, Loop, std::greater<>> bySourceStride;
    Dim stride = elementCount();
    for (const Loop& loop : _loops) {
        stride /= loop.count;
        bySourceStride[loop.stride] = {loop.count, stride};
    }
    Loops loops;
    for (const auto& [sourceStride, loop] : bySourceStride)
        loops.push_back(loop);
    return {_result, _source, loops};
}

Shape Rearrangement::shape() const {
    return withDynamicAxis(_result);
}

std::optional<Permutation> Rearrangement::asTransposeOf(const Shape& source) const {
    const std::optional<Shape> sizes = sizesOf(source);
    const auto axes = sizes ? inverse().loopsOfAxes(*sizes) : std::nullopt;
    if (!axes || std::ranges::any_of(*axes, [](const Loops& loops) { return loops.size() > 1; }))
        return std::nullopt;
    Permutation longAxes = identityOfRank(source.size());
    std::erase_if(longAxes, [&](Dim axis) { return (*axes)[axis].empty(); });
    std::ranges::sort(longAxes, std::greater(), [&](Dim axis) { return (*axes)[axis].front().stride; });
    const bool fitsResult =
        _result.size() == sizes->size() && std::ranges::count(_result, 1) == std::ranges::count(*sizes, 1);
    if (fitsResult)
        if (Permutation order = withShortAxes(longAxes, *sizes, _result); permuted(*sizes, order) == _result)
            return order;
    return withShortAxes(longAxes, *sizes, *sizes);
}

Shape Rearrangement::coarsestSource() const {
    Shape sizes;
    for (const Loop& loop : inverse()._loops)
        sizes.push_back(loop.count);
    return withDynamicAxis(sizes);
}

std::optional<Ints> Rearrangement::positionsWithinRows(Dim length) const {
    if (length <= 0 || elementCount() % length != 0)
        return std::nullopt;
    const Dim rows = elementCount() / length;
    const auto axes = loopsOfAxes({rows, length});
    if (!axes || (rows > 1 && axes->front() != Loops{{rows, length}}))
        return std::nullopt;
    Ints positions{0};
    for (const Loop& loop : axes->back()) {
        Ints finer;
        for (const Dim start : positions)
            for (Dim index = 0; index < loop.count; ++index)
                finer.push_back(start + index * loop.stride);
        positions = std::move(finer);
    }
    return positions;
}

} // namespace gs
