#include "core/ir/elements.h"
#include "core/ops/onnx/geometry.h"
#include "core/ops/onnx/inference.h"

#include <algorithm>
#include <cmath>

namespace gs::infer::onnx {

using namespace gs::onnx;

namespace {

std::optional<Shape> broadcastOfAll(const Operation& op) {
    return ifKnown([&] {
        Shape shape;
        for (const Slot operand : op.slots())
            shape = broadcastShape(shape, op.shape(operand));
        return shape;
    });
}

Shape reducedShapeOf(const Operation& op) {
    if (find(op.node(), key::keepsDims).value_or(true))
        return keptShapeOf(op);
    Shape shape = op.shape(unary::input);
    const Ints axes = workingAxesOf(op);
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis)
        shape.erase(shape.begin() + *axis);
    return shape;
}

double onlyNumberIn(const Operation& op, Slot operand) {
    unifyDims(sizeOf(op.shape(operand)), 1, "the size of its " + op.name(operand));
    if (!holdsNumbers(op.element(operand)))
        fail("its {} is no number", op.name(operand));
    return toDouble(numberAt(op.element(operand), op.data(operand), 0));
}

} // namespace

void expectOneElementType(const Operation& op, std::initializer_list<Slot> operands) {
    const Slot first = *operands.begin();
    for (const Slot operand : operands)
        if (op.has(operand) && op.element(operand) != op.element(first))
            fail("its operands are {} and {}, which differ in type", toString(op.type(first)),
                 toString(op.type(operand)));
}

Types likeFirstBroadcast(const Operation& op) {
    return {{op.element(variadic::first), broadcastOfAll(op)}};
}

Types variadic(const Operation& op) {
    for (const Slot operand : op.slots())
        expectOneElementType(op, {variadic::first, operand});
    return likeFirstBroadcast(op);
}

Types clip(const Operation& op) {
    expectOneElementType(op, {unary::input, slot::least, slot::most});
    for (const Slot bound : {slot::least, slot::most})
        if (op.has(bound) && op.type(bound).shape)
            unifyDims(sizeOf(op.shape(bound)), 1, "the size of a bound");
    return sameAsInput(op);
}

Types flags(const Operation& op) {
    return {{ElementType::Bool, op.type(unary::input).shape}};
}

Types where(const Operation& op) {
    expectOneElementType(op, {choice::whenTrue, choice::whenFalse});
    return {{op.element(choice::whenTrue), broadcastOfAll(op)}};
}

Types cast(const Operation& op) {
    const std::optional<ElementType> element =
        op.has(slot::like) ? op.element(slot::like) : find(op.node(), key::castTo);
    if (!element)
        fail("it lacks the attribute to");
    return {{*element, op.type(unary::input).shape}};
}

/// The mask had the type of the data before operator set 10.
Types dropout(const Operation& op) {
    Types types = sameAsInput(op);
    types.resize(op.node().results.size(),
                 {opsetOf(op.node()) < 10 ? op.element(unary::input) : ElementType::Bool, op.type(unary::input).shape});
    return types;
}

Types reduce(const Operation& op) {
    return {{op.element(unary::input), reducedShapeOf(op)}};
}

Types argReduce(const Operation& op) {
    return {{ElementType::Int64, ifKnown([&] { return reducedShapeOf(op); })}};
}

Types topK(const Operation& op) {
    std::optional<Shape> shape = op.type(topK::input).shape;
    if (shape) {
        const std::optional<Dim> count = ifKnown([&] {
            const std::optional<Dim> given = find(op.node(), key::count);
            return atLeast(0, given ? *given : op.integer(topK::count), "k");
        });
        Dim& searched = (*shape)[axisIn(op[attr::axis], shape->size())];
        if (count && searched != dynamicDim)
            atLeast(*count, searched, "the searched dimension");
        searched = count.value_or(dynamicDim);
    }
    return {{op.element(topK::input), shape}, {ElementType::Int64, shape}};
}

Types shape(const Operation& op) {
    const std::optional<Shape> sizes = ifKnown([&] { return measuredSizesOf(op); });
    return {{ElementType::Int64, Shape{sizes ? std::ssize(*sizes) : dynamicDim}}};
}

Types size(const Operation& /*op*/) {
    return {{ElementType::Int64, Shape{}}};
}

Types range(const Operation& op) {
    expectOneElementType(op, {range::start, range::limit, range::delta});
    const std::optional<Dim> count = ifKnown([&] {
        const double distance = onlyNumberIn(op, range::limit) - onlyNumberIn(op, range::start);
        const double steps = std::max(std::ceil(distance / onlyNumberIn(op, range::delta)), 0.0);
        if (!(steps < std::numeric_limits<std::int32_t>::max()))
            fail("its delta does not lead from its start to its limit");
        return static_cast<Dim>(steps);
    });
    return {{op.element(range::start), Shape{count.value_or(dynamicDim)}}};
}

} // namespace gs::infer::onnx
