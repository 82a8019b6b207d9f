#include "core/base/words.h"
#include "core/ops/infer/functions.h"
#include "core/ops/infer/geometry.h"
#include "core/ops/tensorflow.h"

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
    Shape shape = op.shape(0);
    for (std::size_t operand = 1; operand < joinedCount(op); ++operand) {
        if (op.element(operand) != op.element(0))
            fail("its operands are {} and {}, which differ in type", toString(op.type(0)), toString(op.type(operand)));
        const Shape& other = op.shape(operand, shape.size());
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
            shape[axis] =
                axis == freeAxis ? sumOf(shape[axis], other[axis]) : unifyDims(shape[axis], other[axis], "a dimension");
    }
    return shape;
}

std::size_t partCount(const Operation& op) {
    const Key key = op.actsAs(Op::Unpack) ? attr::num : isTensorFlows(op.node().op) ? tf::numSplit : attr::numSplits;
    if (!std::cmp_equal(op[key], op.node().results.size()))
        fail("its {} is {}, but it has {}", key.name, op[key], formatCount(op.node().results.size(), "result"));
    return op.node().results.size();
}

} // namespace

Shape reshapeTarget(const Operation& op) {
    if (op.node().op == Op::TfReshape || (op.has(1) && op.element(1) == ElementType::Int32 && op.shape(1).size() == 1))
        return op.integers(1);
    const Shape target = op[attr::newShape];
    return target == Shape{0} ? Shape{} : target;
}

namespace infer {

Types reshape(const Operation& op) {
    Shape target = reshapeTarget(op);
    if (std::ranges::count(target, dynamicDim) > 1 || std::ranges::any_of(target, [](Dim dim) { return dim < -1; }))
        fail("it cannot give the shape {}", toString(target));
    const Dim count = op.type(0).shape ? sizeOf(op.shape(0)) : dynamicDim;
    if (const auto open = std::ranges::find(target, dynamicDim); open != target.end()) {
        *open = 1;
        if (count == 0)
            throw Undecided{};
        *open = quotientOf(count, sizeOf(target));
    } else if (count != dynamicDim && count != sizeOf(target)) {
        fail("{} has too {} elements for the shape {}", toString(op.type(0)), count < sizeOf(target) ? "few" : "many",
             toString(target));
    }
    return {{op.element(0), target}};
}

Types squeeze(const Operation& op) {
    const Shape& input = op.shape(0);
    const Ints axes = op[attr::squeezeDims];
    if (axes.empty() && !isStatic(input))
        throw Undecided{};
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
    return {{op.element(0), result}};
}

Types expandDims(const Operation& op) {
    return {{op.element(0), withAxis(op.shape(0), axisIn(op.integer(1), op.shape(0).size() + 1), 1)}};
}

Types transpose(const Operation& op) {
    const Shape& input = op.shape(0);
    std::vector<bool> isTaken(input.size());
    Shape result;
    for (const std::int64_t given : op.integers(1, input.size())) {
        const std::size_t axis = axisIn(given, input.size());
        if (isTaken[axis])
            fail("its permutation has axis {} twice", axis);
        isTaken[axis] = true;
        result.push_back(input[axis]);
    }
    return {{op.element(0), result}};
}

Types concatenation(const Operation& op) {
    // TFLite joins scalars into a vector.
    if (op.shape(0).empty() && op.node().op == Op::Concatenation)
        return {{op.element(0), withAxis(commonShape(op, std::nullopt), 0, static_cast<Dim>(op.operandCount()))}};
    return {{op.element(0), commonShape(op, axisIn(axisOf(op), op.shape(0).size()))}};
}

Types pack(const Operation& op) {
    const auto count = static_cast<Dim>(op.operandCount());
    if (op.node().op == Op::Pack && op[attr::valuesCount] != count)
        fail("its values_count is {}, but it has {}", op[attr::valuesCount], formatCount(op.operandCount(), "operand"));
    const Shape shape = commonShape(op, std::nullopt);
    return {{op.element(0), withAxis(shape, axisIn(op[attr::axis], shape.size() + 1), count)}};
}

Types unpack(const Operation& op) {
    Shape shape = op.shape(0);
    const std::size_t axis = axisIn(op[attr::axis], shape.size());
    unifyDims(shape[axis], op[attr::num], "the number of parts");
    shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis));
    return Types(partCount(op), {op.element(0), shape});
}

Types split(const Operation& op) {
    Shape shape = op.shape(1);
    Dim& cut = shape[axisIn(op.integer(0), shape.size())];
    cut = quotientOf(cut, static_cast<Dim>(partCount(op)));
    return Types(partCount(op), {op.element(1), shape});
}

Types splitV(const Operation& op) {
    Shape shape = op.shape(0);
    const std::size_t axis = axisIn(op.integer(2), shape.size());
    Ints sizes = op.integers(1, partCount(op));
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
        parts.push_back({op.element(0), shape});
    }
    return parts;
}

Types pad(const Operation& op) {
    Shape shape = op.shape(0);
    const Ints paddings = op.integers(1, 2 * shape.size());
    for (std::size_t index = 0; index < paddings.size(); ++index)
        shape[index / 2] = sumOf(shape[index / 2], atLeast(0, paddings[index], "a padding"));
    if (op.has(2) && (op.element(2) != op.element(0) || sizeOf(op.shape(2)) != 1))
        fail("its pad value must be one {}", info(op.element(0)).name);
    return {{op.element(0), shape}};
}

Types tile(const Operation& op) {
    Shape shape = op.shape(0);
    const Ints multiples = op.integers(1, shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        shape[axis] = productOf(shape[axis], atLeast(0, multiples[axis], "a multiple"));
    return {{op.element(0), shape}};
}

Types broadcastTo(const Operation& op) {
    const Shape target = op.integers(1);
    for (const Dim dim : target)
        atLeast(0, dim, "a dimension");
    if (!compatible({{}, broadcastShape(op.shape(0), target)}, {{}, target}))
        fail("{} does not broadcast to {}", toString(op.type(0)), toString(target));
    return {{op.element(0), target}};
}

} // namespace infer
} // namespace gs
