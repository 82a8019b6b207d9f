#include "core/ir/elements.h"
#include "core/ops/infer/functions.h"
#include "core/ops/infer/geometry.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace gs::infer {
namespace {

void expectElementOf(const Operation& op, Slot operand, Slot model) {
    if (op.element(operand) != op.element(model))
        fail("its {} is {}, and its {} is {}", op.name(operand), toString(op.type(operand)), op.name(model),
             toString(op.type(model)));
}

void expectOneElement(const Operation& op, Slot operand) {
    unifyDims(sizeOf(op.shape(operand)), 1, "the size of its " + op.name(operand));
}

Shape shapeIn(const Operation& op, Slot operand) {
    Shape shape = op.integers(operand);
    for (const Dim dim : shape)
        atLeast(0, dim, "a dimension");
    return shape;
}

double numberIn(const Operation& op, Slot operand) {
    expectOneElement(op, operand);
    expectElementOf(op, operand, range::start);
    if (!holdsNumbers(op.element(operand)))
        fail("its {} is no number", op.name(operand));
    return toDouble(numberAt(op.element(operand), op.data(operand), 0));
}

} // namespace

Types range(const Operation& op) {
    const std::optional<Dim> count = ifKnown([&] {
        double steps = (numberIn(op, range::limit) - numberIn(op, range::start)) / numberIn(op, range::delta);
        if (op.element(range::start) == ElementType::Float32)
            steps = static_cast<float>(numberIn(op, range::limit) - numberIn(op, range::start)) /
                    static_cast<float>(numberIn(op, range::delta));
        if (!(steps >= 0 && steps < std::numeric_limits<std::int32_t>::max()))
            fail("its delta does not lead from its start to its limit");
        return static_cast<Dim>(std::ceil(steps));
    });
    return {{op.element(range::start), Shape{count.value_or(dynamicDim)}}};
}

Types rank(const Operation& /*op*/) {
    return {{ElementType::Int32, Shape{}}};
}

Types broadcastArguments(const Operation& op) {
    const Dim left = op.shape(binary::lhs, 1)[0];
    const Dim right = op.shape(binary::rhs, 1)[0];
    return {{op.element(binary::lhs), Shape{std::min(left, right) == dynamicDim ? dynamicDim : std::max(left, right)}}};
}

Types oneHot(const Operation& op) {
    Shape shape = op.shape(oneHot::indices);
    const Dim depth = ifKnown([&] { return atLeast(0, op.integer(oneHot::depth), "the depth"); }).value_or(dynamicDim);
    shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(axisIn(op[attr::axis], shape.size() + 1)), depth);
    expectOneElement(op, oneHot::on);
    expectOneElement(op, oneHot::off);
    expectElementOf(op, oneHot::off, oneHot::on);
    return {{op.element(oneHot::on), shape}};
}

Types bucketize(const Operation& op) {
    return {{ElementType::Int32, op.type(unary::input).shape}};
}

Types where(const Operation& op) {
    const Shape& shape = op.shape(unary::input);
    const std::optional<Dim> count = ifKnown([&] {
        if (!holdsNumbers(op.element(unary::input)))
            failNotKnownYet();
        const Bytes& data = op.data(unary::input);
        Dim found = 0;
        for (std::size_t index = 0; std::cmp_less(index, sizeOf(shape)); ++index)
            found += toDouble(numberAt(op.element(unary::input), data, index)) != 0 ? 1 : 0;
        return found;
    });
    return {{ElementType::Int64, Shape{count.value_or(dynamicDim), std::ssize(shape)}}};
}

/// A quantized table may give floats, so the element is the declared one.
Types embeddingLookup(const Operation& op) {
    Shape shape = op.shape(embedding::table);
    shape[axisIn(0, shape.size())] = op.shape(embedding::indices, 1)[0];
    return {{ElementType::Unknown, shape}};
}

Types reverseSequence(const Operation& op) {
    const Shape& shape = op.shape(reverseSequence::input);
    const std::size_t batchAxis = axisIn(op[attr::batchAxis], shape.size());
    if (batchAxis == axisIn(op[attr::sequenceAxis], shape.size()))
        fail("its sequences and its batch have the same axis");
    op.expectShape(reverseSequence::lengths, {shape[batchAxis]});
    return {op.type(reverseSequence::input)};
}

Types scatterNd(const Operation& op) {
    const Shape shape = shapeIn(op, scatter::shape);
    Shape updates = op.shape(scatter::indices);
    const Dim depth = updates[axisIn(-1, updates.size())];
    if (depth == dynamicDim)
        failNotKnownYet();
    atLeast(depth, std::ssize(shape), "the rank of its result");
    updates.pop_back();
    updates.insert(updates.end(), shape.begin() + depth, shape.end());
    op.expectShape(scatter::updates, updates);
    return {{op.element(scatter::updates), shape}};
}

Types sparseToDense(const Operation& op) {
    const Shape shape = shapeIn(op, sparseToDense::shape);
    const Shape& indices = op.shape(sparseToDense::indices);
    unifyDims(indices.size() == 2 ? indices[1] : 1, std::ssize(shape), "the rank of its result");
    const Dim count = indices.size() == 2 ? indices[0] : sizeOf(indices);
    if (!op.shape(sparseToDense::values).empty())
        op.expectShape(sparseToDense::values, {count});
    expectOneElement(op, sparseToDense::fill);
    expectElementOf(op, sparseToDense::fill, sparseToDense::values);
    return {{op.element(sparseToDense::values), shape}};
}

Types segments(const Operation& op) {
    Shape shape = op.shape(segments::input);
    const Shape& ids = op.shape(segments::ids);
    atLeast(std::ssize(ids), std::ssize(shape), "the rank of its input");
    op.expectShape(segments::ids, Shape(shape.begin(), shape.begin() + std::ssize(ids)));
    const std::optional<Dim> count = ifKnown([&] {
        if (op.has(segments::count))
            return op.integer(segments::count);
        const Ints sorted = op.integers(segments::ids);
        return sorted.empty() ? 0 : sorted.back() + 1;
    });
    shape.erase(shape.begin(), shape.begin() + std::ssize(ids));
    shape.insert(shape.begin(), count ? atLeast(0, *count, "the number of segments") : dynamicDim);
    return {{op.element(segments::input), shape}};
}

Types updateSlice(const Operation& op) {
    const Shape& shape = op.shape(updateSlice::input);
    const Shape& update = op.shape(updateSlice::update, shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        if (shape[axis] != dynamicDim)
            atLeast(update[axis], shape[axis], "a dimension that is updated");
    op.expectShape(updateSlice::start, {std::ssize(shape)});
    expectElementOf(op, updateSlice::update, updateSlice::input);
    return {op.type(updateSlice::input)};
}

Types realFourier(const Operation& op) {
    Shape shape = op.shape(fourier::input);
    const Ints lengths = op.integers(fourier::lengths, 2);
    if (!std::ranges::all_of(
            lengths, [](Dim length) { return length > 0 && std::has_single_bit(static_cast<std::uint64_t>(length)); }))
        fail("its lengths must be powers of two");
    shape[axisIn(-2, shape.size())] = lengths[0];
    shape.back() = lengths[1] / 2 + 1;
    return {{ElementType::Complex64, shape}};
}

Types partOfComplex(const Operation& op) {
    const bool isDouble = op.element(unary::input) == ElementType::Complex128;
    return {{isDouble ? ElementType::Float64 : ElementType::Float32, op.type(unary::input).shape}};
}

} // namespace gs::infer
