#include "passes/lower_onnx/emitter.h"

#include "core/base/words.h"
#include "core/ir/elements.h"
#include "core/ops/inference.h"
#include "passes/common/guards.h"
#include "passes/common/joining.h"
#include "passes/common/weights.h"

#include <algorithm>

namespace gs::passes::onnx {
namespace {

/// For an operator that broadcasts, the limit holds only where it does so.
std::size_t highestRankIn(Op op) {
    using enum Op;
    static const std::map<std::size_t, std::vector<Op>> limited{
        {4, {Equal, FloorMod, Greater, GreaterEqual, Less, LessEqual, LogicalAnd, LogicalOr, NotEqual, Pow, PRelu}},
        {5, {BatchMatMul, Div, Maximum, Minimum, Pad, PadV2, SelectV2, StridedSlice}},
        {6, {Add, Mul, Sub, Transpose}},
        {8, {BroadcastTo, Squeeze}},
    };
    for (const auto& [rank, ops] : limited)
        if (std::ranges::count(ops, op) > 0)
            return rank;
    return limits::rank;
}

[[noreturn]] void declineRank(Op op, std::size_t rank) {
    decline("it would need a {} of rank {}, and TFLite takes up to {}", info(op).title, rank, highestRankIn(op));
}

bool hasOneOpenSize(const Shape& shape) {
    return sameShapeGivenSize(shape, shape);
}

} // namespace

Shape shapeWith(const Extents& extents) {
    Shape shape(extents.size());
    std::ranges::transform(extents, shape.begin(), &Extent::size);
    return shape;
}

bool isClearedConstant(ValueRef value) {
    return value.isConstant() && value->data->isAllZero();
}

ValueRef Emitter::operator[](Slot slot) {
    const ValueRef operand = node[slot];
    return _narrows && operand && operand.element() == ElementType::Int64 ? asIndices(operand, builder) : operand;
}

ValueRef Emitter::add(const Draft& draft, const std::optional<Shape>& shape) {
    const Value declared{.type = {builder.ref(draft.data()).element(), shape}};
    const ValueRef result = shape ? builder.addMany(draft, {lowerCase(info(draft.op()).name)}, {&declared, 1})[0]
                                  : builder.add(draft, lowerCase(info(draft.op()).name));
    if (const std::optional<Shape> precise = mostPrecise(result->type.shape, shape); precise != result->type.shape)
        builder.refine(result, *precise);
    const bool isLimited = info(draft.op()).has(Trait::MovesData) || draft.op() == Op::BatchMatMul;
    if (isLimited && result.shape().size() > highestRankIn(draft.op()))
        declineRank(draft.op(), result.shape().size());
    return result;
}

Values Emitter::broadcastForKernel(Op op, Values operands) {
    Shape shape;
    for (const ValueRef operand : operands)
        shape = broadcastShape(shape, operand.shape());
    if (shape.size() <= highestRankIn(op))
        return operands;
    if (!isStatic(shape) || highestRankIn(op) > 4)
        declineRank(op, shape.size());
    for (ValueRef& operand : operands)
        operand = broadcast(operand, Extents(shape.begin(), shape.end()));
    return operands;
}

ValueRef Emitter::apply(Op op, ValueRef left, ValueRef right) {
    return add({op, broadcastForKernel(op, {left, right})});
}

ValueRef Emitter::select(ValueRef condition, ValueRef whenTrue, ValueRef whenFalse) {
    return add({Op::SelectV2, broadcastForKernel(Op::SelectV2, {condition, whenTrue, whenFalse})});
}

ValueRef Emitter::reduced(Op op, ValueRef x, const Ints& axes, bool keepsDims) {
    return axes.empty() ? x : add(Draft(op, {x, builder.integers(axes)}).set(attr::keepDims, keepsDims));
}

ValueRef Emitter::cast(ValueRef x, ElementType element) {
    return castTo(element, x, builder);
}

ValueRef Emitter::number(double value, ElementType element) {
    if (element == ElementType::Float32)
        return builder.scalar(static_cast<float>(value));
    std::string data;
    if (!appendNumber(data, element, static_cast<std::int64_t>(value)))
        raiseDefect("{} is no {}", value, info(element).name);
    return builder.constant(fmt::format("{}_{}", info(element).name, value),
                            Tensor{{element, Shape{}}, Bytes::from(std::move(data))});
}

ValueRef Emitter::floats(std::string_view name, Shape shape, Floats elements) {
    return builder.floats(builder.scopeName(name), std::move(shape), std::move(elements));
}

ValueRef Emitter::indices(const Ints& elements, Shape shape) {
    return builder.constant(builder.scopeName("indices"),
                            Tensor{{ElementType::Int32, std::move(shape)},
                                   Bytes::from(std::vector<std::int32_t>(elements.begin(), elements.end()))});
}

bool Emitter::isMovable(ValueRef x) const {
    const ValueRef stored = x.producer().is(Op::Dequantize) ? x.producer().input() : x;
    return stored.isConstant() && isStoredAsIs(stored.element()) && sizeOf(stored.shape()) > 0;
}

ValueRef Emitter::transposed(ValueRef x, const Permutation& order) {
    if (order == identityOfRank(order.size()))
        return x;
    return isMovable(x) ? transposedWeights(x, order, builder) : add({Op::Transpose, {x, builder.integers(order)}});
}

ValueRef Emitter::turned(ValueRef x, const Permutation& order) {
    if (isMovable(x) || order == identityOfRank(order.size()))
        return transposed(x, order);
    const Value declared{.type = {x.element(), permuted(x.shape(), order)}, .quantization = x->quantization};
    return builder.define(builder.declare(x->name + "_turned", declared),
                          {Op::Transpose, {x, builder.integers(order)}});
}

ValueRef Emitter::reshaped(ValueRef x, const Extents& extents) {
    const Shape shape = shapeWith(extents);
    if (x->type.shape && sameShapeGivenSize(x.shape(), shape))
        return x;
    if (isMovable(x) && isStatic(shape))
        return reshapedWeights(x, shape, builder);
    if (hasOneOpenSize(shape))
        return add(orDecline(reshapeTo(builder, x, shape)));
    return add({Op::Reshape, {x, vectorOf(extents)}}, shape);
}

/// A Reshape is what every runtime has, and needs no computed shape if only one size is dynamic.
ValueRef Emitter::withUnitAxes(ValueRef x, const Ints& axes) {
    Shape shape = x.shape();
    for (const Dim axis : axes)
        shape.insert(shape.begin() + axis, 1);
    if (hasOneOpenSize(shape))
        return reshaped(x, shape);
    for (const Dim axis : axes)
        x = add({Op::ExpandDims, {x, builder.integer(axis)}});
    return x;
}

ValueRef Emitter::withoutAxes(ValueRef x, const Ints& axes) {
    Shape shape = x.shape();
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis)
        shape.erase(shape.begin() + *axis);
    if (axes.empty())
        return x;
    return hasOneOpenSize(shape) ? reshaped(x, shape) : add(Draft(Op::Squeeze, {x}).set(attr::squeezeDims, axes));
}

