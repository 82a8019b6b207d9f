#include "core/base/words.h"
#include "core/ops/infer/functions.h"
#include "core/ops/infer/geometry.h"

#include <algorithm>
#include <numeric>

namespace gs {
namespace {

Shape withAxis(Shape shape, std::size_t axis, Dim size) {
    shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(axis), size);
    return shape;
}

/// The shape of all the operands, which may differ along one axis.
Shape commonShape(const Operation& op, std::optional<std::size_t> freeAxis) {
    Shape shape = op.shape(variadic::first);
    for (std::size_t index = 1; index < joinedCount(op); ++index) {
        const Slot operand(index);
        if (op.element(operand) != op.element(variadic::first))
            fail("its operands are {} and {}, which differ in type", toString(op.type(variadic::first)),
                 toString(op.type(operand)));
        const Shape& other = op.shape(operand, shape.size());
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
            shape[axis] =
                axis == freeAxis ? sumOf(shape[axis], other[axis]) : unifyDims(shape[axis], other[axis], "a dimension");
    }
    return shape;
}

std::size_t partCount(const Operation& op) {
    const Key key = op.dialect().partCountKey(op.node());
    if (!std::cmp_equal(op[key], op.node().results.size()))
        fail("its {} is {}, but it has {}", key.name, op[key], formatCount(op.node().results.size(), "result"));
    return op.node().results.size();
}

} // namespace

namespace infer {

Types reshape(const Operation& op) {
    Shape target = op.dialect().reshapeTarget(op);
    if (std::ranges::count(target, dynamicDim) > 1 || std::ranges::any_of(target, [](Dim dim) { return dim < -1; }))
        fail("it cannot give the shape {}", toString(target));
    const Dim count = op.type(reshape::input).shape ? sizeOf(op.shape(reshape::input)) : dynamicDim;
    if (const auto open = std::ranges::find(target, dynamicDim); open != target.end()) {
        *open = 1;
        if (count == 0)
            failNotKnownYet();
        *open = quotientOf(count, sizeOf(target));
    } else if (count != dynamicDim && count != sizeOf(target)) {
        fail("{} has too {} elements for the shape {}", toString(op.type(reshape::input)),
             count < sizeOf(target) ? "few" : "many", toString(target));
    }
    return {{op.element(reshape::input), target}};
}

Types squeeze(const Operation& op) {
    const Shape& input = op.shape(unary::input);
    const Ints axes = op[attr::squeezeDims];
    if (axes.empty() && !isStatic(input))
        failNotKnownYet();
    std::vector<bool> isNamed(input.size());
    for (const std::int64_t axis : axes)
        isNamed[axisIn(axis, input.size())] = true;
    Shape result;
    for (std::size_t axis = 0; axis < input.size(); ++axis) {
        if (isNamed[axis])
            unifyDims(input[axis], 1, "a squeezed dimension");
        else if (!axes.empty() || input[axis] != 1)
            result.push_back(input[axis]);
    }
    return {{op.element(unary::input), result}};
}

Types expandDims(const Operation& op) {
    return {{op.element(expandDims::input),
             withAxis(op.shape(expandDims::input),
                      axisIn(op.integer(expandDims::axis), op.shape(expandDims::input).size() + 1), 1)}};
}

Types transpose(const Operation& op) {
    const Shape& input = op.shape(transpose::input);
    std::vector<bool> isTaken(input.size());
    Shape result;
    for (const std::int64_t given : op.integers(transpose::permutation, input.size())) {
        const std::size_t axis = axisIn(given, input.size());
        if (isTaken[axis])
            fail("its permutation has axis {} twice", axis);
        isTaken[axis] = true;
        result.push_back(input[axis]);
    }
    return {{op.element(transpose::input), result}};
}

Types concatenation(const Operation& op) {
    // TFLite joins scalars into a vector.
    if (op.shape(variadic::first).empty() && op.node().op == Op::Concatenation)
        return {{op.element(variadic::first),
                 withAxis(commonShape(op, std::nullopt), 0, static_cast<Dim>(op.operandCount()))}};
    return {{op.element(variadic::first), commonShape(op, axisIn(axisOf(op), op.shape(variadic::first).size()))}};
}

Types pack(const Operation& op) {
    const auto count = static_cast<Dim>(op.operandCount());
    if (op.node().op == Op::Pack && op[attr::valuesCount] != count)
        fail("its values_count is {}, but it has {}", op[attr::valuesCount], formatCount(op.operandCount(), "operand"));
    const Shape shape = commonShape(op, std::nullopt);
    return {{op.element(variadic::first), withAxis(shape, axisIn(op[attr::axis], shape.size() + 1), count)}};
}

Types unpack(const Operation& op) {
    Shape shape = op.shape(unary::input);
    const std::size_t axis = axisIn(op[attr::axis], shape.size());
    unifyDims(shape[axis], op[attr::num], "the number of parts");
    shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis));
    return Types(partCount(op), {op.element(unary::input), shape});
}

Types split(const Operation& op) {
    Shape shape = op.shape(op.dataSlot());
    Dim& cut = shape[axisIn(axisOf(op), shape.size())];
    cut = quotientOf(cut, static_cast<Dim>(partCount(op)));
    return Types(partCount(op), {op.element(op.dataSlot()), shape});
}

Types splitV(const Operation& op) {
    Shape shape = op.shape(splitV::input);
    const std::size_t axis = axisIn(axisOf(op), shape.size());
    Ints sizes = op.integers(splitV::sizes, partCount(op));
    const auto rest = std::ranges::find(sizes, -1);
    if (rest != sizes.end())
        *rest = 0;
    for (const Dim size : sizes)
        atLeast(0, size, "a part's size");
    const Dim total = std::accumulate(sizes.begin(), sizes.end(), Dim{0});
    if (rest == sizes.end())
        unifyDims(total, shape[axis], "the size of the split axis");
    else
        *rest = shape[axis] == dynamicDim ? dynamicDim : atLeast(0, shape[axis] - total, "the remaining part");
    Types parts;
    for (const Dim size : sizes) {
        shape[axis] = size;
        parts.push_back({op.element(splitV::input), shape});
    }
    return parts;
}

Types pad(const Operation& op) {
    Shape shape = op.shape(pad::input);
    const Ints paddings = op.integers(pad::paddings, 2 * shape.size());
    for (std::size_t index = 0; index < paddings.size(); ++index)
        shape[index / 2] = sumOf(shape[index / 2], atLeast(0, paddings[index], "a padding"));
    if (op.has(pad::value) && (op.element(pad::value) != op.element(pad::input) || sizeOf(op.shape(pad::value)) != 1))
        fail("its pad value must be one {}", info(op.element(pad::input)).name);
    return {{op.element(pad::input), shape}};
}

Types tile(const Operation& op) {
    Shape shape = op.shape(tile::input);
    const Ints multiples = op.integers(tile::multiples, shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        shape[axis] = productOf(shape[axis], atLeast(0, multiples[axis], "a multiple"));
    return {{op.element(tile::input), shape}};
}

Types broadcastTo(const Operation& op) {
    const Shape target = op.integers(broadcastTo::shape);
    for (const Dim dim : target)
        atLeast(0, dim, "a dimension");
    if (!compatible({{}, broadcastShape(op.shape(broadcastTo::input), target)}, {{}, target}))
        fail("{} does not broadcast to {}", toString(op.type(broadcastTo::input)), toString(target));
    return {{op.element(broadcastTo::input), target}};
}

} // namespace infer
} // namespace gs
