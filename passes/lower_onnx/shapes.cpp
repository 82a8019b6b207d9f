// Operators that read a shape, or give one to their data.
#include "core/ir/elements.h"
#include "core/ops/axes.h"
#include "core/ops/dialect.h"
#include "core/ops/inference.h"
#include "passes/common/guards.h"
#include "passes/lower_onnx/lowering.h"

#include <algorithm>

namespace gs::passes::onnx {
namespace {

/// A dynamic size is that of one axis of one tensor.
using SizeSource = std::pair<ValueId, std::size_t>;

/// The result is empty unless the axis has its size from exactly one axis of the node's operands.
std::optional<SizeSource> earlierSourceOf(SizeSource size, const Model& model) {
    const Node& node = model[model.producer(size.first)];
    const Operation op(model, node);
    const Shape& shape = *model[size.first].type.shape;
    if (node.op == Op::Reshape && std::ranges::count(shape, dynamicDim) == 1) {
        const Shape& from = op.shape(reshape::input);
        const auto othersOf = [](Shape all) {
            std::erase(all, dynamicDim);
            return sizeOf(all);
        };
        if (std::ranges::count(from, dynamicDim) != 1 || othersOf(from) != othersOf(shape))
            return std::nullopt;
        return SizeSource(node.operands[reshape::input], std::ranges::find(from, dynamicDim) - from.begin());
    }
    std::set<SizeSource> sources;
    for (const Slot slot : op.slots())
        for (std::size_t axis = 0; op.has(slot) && axis < op.shape(slot).size(); ++axis)
            if (op.shape(slot)[axis] == dynamicDim && resultAxisOf(op, {slot, axis, shape.size()}) == size.second)
                sources.emplace(node.operands[slot], axis);
    const bool mayChangeSize = op.actsAs(Op::Slice) || op.actsAs(Op::StridedSlice) || op.actsAs(Op::BroadcastTo);
    return sources.size() == 1 && !mayChangeSize ? std::optional(*sources.begin()) : std::nullopt;
}

/// Two sizes with the same first source are equal.
SizeSource firstSourceOf(SizeSource size, const Model& model) {
    constexpr int mostOperators = 64;
    for (int count = 0; count < mostOperators && model.producer(size.first); ++count) {
        const bool isLowered = !needsLowering(model[model.producer(size.first)].op);
        const auto earlier =
            isLowered ? capture([&] { return earlierSourceOf(size, model); }).value_or(std::nullopt) : std::nullopt;
        if (!earlier)
            break;
        size = *earlier;
    }
    return size;
}

/// If the target has just the input's dynamic sizes, they cancel, and the size that it leaves open is fixed.
std::optional<Dim> openSizeOf(const std::vector<Dimension>& target, ValueRef input, const Model& model) {
    std::multiset<SizeSource> given;
    std::multiset<SizeSource> asked;
    Shape fixedOfInput;
    Shape fixedOfTarget;
    for (std::size_t axis = 0; axis < input.shape().size(); ++axis) {
        if (input.shape()[axis] == dynamicDim)
            given.insert(firstSourceOf({input.id(), axis}, model));
        else
            fixedOfInput.push_back(input.shape()[axis]);
    }
    for (const Dimension& dimension : target) {
        if (!dimension.known && !dimension.of)
            return std::nullopt;
        if (!dimension.known)
            asked.insert(firstSourceOf({dimension.of, dimension.axis}, model));
        else if (dimension.known != dynamicDim)
            fixedOfTarget.push_back(*dimension.known);
    }
    if (given != asked || sizeOf(fixedOfTarget) == 0)
        return std::nullopt;
    return quotientOf(sizeOf(fixedOfInput), sizeOf(fixedOfTarget));
}

ValueRef reshapeAsAsked(Emitter& emit) {
    const ValueRef input = emit.input();
    const ValueRef target = emit[reshape::shape];
    Extents extents = emit.extentsIn(target);
    std::vector<Dimension> traced = *traceDimensions(target, emit.builder);
    const bool copiesForZero = !emit[key::allowsZero];
    if (copiesForZero && !target.isConstant() && !comesFromShapes(target, emit.builder.model()))
        decline("its shape is data, in which a 0 would mean something else to TFLite");
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        if (traced[axis].known != 0 || !copiesForZero)
            continue;
        extents[axis] = emit.extentOf(input, axisIn(static_cast<Dim>(axis), input.shape().size()));
        traced[axis] = {extents[axis].computed ? std::nullopt : std::optional(extents[axis].size), input.id(), axis};
    }
    const auto open = std::ranges::find(traced, dynamicDim, &Dimension::known);
    if (open != traced.end())
        extents[open - traced.begin()] = openSizeOf(traced, input, emit.builder.model()).value_or(dynamicDim);
    return emit.reshaped(input, extents);
}

} // namespace