ValueRef Emitter::broadcast(ValueRef x, const Extents& extents) {
    const Shape shape = shapeWith(extents);
    if (isStatic(shape) && x.hasStaticShape() && sizeOf(shape) == sizeOf(x.shape()))
        return reshaped(x, shape);
    return add({Op::BroadcastTo, {x, vectorOf(extents)}}, shape);
}

ValueRef Emitter::sliced(ValueRef x, const std::vector<Stride>& strides) {
    Ints begins;
    Ints ends;
    Ints steps;
    std::int64_t openEnds = 0;
    bool takesAll = true;
    for (const auto [begin, step, count] : strides) {
        const Dim end = count == 0 ? 0 : begin + (count - 1) * step + (step > 0 ? 1 : -1);
        const bool isOpen = count == dynamicDim || end < 0;
        takesAll &= count == x.shape()[begins.size()] && step == 1;
        openEnds |= std::int64_t{isOpen} << begins.size();
        begins.push_back(count == 0 ? 0 : begin);
        ends.push_back(isOpen ? 0 : end);
        steps.push_back(count == 0 ? 1 : step);
    }
    if (takesAll)
        return x;
    return add(Draft(Op::StridedSlice, {x, builder.integers(begins), builder.integers(ends), builder.integers(steps)})
                   .set(attr::endMask, openEnds));
}

ValueRef Emitter::sliced(ValueRef x, std::size_t axis, Dim begin, Dim count) {
    if (isMovable(x) && count > 0) {
        Ints positions = identityOfRank(static_cast<std::size_t>(begin + count));
        positions.erase(positions.begin(), positions.begin() + begin);
        return picked(x, axis, positions);
    }
    std::vector<Stride> strides(x.shape().size());
    std::ranges::transform(x.shape(), strides.begin(), [](Dim size) { return Stride{0, 1, size}; });
    strides[axis] = {begin, 1, count};
    return sliced(x, strides);
}

