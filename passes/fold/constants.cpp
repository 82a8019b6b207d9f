// What depends on constants and static shapes alone is computed now.

#include "core/interpreter/kernels/kernels.h"
#include "core/ir/elements.h"
#include "core/ops/inference.h"
#include "core/verify/model_check.h"
#include "passes/common/dimensions.h"
#include "passes/common/guards.h"
#include "passes/rules.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace {

OrMiss<void> givesNoOutput(NodeRef node) {
    if (std::ranges::any_of(node.results(), &ValueRef::isPinned))
        return miss(node, "its result is an output, which not every runtime allows to be a constant");
    return {};
}

/// The size of the results, if a file can hold them as constants.
OrMiss<double> sizeOfResults(NodeRef node) {
    if (!hasKernel(node.op()))
        return miss(node, "Graphstep cannot run it");
    const Types types = inferTypes(node.operation()).value_or(Types{});
    double size = 0;
    for (std::size_t index = 0; index < node.results().size(); ++index) {
        const ElementType element = node.result(index).element();
        if (types.empty() || !isStoredAsIs(element))
            return miss(node, "Graphstep cannot store its result as a constant");
        size += static_cast<double>(TensorType{element, types[index].shape}.byteSize().value_or(0));
    }
    return size;
}

/// TFLite's own kernels clamp an infinite result to the largest float, and XNNPACK does not. So no constant is right.
OrMiss<void> isSameInEveryRuntime(NodeRef node, const Tensor& result) {
    const bool clamps = node.has(Trait::FusesActivation) || node.is(Op::AddN);
    const auto isAtEnd = [](float number) { return std::abs(number) >= std::numeric_limits<float>::max(); };
    if (clamps && result.type.element == ElementType::Float32 && std::ranges::any_of(result.as<float>(), isAtEnd))
        return miss(node, "its result is infinite, which some runtimes clamp to the largest float");
    return {};
}

Outcome replaceByResults(NodeRef node, Builder& builder) {
    builder.labelRole(node, "constant");
    const std::vector<Tensor> results = evaluate(builder.model(), node.id());
    for (std::size_t index = 0; index < results.size(); ++index) {
        GS_CHECK(isSameInEveryRuntime(node, results[index]));
        builder.makeConstant(node.result(index), results[index]);
    }
    return builder.finishWithoutRoot();
}

Outcome computeNow(NodeRef node, Builder& builder) {
    // About what the operator itself takes in a file, with its name and its tensors.
    constexpr double allowance = 1024;
    const Model& model = builder.model();
    const auto isConstant = [&](ValueId id) { return !id || model[id].isPlainConstant(); };
    const std::vector<ValueId>& operands = model[node.id()].operands;
    if (operands.empty() || !std::ranges::all_of(operands, isConstant) || info(node.op()).effect != Effect::Pure)
        return unrelated(node, "it depends on more than constants");
    if (node.has(Trait::ExpandsWeights))
        return unrelated(node, "it keeps weights small in the file; expand-weights undoes that");
    GS_CHECK(givesNoOutput(node));
    GS_TRY(size, sizeOfResults(node));
    for (const ValueRef operand : node.operands())
        size -= operand && operand.hasOneUse() ? static_cast<double>(operand->data->size()) : 0;
    if (size > allowance)
        return miss(node, "its result would make the file {:.0f} bytes larger", size);
    return replaceByResults(node, builder);
}

Outcome computeShape(NodeRef node, Builder& builder) {
    const bool readsShape = node.is(Op::Shape) || node.input().producer().is(Op::Shape);
    const auto dimensions = readsShape ? traceDimensions(node.result(), builder) : std::nullopt;
    if (!dimensions ||
        !std::ranges::all_of(*dimensions, [](const Dimension& dimension) { return dimension.known.has_value(); }))
        return unrelated(node, "it does not give static dimensions alone");
    GS_CHECK(givesNoOutput(node));
    std::string bytes;
    for (const Dimension& dimension : *dimensions)
        appendNumber(bytes, node.result().element(), *dimension.known);
    builder.makeConstant(node.result(), {node.result()->type, Bytes::from(std::move(bytes))});
    return builder.finishWithoutRoot();
}

Outcome declareStaticShape(NodeRef node, Builder& builder) {
    const auto results = node.results();
    const auto isOpen = [](ValueRef result) {
        return result->type.shape && !result.hasStaticShape() && !result.isPinned();
    };
    if (!std::ranges::any_of(results, isOpen) || info(node.op()).family == Family::Recurrent)
        return unrelated(node, "its results have no dynamic dimension to narrow");
    const Types types = inferTypes(node.operation()).value_or(Types{});
    bool isNarrower = false;
    for (std::size_t index = 0; index < types.size(); ++index) {
        if (!isOpen(results[index]) || !types[index].shape)
            continue;
        Shape shape = results[index].shape();
        std::ranges::transform(shape, *types[index].shape, shape.begin(), std::ranges::max);
        if (shape != results[index].shape()) {
            builder.refine(results[index], shape);
            isNarrower = true;
        }
    }
    if (!isNarrower)
        return unrelated(node, "its dynamic dimensions are known only when the model runs");
    for (const ValueRef operand : node.operands())
        if (operand && !hasTrueShape(node, operand, builder))
            return unrelated(node, "the shape of one of its operands may differ from what the file declares");
    return builder.finish();
}