Values passOn(Emitter& emit) {
    const ValueRef isTraining = emit.node.is(Op::OnnxDropout) ? emit[slot::isTraining] : ValueRef();
    if (isTraining && !isClearedConstant(isTraining))
        decline("it may be in training mode, where it drops elements at random. Export the model for inference");
    if (emit.node.results().size() == 1)
        return {emit.input()};
    return {emit.input(), emit.broadcast(emit.number(1, emit.node.result(1).element()), emit.extentsOf(emit.input()))};
}

ValueRef measure(Emitter& emit) {
    if (emit.node.is(Op::OnnxSize))
        return emit.reshaped(emit.vectorOf({emit.productOfAll(emit.extentsOf(emit.input()))}), Shape{});
    const auto [first, end] = emit.operation.dialect().measuredAxes(*emit.node, std::ssize(emit.input().shape()));
    return emit.sliced(emit.add(Draft(Op::Shape, {emit.input()}).set(attr::outType, ElementType::Int64)), 0, first,
                       end - first);
}

ValueRef filling(Emitter& emit) {
    using enum ElementType;
    const ValueRef value = emit[fill::value] ? emit.reshaped(emit[fill::value], Shape{}) : emit.number(0);
    if (std::ranges::count(std::array{Float32, Int32, Int64, Bool}, value.element()) == 0)
        decline("TFLite's Fill does not take {}", info(value.element()).name);
    const Shape shape = shapeWith(emit.extentsIn(emit[fill::shape]));
    return emit.add({Op::Fill, {asIndices(emit[fill::shape], emit.builder), value}}, shape);
}

/// A limit that lies behind the start gives nothing in ONNX, and an error in TFLite.
ValueRef counting(Emitter& emit) {
    const auto scalarOf = [&](Slot operand) { return emit.reshaped(emit[operand], Shape{}); };
    const ValueRef start = scalarOf(range::start);
    const ValueRef delta = scalarOf(range::delta);
    const auto limitedBy = [&](Op op) { return emit.apply(op, scalarOf(range::limit), start); };
    if (const ValueRef given = emit.node[range::delta]; given.isConstant()) {
        const bool rises = toDouble(numberAt(given.element(), *given->data, 0)) > 0;
        return emit.add({Op::Range, {start, limitedBy(rises ? Op::Maximum : Op::Minimum), delta}});
    }
    const ValueRef limit =
        emit.select(emit.apply(Op::Greater, delta, 0), limitedBy(Op::Maximum), limitedBy(Op::Minimum));
    return emit.add({Op::Range, {start, limit, delta}});
}

ValueRef reshaping(Emitter& emit) {
    if (emit.node.is(Op::OnnxReshape))
        return reshapeAsAsked(emit);
    const Extents extents = emit.extentsOf(emit.input());
    const Dim axis = emit[attr::axis] + (emit[attr::axis] < 0 ? std::ssize(extents) : 0);
    return emit.reshaped(emit.input(), Extents{emit.productOfAll(std::span(extents).first(axis)),
                                               emit.productOfAll(std::span(extents).subspan(axis))});
}

ValueRef unitAxes(Emitter& emit) {
    const Ints axes = unitAxesOf(emit.operation);
    return emit.node.is(Op::OnnxSqueeze) ? emit.withoutAxes(emit.input(), axes) : emit.withUnitAxes(emit.input(), axes);
}

/// Unlike TFLite's BroadcastTo, it keeps the input's own size where it asks for 1.
ValueRef expansion(Emitter& emit) {
    const Extents own = emit.extentsOf(emit.input());
    Extents extents = emit.extentsIn(emit[broadcastTo::shape]);
    extents.insert(extents.begin(), own.size() - std::min(own.size(), extents.size()), 1);
    for (auto asked = extents.end() - std::ssize(own); const Extent& given : own) {
        if (asked->size == 1 || (!given.computed && given.size != 1))
            *asked = given;
        else if (asked->computed && given.computed)
            *asked = Extent(emit.apply(Op::Maximum, asked->computed, given.computed));
        ++asked;
    }
    return emit.broadcast(emit.input(), extents);
}

} // namespace gs::passes::onnx
