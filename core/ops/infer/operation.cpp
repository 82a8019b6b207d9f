#include "core/ops/infer/operation.h"

#include "core/base/limits.h"
#include "core/base/words.h"

#include <algorithm>

namespace gs {

void failNotKnownYet() {
    failAs(ErrorKind::NotKnownYet, "a shape or an index that it needs is known only when the model runs");
}

Operation::Operation(const Overlay& model, const Node& node) : _node(&node), _operands(node.operands.size()) {
    for (std::size_t index = 0; index < _operands.size(); ++index)
        if (const ValueId id = node.operands[index])
            _operands[index] = Operand::of(model[id]);
}

const TensorType& Operation::type(Slot operand) const {
    if (!has(operand))
        fail("its operand {} is missing", name(operand));
    return *_operands[operand].type;
}

const Shape& Operation::shape(Slot operand) const {
    const auto& shape = type(operand).shape;
    if (!shape)
        failNotKnownYet();
    return *shape;
}

const Shape& Operation::shape(Slot operand, std::size_t rank) const {
    if (shape(operand).size() != rank)
        fail("its {} must have rank {}, but is {}", name(operand), rank, toString(type(operand)));
    return shape(operand);
}

const Bytes& Operation::data(Slot operand) const {
    if (!type(operand).shape || !_operands[operand].data)
        failNotKnownYet();
    return *_operands[operand].data;
}

Ints Operation::storedIntegers(Slot operand) const {
    const bool isWide = element(operand) == ElementType::Int64;
    if (!isWide && element(operand) != ElementType::Int32)
        fail("its {} must be i32 or i64, but is {}", name(operand), toString(type(operand)));
    const Bytes& bytes = data(operand);
    Ints values(static_cast<std::size_t>(sizeOf(shape(operand))));
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = isWide ? bytes.load<std::int64_t>(index * 8) : bytes.load<std::int32_t>(index * 4);
    return values;
}

Ints Operation::bounds(Slot operand) const {
    Ints values = storedIntegers(operand);
    if (element(operand) == ElementType::Int64)
        std::ranges::transform(values, values.begin(), saturateIndex);
    return values;
}

Ints Operation::integers(Slot operand) const {
    Ints values = actsAs(Op::StridedSlice) ? bounds(operand) : storedIntegers(operand);
    for (const std::int64_t value : values)
        if (!std::in_range<std::int32_t>(value))
            fail("its {} holds {}, which is out of range", name(operand), value);
    return values;
}

Ints Operation::integers(Slot operand, std::size_t count) const {
    Ints values = integers(operand);
    if (values.size() != count)
        fail("its {} must hold {}, but holds {}", name(operand), formatCount(count, "number"), values.size());
    return values;
}

void Operation::expectShape(Slot operand, const Shape& expected) const {
    if (has(operand) && !compatible(type(operand), {element(operand), expected}))
        fail("its {} must have the shape {}, but is {}", name(operand), toString(expected), toString(type(operand)));
}

Dim sumOf(Dim a, Dim b) {
    return a == dynamicDim || b == dynamicDim ? dynamicDim : a + b;
}

Dim productOf(Dim a, Dim b) {
    return sizeOf(std::array{a, b});
}

Dim quotientOf(Dim whole, Dim parts) {
    if (whole == dynamicDim)
        return dynamicDim;
    if (parts <= 0 || whole % parts != 0)
        fail("{} does not divide into {} equal parts", whole, parts);
    return whole / parts;
}

Dim unifyDims(Dim a, Dim b, std::string_view what) {
    if (a != b && a != dynamicDim && b != dynamicDim)
        fail("{} is both {} and {}", what, a, b);
    return a == dynamicDim ? b : a;
}

Dim sizeOf(std::span<const Dim> shape) {
    if (std::ranges::find(shape, dynamicDim) != shape.end())
        return dynamicDim;
    const auto count = elementCount(shape);
    if (!count)
        fail("the shape {} is impossible", toString(Shape(shape.begin(), shape.end())));
    return *count;
}

Shape broadcastShape(const Shape& a, const Shape& b) {
    Shape result(std::max(a.size(), b.size()));
    for (std::size_t back = 1; back <= result.size(); ++back) {
        const Dim x = back <= a.size() ? a[a.size() - back] : 1;
        const Dim y = back <= b.size() ? b[b.size() - back] : 1;
        if (x != y && x != 1 && y != 1 && x != dynamicDim && y != dynamicDim)
            fail("the shapes {} and {} do not broadcast", toString(a), toString(b));
        result[result.size() - back] = x == 1 || (x == dynamicDim && y != 1) ? y : x;
    }
    return result;
}

std::int32_t saturateIndex(std::int64_t index) {
    constexpr std::int64_t largest = std::numeric_limits<std::int32_t>::max();
    return static_cast<std::int32_t>(std::clamp(index, -largest, largest));
}

std::size_t axisIn(std::int64_t axis, std::size_t rank) {
    const auto count = static_cast<std::int64_t>(rank);
    if (axis < -count || axis >= count)
        fail("there is no axis {} at rank {}", axis, rank);
    return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

Dim atLeast(Dim least, Dim value, std::string_view what) {
    if (value < least)
        fail("{} must be at least {}, but is {}", what, least, value);
    return value;
}

} // namespace gs