Outcome expandWeights(NodeRef node, Builder& builder) {
    if (!node.input()->data)
        return unrelated(node, "its input is not a constant");
    GS_CHECK(givesNoOutput(node));
    GS_TRY(size, sizeOfResults(node));
    GS_CHECK(builder.affords(0, size));
    return replaceByResults(node, builder);
}

Outcome dropInitializer(NodeRef node, Builder& builder) {
    const ValueRef first = node.input();
    if (!node.result()->isVariable || !first.isConstant())
        return unrelated(node, "it does not give a variable its first value");
    if (first.element() != ElementType::Float16 || !first->data->isAllZero() ||
        node.result()->type.shape != first->type.shape)
        return miss(node, "it gives a variable a first value other than zero, which a file cannot store");
    return builder.finishWithoutRoot();
}

const Rule foldOperator{
    .name = "fold-operator",
    .law = "f(constants) = a constant",
    .roots = {},
    .propose = computeNow,
    .example = R"(graph main(x: f32[2]) -> (y) {
  variance = const f32[2] [4, 0.25]
  scale = RSQRT(variance)
  y = MUL(x, scale)
})",
    .guards =
        {
            "it depends on more than constants",
            "it keeps weights small in the file; expand-weights undoes that",
            "its result is an output, which not every runtime allows to be a constant",
            "Graphstep cannot run it",
            "Graphstep cannot store its result as a constant",
            "its result would make the file {39988} bytes larger",
            "its result is infinite, which some runtimes clamp to the largest float",
        },
};

const Rule foldShape{
    .name = "fold-shape",
    .law = "shape(x)[i] = a constant, if dimension i is static",
    .roots = {Op::Shape, Op::StridedSlice, Op::Slice, Op::Gather},
    .propose = computeShape,
    .example = R"(graph main(x: f32[?,3], n: i32[]) -> (y) {
  one = const i32[] [1]
  dims = SHAPE(x)
  width = GATHER(dims, one)
  y = MUL(n, width)
})",
    .guards =
        {
            "it does not give static dimensions alone",
            "its result is an output, which not every runtime allows to be a constant",
        },
};

const Rule narrowShape{
    .name = "narrow-shape",
    .law = "a dimension that the operands fix is static",
    .roots = {},
    .propose = declareStaticShape,
    .example = R"(graph main(x: f32[2,3]) -> (y) {
  t: f32[?,3] = TANH(x)
  y: f32[?,3] = NEG(t)
})",
    .guards =
        {
            "its results have no dynamic dimension to narrow",
            "its dynamic dimensions are known only when the model runs",
            "the shape of one of its operands may differ from what the file declares",
        },
};

const Rule expandConstant{
    .name = "expand-constant",
    .law = "dequantize(constant) = a constant;  densify(constant) = a constant",
    .roots = {Op::Dequantize, Op::Densify},
    .propose = expandWeights,
    .example = R"(graph main(x: f32[2]) -> (y) {
  half = const f16[2] [1.5, -2]
  w = DEQUANTIZE(half)
  y = MUL(x, w)
})",
    .guards = Guards{"its input is not a constant",
                     "its result is an output, which not every runtime allows to be a constant",
                     "Graphstep cannot run it", "Graphstep cannot store its result as a constant"} +
              budgetGuards,
};

const Rule dropZeroInitializer{
    .name = "drop-zero-initializer",
    .law = "a variable starts at zero anyway",
    .roots = {Op::Dequantize},
    .propose = dropInitializer,
    .example = R"(graph main(x: f32[1,3]) -> (y) {
  zeros = const f16[1,2] [0, 0]
  h: var f32[1,2] = DEQUANTIZE(zeros)
  w = const f32[2,3] random(1)
  r = const f32[2,2] random(2)
  b = const f32[2] random(3)
  y = RNN(x, w, r, b, h) fused_activation_function=TANH
})",
    .guards =
        {
            "it does not give a variable its first value",
            "it gives a variable a first value other than zero, which a file cannot store",
        },
    .handlesState = true,
};

} // namespace

Rules foldingRules() {
    return {foldOperator, foldShape, narrowShape};
}

Rules expansionRules() {
    return {expandConstant, dropZeroInitializer};
}

} // namespace gs::passes
