#include "core/ops/onnx/integer_forms.h"

#include "core/ops/onnx/attributes.h"

namespace gs::onnx {
namespace {

/// Each integer tensor takes three operands.
constexpr std::size_t tripleSize = 3;

void addSecondOperand(FloatForm& form, Dim axis) {
    form.operands.push_back({Slot(tripleSize), axis});
    form.resultScale = Slot(2 * tripleSize);
}

/// The operator set of a QLinearSoftmax is an attribute. Where that matters, Graphstep does not follow it.
void defineSoftmax(FloatForm& form, const Operation& op) {
    const std::size_t rank = op.shape(unary::input).size();
    if (op[key::opset] < 13 && axisIn(op[attr::axis], rank) + 1 != rank)
        failAs(ErrorKind::NotKnownYet, "it goes over several axes");
    form.attributes = {{"axis", op[attr::axis]}};
}

} // namespace

Op floatOperatorOf(Op op) {
    using enum Op;
    switch (op) {
    case OnnxQLinearConv: return OnnxConv;
    case OnnxQLinearMatMul: return OnnxMatMul;
    case OnnxQGemm: return OnnxGemm;
    case OnnxQLinearAdd: return OnnxAdd;
    case OnnxQLinearMul: return OnnxMul;
    case OnnxQLinearConcat: return OnnxConcat;
    case OnnxQLinearSigmoid: return OnnxSigmoid;
    case OnnxQLinearLeakyRelu: return OnnxLeakyRelu;
    case OnnxQLinearSoftmax: return OnnxSoftmax;
    case OnnxQLinearAveragePool: return OnnxAveragePool;
    case OnnxQLinearGlobalAveragePool: return OnnxGlobalAveragePool;
    default: return op;
    }
}

FloatForm floatFormOf(const Operation& op) {
    FloatForm form{.op = floatOperatorOf(op.node().op),
                   .attributes = op.node().attributes,
                   .operands = {{unary::input}},
                   .resultScale = Slot(tripleSize)};
    switch (form.op) {
    case Op::OnnxAdd:
    case Op::OnnxMul:
    case Op::OnnxMatMul: addSecondOperand(form, -1); break;
    case Op::OnnxConv:
        addSecondOperand(form, 0);
        form.bias = form.resultScale + 2;
        break;
    case Op::OnnxGemm:
        addSecondOperand(form, op[key::transposeB] ? 0 : 1);
        form.bias = form.resultScale;
        form.biasFactor = op[attr::alpha];
        form.resultScale = form.resultScale + 1;
        break;
    case Op::OnnxConcat:
        form.resultScale = Slot();
        form.operands.clear();
        for (Slot first = op.dataSlot(); first < op.operandCount(); first = first + tripleSize)
            form.operands.push_back({first});
        break;
    case Op::OnnxSoftmax: defineSoftmax(form, op); break;
    default: break;
    }
    return form;
}

} // namespace gs::onnx
