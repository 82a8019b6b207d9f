// TensorFlow Lite may write a result over a tensor that is still needed. A copy gives the writer memory of its own.

#include "core/formats/tflite/overwrites.h"
#include "passes/common/guards.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

Outcome copyOperand(NodeRef node, Builder& builder) {
    const Model& model = builder.model();
    // Only a Reshape or its like shares the memory of a tensor that has other readers. This saves most searches.
    const auto isAlias = [&](ValueId operand) {
        const NodeId producer = operand ? model.producer(operand) : NodeId();
        return producer && (info(model[producer].op).has(Trait::MovesData) || model[producer].op == Op::Bitcast);
    };
    const std::vector<tflite::Overwrite> found =
        std::ranges::any_of(node->operands, isAlias) ? tflite::findOverwrites(model) : std::vector<tflite::Overwrite>();
    const auto overwrite = std::ranges::find(found, node.id(), &tflite::Overwrite::writer);
    if (overwrite == found.end())
        return unrelated(node, "it writes over no tensor that is still needed");

    builder.labelRole(node, "would overwrite");
    const ValueRef operand = node[overwrite->operand];
    // A Concatenation of one tensor copies it, and every runtime has one. That of a scalar is refused, but a scalar is
    // too small to be shared.
    const ValueRef copy = builder.add(Draft(Op::Concatenation, {operand}), "copy");
    return builder.replace(node, Draft(node).set(overwrite->operand, copy));
}

const Rule copyBeforeOverwrite{
    .name = "copy-before-overwrite",
    .law = "f(x) = f(a copy of x)",
    .roots = {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Softmax, Op::DynamicUpdateSlice},
    .propose = copyOperand,
    .example = R"(graph main(x: f32[2,3]) -> (y, z) {
  shape = const i32[1] [6]
  a = TANH(x)
  b = ADD(a, x)
  r = RESHAPE(b, shape)
  s = SOFTMAX(r) beta=1
  y = NEG(s)
  z = LOGISTIC(b)
})",
    .guards = {"it writes over no tensor that is still needed"},
};

} // namespace

Rules overwriteRules() {
    return {copyBeforeOverwrite};
}

} // namespace gs::passes
