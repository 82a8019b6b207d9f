// ONNX's quantized tensors are plain integers, whose scales and zero points are other tensors.
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/interpreter/weights.h"
#include "core/ir/elements.h"
#include "core/ops/onnx/attributes.h"
#include "core/ops/onnx/integer_forms.h"

namespace gs::kernels::onnx {

using namespace gs::onnx;

namespace {

/// `visit` gets the place of each element, its scale and its zero point.
template <class Visit>
void forEachScaled(const Call& call, Visit visit) {
    const auto scales = call.in<float>(slot::scale);
    const Shape& shape = call.shape(unary::input);
    const Dim count = sizeOf(shape);
    const Dim inner = scales.size() == 1 ? count : AroundAxis(shape, axisIn(call[attr::axis], shape.size())).inner;
    const std::optional<Tensor> zeroPoints =
        call.has(slot::zeroPoint) ? std::optional(inWholeBytes(call.tensor(slot::zeroPoint))) : std::nullopt;
    for (Dim start = 0; start < count; start += inner) {
        const std::size_t channel = static_cast<std::size_t>(start / inner) % scales.size();
        const double zeroPoint =
            zeroPoints ? toDouble(numberAt(zeroPoints->type.element, zeroPoints->data, channel)) : 0;
        for (Dim place = start; place < start + inner; ++place)
            visit(place, scales[channel], zeroPoint);
    }
}

template <class T>
void roundTo(Call& call) {
    const auto input = call.in<float>(unary::input);
    const auto result = call.out<T>();
    forEachScaled(call, [&](Dim place, float scale, double zeroPoint) {
        const double steps = std::nearbyint(input[place] / scale) + zeroPoint;
        using Limits = std::numeric_limits<T>;
        result[place] =
            std::isnan(steps) ? Limits::min() : static_cast<T>(std::clamp<double>(steps, Limits::min(), Limits::max()));
    });
}

void quantizeLinearly(Call& call) {
    switch (call.resultType().element) {
    case ElementType::Int8: return roundTo<std::int8_t>(call);
    case ElementType::Int16: return roundTo<std::int16_t>(call);
    case ElementType::UInt16: return roundTo<std::uint16_t>(call);
    default: return roundTo<std::uint8_t>(call);
    }
}

void dequantizeLinearly(Call& call) {
    const Tensor input = inWholeBytes(call.tensor(unary::input));
    const auto result = call.out<float>();
    forEachScaled(call, [&](Dim place, float scale, double zeroPoint) {
        result[place] =
            static_cast<float>(toDouble(numberAt(input.type.element, input.data, place)) - zeroPoint) * scale;
    });
}

const Tensor* tensorIfAny(const Call& call, Slot operand) {
    return call.has(operand) ? &call.tensor(operand) : nullptr;
}

Tensor realBiasOf(Call& call, const FloatForm& form) {
    const Tensor factor{{ElementType::Float32, Shape{}}, Bytes::from(Floats{form.biasFactor})};
    Tensor scales = call.run(Op::Mul, call.tensor(form.operands[0].slot + 1), call.tensor(form.operands[1].slot + 1));
    scales = call.run(Op::Mul, scales, factor);
    return call.run(Op::OnnxDequantizeLinear, std::array{&call.tensor(*form.bias), &std::as_const(scales)},
                    {{"axis", Dim{-1}}});
}

void computeInFloats(Call& call) {
    const FloatForm form = floatFormOf(call);
    std::vector<Tensor> reals;
    for (const auto& [operand, axis] : form.operands)
        reals.push_back(
            call.run(Op::OnnxDequantizeLinear,
                     std::array{&call.tensor(operand), &call.tensor(operand + 1), tensorIfAny(call, operand + 2)},
                     {{"axis", axis}}));
    if (form.bias && call.has(*form.bias))
        reals.push_back(realBiasOf(call, form));
    std::vector<const Tensor*> operands(reals.size());
    std::ranges::transform(reals, operands.begin(), [](const Tensor& real) { return &real; });
    const Tensor result = call.run(form.op, operands, form.attributes);
    if (!call.has(form.resultScale))
        return call.give(0, result);
    call.give(0, call.run(Op::OnnxQuantizeLinear,
                          std::array{&result, &call.tensor(form.resultScale), tensorIfAny(call, form.resultScale + 1)},
                          {{"output_dtype", Symbol{std::string(info(call.resultType().element).symbol)}}}));
}

} // namespace

void addQuantization(KernelTable& table) {
    using enum ElementType;
    table.add(Float32, {{Op::OnnxQuantizeLinear, quantizeLinearly}});
    table.add(std::array{Int4, UInt4, Int8, UInt8, Int16, UInt16, Int32},
              {{Op::OnnxDequantizeLinear, dequantizeLinearly}});
    for (const OpInfo& row : operatorTable())
        if (floatOperatorOf(row.op) != row.op)
            table.add(std::array{Int8, UInt8}, {{row.op, computeInFloats}});
}

} // namespace gs::kernels::onnx
