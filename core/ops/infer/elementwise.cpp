#include "core/ops/infer/functions.h"

namespace gs::infer {
namespace {

ElementType commonElement(const Operation& op, std::size_t first, std::size_t second) {
    if (op.element(first) != op.element(second))
        fail("its operands are {} and {}, which differ in type", toString(op.type(first)), toString(op.type(second)));
    return op.element(first);
}

} // namespace

Types unknown(const Operation& /*op*/) {
    return {};
}

Types sameAsInput(const Operation& op) {
    return {op.type(0)};
}

Types broadcast(const Operation& op) {
    const ElementType element = commonElement(op, 0, 1);
    if (!op.type(0).shape || !op.type(1).shape)
        return {{element, std::nullopt}};
    return {{element, broadcastShape(op.shape(0), op.shape(1))}};
}

Types comparison(const Operation& op) {
    return {{ElementType::Bool, broadcast(op)[0].shape}};
}

Types select(const Operation& op) {
    const Shape& condition = op.shape(0);
    const Shape& shape = op.shape(1);
    op.expectShape(2, shape);
    if (condition.size() == 1 && !shape.empty())
        unifyDims(condition[0], shape[0], "the first dimension");
    else if (!condition.empty())
        op.expectShape(0, shape);
    return {{commonElement(op, 1, 2), shape}};
}

Types selectV2(const Operation& op) {
    return {{commonElement(op, 1, 2), broadcastShape(op.shape(0), broadcastShape(op.shape(1), op.shape(2)))}};
}

Types addN(const Operation& op) {
    for (std::size_t operand = 1; operand < op.operandCount(); ++operand) {
        commonElement(op, 0, operand);
        op.expectShape(operand, op.shape(0));
    }
    return {op.type(0)};
}

Types dequantize(const Operation& op) {
    return {{ElementType::Float32, op.type(0).shape}};
}

/// The element is the declared one: files often leave a cast's options out.
Types cast(const Operation& op) {
    return {{ElementType::Unknown, op.type(0).shape}};
}

Types reduce(const Operation& op) {
    const Shape& input = op.shape(0);
    std::vector<bool> isReduced(input.size());
    for (const std::int64_t axis : op.integers(1))
        if (!input.empty())
            isReduced[axisIn(axis, input.size())] = true;
    Shape result;
    for (std::size_t axis = 0; axis < input.size(); ++axis)
        if (!isReduced[axis] || op[attr::keepDims])
            result.push_back(isReduced[axis] ? 1 : input[axis]);
    return {{op.element(0), result}};
}

Types argReduce(const Operation& op) {
    Shape shape = op.shape(0);
    shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axisIn(op.integer(1), shape.size())));
    return {{op[attr::outputType], shape}};
}

Types topK(const Operation& op) {
    Shape shape = op.shape(0);
    Dim& last = shape[axisIn(-1, shape.size())];
    if (op.element(1) == ElementType::Int16)
        throw Undecided{};
    const Dim count = atLeast(0, op.integer(1), "k");
    if (last != dynamicDim)
        atLeast(count, last, "the last dimension");
    last = count;
    return {{op.element(0), shape}, {ElementType::Int32, shape}};
}

Types shape(const Operation& op) {
    const auto& input = op.type(0).shape;
    const ElementType element = op[attr::outType] == ElementType::Int64 ? ElementType::Int64 : ElementType::Int32;
    return {{element, Shape{input ? std::ssize(*input) : dynamicDim}}};
}

Types fill(const Operation& op) {
    const Shape shape = op.integers(0);
    for (const Dim dim : shape)
        atLeast(0, dim, "a dimension");
    op.expectShape(1, {});
    return {{op.element(1), shape}};
}

} // namespace gs::infer
