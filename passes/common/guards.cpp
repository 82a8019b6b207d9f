#include "passes/common/guards.h"

#include "core/base/words.h"
#include "core/ops/inference.h"
#include "passes/common/upstream.h"

#include <algorithm>

namespace gs::passes {

OrMiss<Floats> floatConstant(NodeRef owner, ValueRef value, std::string_view role) {
    if (value.producer().is(Op::Dequantize, Op::Densify) || value->isEncoded())
        return miss(owner, "its {} is stored compressed; expand-weights undoes that", role);
    if (!value.isConstant())
        return miss(owner, "its {} is not a constant", role);
    if (value.element() != ElementType::Float32)
        return miss(owner, "its {} is {}, not f32", role, info(value.element()).name);
    return value->data->elements<float>(static_cast<std::size_t>(sizeOf(value.shape())));
}

OrMiss<void> usedOnce(NodeRef node) {
    if (node.result().isPinned())
        return miss(node, "its result is also an output");
    if (!node.result().hasOneUse())
        return miss(node, "its result is also used elsewhere");
    return {};
}

OrMiss<void> isFloat32(NodeRef node) {
    if (node.result().element() != ElementType::Float32)
        return miss(node, "it computes in {}, where the rounding would change; rewrite the float model, then quantize",
                    info(node.result().element()).name);
    return {};
}

OrMiss<void> sameScale(NodeRef culprit, ValueRef a, ValueRef b) {
    if (a.element() != b.element() ||
        (a.element() != ElementType::Float32 && !a->quantization.sameMeaning(b->quantization)))
        return miss(culprit, "it changes the scale or the zero point");
    if (a->quantization.scale.size() > 1)
        return miss(culprit, "its data has a scale for each channel");
    return {};
}

OrMiss<void> hasTrueShape(NodeRef reader, ValueRef value, Builder& builder) {
    const Model& model = builder.model();
    const NodeId cause = findUpstream(model, value.id(), [&](const Node& node, ValueId result) {
        // A writer that sets has_rank also marks dynamic dimensions.
        if (!model[result].details.has("has_rank") || !isStatic(model[result].type.shape.value_or(Shape{})))
            return Search::NotThisWay;
        const Types inferred = inferTypes(Operation(model, node)).value_or(Types{});
        const bool isFixed = !inferred.empty() && std::ranges::all_of(inferred, [](const TensorType& type) {
            return type.shape && isStatic(*type.shape);
        });
        return !isFixed && info(node.op).family != Family::Recurrent ? Search::Found : Search::GoOn;
    });
    if (!cause)
        return {};
    return miss(reader, "the shape of its input comes from the {} {}, and may differ from what the file declares",
                titleOf(model[cause]), inQuotes(nameOf(model, model[cause])));
}

bool sameShapeGivenSize(const Shape& a, const Shape& b) {
    const auto open = std::ranges::count(a, dynamicDim);
    return a == b && (open == 0 || (open == 1 && std::ranges::count(a, 0) == 0));
}

OrMiss<Draft> reshapeTo(Builder& builder, ValueRef input, const Shape& shape) {
    constexpr std::size_t mostInOptions = 8;
    if (!sameShapeGivenSize(shape, shape))
        return miss(builder.root(), "a Reshape to {} would need a shape that is computed while the model runs",
                    toString(shape));
    Draft reshape(Op::Reshape, {input, builder.integers(shape)});
    // Some runtimes read only the option. There, [0] means a scalar.
    if (shape.size() <= mostInOptions && shape != Shape{0})
        reshape.set(attr::newShape, shape);
    return reshape;
}

bool onlyReshapes(NodeRef node) {
    return node.is(Op::Reshape, Op::Squeeze, Op::ExpandDims);
}

bool isPackable(ElementType element) {
    using enum ElementType;
    return element == Float32 || element == Int32 || element == Int16 || element == Int8 || element == UInt8;
}

} // namespace gs::passes