ValueRef Emitter::marginsOperand(const std::vector<Margin>& margins) {
    std::vector<std::int32_t> counts;
    for (const auto [before, after] : margins)
        counts.insert(counts.end(), {saturateIndex(before), saturateIndex(after)});
    return builder.constant(builder.scopeName("paddings"), Tensor{{ElementType::Int32, Shape{std::ssize(margins), 2}},
                                                                  Bytes::from(std::move(counts))});
}

ValueRef Emitter::padded(ValueRef x, std::vector<Margin> margins, ValueRef filler) {
    Ints begins;
    Ints ends;
    std::int64_t openEnds = 0;
    for (auto& [before, after] : margins) {
        openEnds |= std::int64_t{after >= 0} << begins.size();
        begins.push_back(std::max<Dim>(-before, 0));
        ends.push_back(std::min<Dim>(after, 0));
        before = std::max<Dim>(before, 0);
        after = std::max<Dim>(after, 0);
    }
    if (margins != std::vector<Margin>(margins.size()))
        x = add(filler ? Draft(Op::PadV2, {x, marginsOperand(margins), filler})
                       : Draft(Op::Pad, {x, marginsOperand(margins)}));
    if (begins == Ints(begins.size()) && ends == begins)
        return x;
    return add(Draft(Op::StridedSlice,
                     {x, builder.integers(begins), builder.integers(ends), builder.integers(Ints(begins.size(), 1))})
                   .set(attr::endMask, openEnds));
}

ValueRef Emitter::picked(ValueRef x, std::size_t axis, const Ints& positions) {
    if (x.shape()[axis] == std::ssize(positions) && positions == identityOfRank(positions.size()))
        return x;
    if (isMovable(x))
        return pickedWeights(x, axis, positions, builder);
    return add(
        Draft(Op::Gather, {x, indices(positions, {std::ssize(positions)})}).set(attr::axis, static_cast<Dim>(axis)));
}

ValueRef Emitter::joined(const Values& parts, Dim axis) {
    return parts.size() == 1 ? parts[0] : add(joinParts(parts, axis, builder));
}

Extent Emitter::extentOf(ValueRef x, std::size_t axis) {
    if (x.shape()[axis] != dynamicDim)
        return x.shape()[axis];
    if (!_shapes.contains(x.id()))
        _shapes[x.id()] = add(Draft(Op::Shape, {x}).set(attr::outType, ElementType::Int32));
    return Extent(sliced(_shapes[x.id()], 0, static_cast<Dim>(axis), 1));
}

Extents Emitter::extentsOf(ValueRef x) {
    Extents extents;
    while (extents.size() < x.shape().size())
        extents.push_back(extentOf(x, extents.size()));
    return extents;
}

Extents Emitter::extentsIn(ValueRef sizes) {
    const auto dimensions = traceDimensions(sizes, builder);
    if (!dimensions)
        declineUnlessFixed("the rank of its result");
    const ValueRef narrow = reshaped(asIndices(sizes, builder), Shape{std::ssize(*dimensions)});
    Extents extents;
    for (const Dimension& dimension : *dimensions)
        extents.push_back(dimension.known ? Extent(*dimension.known)
                                          : Extent(sliced(narrow, 0, std::ssize(extents), 1)));
    return extents;
}

Extent Emitter::calculate(Op op, Extent a, Extent b, Dim ifFixed) {
    if (!a.computed && !b.computed)
        return ifFixed;
    const Dim neutral = op == Op::Mul ? 1 : 0;
    if (a.size == neutral || b.size == neutral)
        return a.size == neutral ? b : a;
    return Extent(apply(op, vectorOf({a}), vectorOf({b})));
}

Extent Emitter::productOfAll(std::span<const Extent> extents) {
    Extent product = 1;
    for (const Extent& extent : extents)
        product = times(product, extent);
    return product;
}

ValueRef Emitter::vectorOf(const Extents& extents) {
    Values parts;
    for (auto next = extents.begin(); next != extents.end() || parts.empty();) {
        const auto computed =
            std::find_if(next, extents.end(), [](const Extent& extent) { return bool{extent.computed}; });
        if (computed != next || computed == extents.end())
            parts.push_back(builder.integers(shapeWith({next, computed})));
        if (computed != extents.end())
            parts.push_back(computed->computed);
        next = computed == extents.end() ? computed : computed + 1;
    }
    return joined(parts, 0);
}

ValueRef Emitter::placesAlong(ValueRef x, std::size_t axis) {
    const ValueRef count = reshaped(vectorOf({extentOf(x, axis)}), Shape{});
    return add({Op::Range, {builder.integer(0), count, builder.integer(1)}});
}

} // namespace gs::passes::onnx
