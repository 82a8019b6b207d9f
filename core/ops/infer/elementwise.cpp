#include "core/ops/infer/functions.h"
#include "core/ops/infer/geometry.h"

namespace gs::infer {
namespace {

ElementType commonElement(const Operation& op, Slot first, Slot second) {
    if (op.element(first) != op.element(second))
        fail("its operands are {} and {}, which differ in type", toString(op.type(first)), toString(op.type(second)));
    return op.element(first);
}

} // namespace

Types unknown(const Operation& /*op*/) {
    return {};
}

Types sameAsInput(const Operation& op) {
    return {op.type(unary::input)};
}

Types broadcast(const Operation& op) {
    const ElementType element = commonElement(op, binary::lhs, binary::rhs);
    if (!op.type(binary::lhs).shape || !op.type(binary::rhs).shape)
        return {{element, std::nullopt}};
    return {{element, broadcastShape(op.shape(binary::lhs), op.shape(binary::rhs))}};
}

Types comparison(const Operation& op) {
    return {{ElementType::Bool, broadcast(op)[0].shape}};
}

Types select(const Operation& op) {
    const Shape& condition = op.shape(choice::condition);
    const Shape& shape = op.shape(choice::whenTrue);
    op.expectShape(choice::whenFalse, shape);
    if (condition.size() == 1 && !shape.empty())
        unifyDims(condition[0], shape[0], "the first dimension");
    else if (!condition.empty())
        op.expectShape(choice::condition, shape);
    return {{commonElement(op, choice::whenTrue, choice::whenFalse), shape}};
}

Types selectV2(const Operation& op) {
    return {{commonElement(op, choice::whenTrue, choice::whenFalse),
             broadcastShape(op.shape(choice::condition),
                            broadcastShape(op.shape(choice::whenTrue), op.shape(choice::whenFalse)))}};
}

Types addN(const Operation& op) {
    for (const Slot operand : op.slots()) {
        commonElement(op, variadic::first, operand);
        op.expectShape(operand, op.shape(variadic::first));
    }
    return {op.type(variadic::first)};
}

Types dequantize(const Operation& op) {
    return {{ElementType::Float32, op.type(unary::input).shape}};
}

/// The element is the declared one: files often leave a cast's options out.
Types cast(const Operation& op) {
    return {{ElementType::Unknown, op.type(unary::input).shape}};
}

Types reduce(const Operation& op) {
    const Shape& input = op.shape(reduce::input);
    std::vector<bool> isReduced(input.size());
    for (const std::int64_t axis : op.integers(reduce::axes))
        if (!input.empty())
            isReduced[axisIn(axis, input.size())] = true;
    Shape result;
    for (std::size_t axis = 0; axis < input.size(); ++axis)
        if (!isReduced[axis] || op[attr::keepDims])
            result.push_back(isReduced[axis] ? 1 : input[axis]);
    return {{op.element(reduce::input), result}};
}

Types argReduce(const Operation& op) {
    Shape shape = op.shape(reduce::input);
    shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axisIn(axisOf(op), shape.size())));
    return {{op[attr::outputType], shape}};
}

Types topK(const Operation& op) {
    Shape shape = op.shape(topK::input);
    Dim& last = shape[axisIn(-1, shape.size())];
    if (op.element(topK::count) == ElementType::Int16)
        failNotKnownYet();
    const Dim count = atLeast(0, op.integer(topK::count), "k");
    if (last != dynamicDim)
        atLeast(count, last, "the last dimension");
    last = count;
    return {{op.element(topK::input), shape}, {ElementType::Int32, shape}};
}

Types shape(const Operation& op) {
    const auto& input = op.type(unary::input).shape;
    const ElementType element = op[attr::outType] == ElementType::Int64 ? ElementType::Int64 : ElementType::Int32;
    return {{element, Shape{input ? std::ssize(*input) : dynamicDim}}};
}

Types fill(const Operation& op) {
    const Shape shape = op.integers(fill::shape);
    for (const Dim dim : shape)
        atLeast(0, dim, "a dimension");
    op.expectShape(fill::value, {});
    return {{op.element(fill::value), shape}};
}

} // namespace gs::infer
