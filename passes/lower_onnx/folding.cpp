// Exporters leave much arithmetic on shapes and constants, which is computed before anything is lowered.
#include "core/interpreter/interpreter.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/ir/elements.h"
#include "core/ops/inference.h"
#include "core/ops/onnx/dialect.h"
#include "passes/lower_onnx/lowering.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// Indices are worth more room than floats, since other lowerings need them as constants.
bool isWorthStoring(NodeRef node, const Types& types) {
    constexpr std::size_t roomForFloats = 64 * 1024;
    constexpr std::size_t roomForIndices = 16 * limits::mebibyte;
    std::size_t room = isFloat(types[0].element) ? roomForFloats : roomForIndices;
    for (const ValueRef operand : node.operands())
        room += operand.isConstant() ? operand->data->size() : 0;
    std::size_t size = 0;
    for (const TensorType& type : types)
        size += isStoredAsIs(type.element) ? type.byteSize().value_or(room + 1) : room + 1;
    return size <= room;
}

/// The result is empty unless the node measures sizes that are all fixed.
std::optional<Tensor> fixedSizesOf(NodeRef node) {
    const auto sizes = ifKnown([&] {
        return node.is(Op::OnnxSize) ? Shape{sizeOf(node.input().shape())} : measuredSizesOf(node.operation());
    });
    if (!sizes || !isStatic(*sizes))
        return std::nullopt;
    return Tensor{{ElementType::Int64, node.is(Op::OnnxSize) ? Shape() : Shape{std::ssize(*sizes)}},
                  Bytes::from(*sizes)};
}

OrMiss<std::vector<Tensor>> computeResults(NodeRef node, const Model& model) {
    if (node.is(Op::OnnxShape, Op::OnnxSize) && !model[node.id()].operands.empty())
        if (const std::optional<Tensor> sizes = fixedSizesOf(node))
            return std::vector{*sizes};
    const auto isConstant = [&](ValueId id) { return !id || model[id].isPlainConstant(); };
    if (!std::ranges::all_of(model[node.id()].operands, isConstant))
        return unrelated(node, "it depends on more than constants");
    const Types types = inferTypes(node.operation()).value_or(Types());
    if (types.empty() || !isWorthStoring(node, types))
        return unrelated(node, "its result would take too much room as a constant");
    Result<std::vector<Tensor>> results = capture([&] { return evaluate(model, node.id()); });
    if (!results)
        return unrelated(node, "{}", results.error().message);
    return std::move(*results);
}

Outcome foldOnnxOperator(NodeRef node, Builder& builder) {
    GS_TRY(results, computeResults(node, builder.model()));
    GS_CHECK(onnx::isInLoweredGraph(node, builder.model()));
    if (std::ranges::any_of(node.results(), &ValueRef::isPinned))
        return unrelated(node, "its result is an output, which not every runtime allows to be a constant");
    for (std::size_t index = 0; index < results.size(); ++index)
        builder.makeConstant(node.result(index), results[index]);
    builder.labelRole(node, "constant");
    return builder.finishWithoutRoot();
}

std::vector<Op> foldableOnnxOperators() {
    std::vector<Op> ops;
    for (const OpInfo& row : operatorTable())
        if (gs::onnx::owns(row.op) && row.effect == Effect::Pure && !row.has(Trait::ExpandsWeights))
            ops.push_back(row.op);
    return ops;
}

} // namespace

Rules onnxFoldingRules() {
    return {{
        .name = "fold-onnx-operator",
        .law = "f(constants) = a constant;  shape(x) = a constant, if it is fixed",
        .roots = foldableOnnxOperators(),
        .propose = foldOnnxOperator,
        .example = R"(graph main(x: f32[2,3], like: f32[6]) -> (y) {
  sizes = onnx.Shape(like)
  y = onnx.Reshape(x, sizes)
})",
        .guards = {"it depends on more than constants", "its result would take too much room as a constant",
                   "Graphstep cannot run {onnx.Sqrt} on {f64}", onnx::graphGuard,
                   "its result is an output, which not every runtime allows to be a constant"},
    }};
}

} // namespace gs::passes
