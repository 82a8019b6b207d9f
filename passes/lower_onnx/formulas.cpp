// Operators that work element by element.
#include "core/ir/elements.h"
#include "core/ops/onnx/dialect.h"
#include "passes/common/clamps.h"
#include "passes/common/curves.h"
#include "passes/lower_onnx/lowering.h"
#include "passes/patterns/terms.h"

#include <algorithm>

namespace gs::passes::onnx {
namespace {

std::optional<float> onlyFloatIn(ValueRef value) {
    const bool isOne = value.isConstant() && value.element() == ElementType::Float32 && sizeOf(value.shape()) == 1;
    return isOne ? std::optional(value->data->load<float>(0)) : std::nullopt;
}

/// The result is absent where a Clip has no bound, which files also spell as the largest float.
ValueRef boundOf(Emitter& emit, Slot operand, Key<float> attribute) {
    const std::optional<float> given = find(*emit.node, attribute);
    const ValueRef bound = emit[operand] ? emit.reshaped(emit[operand], Shape{})
                           : given       ? emit.number(*given)
                                         : ValueRef();
    const float farthest = std::numeric_limits<float>::max();
    const float number = onlyFloatIn(bound).value_or(0);
    return (operand == slot::least ? number <= -farthest : number >= farthest) ? ValueRef() : bound;
}

/// With a Relu6, the cleanup sees a hard swish, and the range of the sum is known.
ValueRef hardSigmoid(Emitter& emit) {
    constexpr double top = 6;
    const double slope = top * emit[attr::alpha];
    const ValueRef sloped = emit.scaled(emit.input(), isAbout(slope, 1) ? 1 : slope);
    const ValueRef ramp = emit.add(
        Draft(Op::Add, {sloped, emit.number(top * emit[attr::beta])}).set(attr::activation, Activation::Relu6));
    return emit.scaled(ramp, 1 / top);
}

bool feedsOnnxSoon(ValueRef value, int distance) {
    return distance > 0 && std::ranges::any_of(value.users(), [&](NodeRef user) {
               const bool mayBeGelu = user.actsAs(Op::Add) || user.actsAs(Op::Mul) || user.actsAs(Op::Div);
               return mayBeGelu && (owns(user.op()) || feedsOnnxSoon(user.result(), distance - 1));
           });
}

} // namespace

ValueRef becomeTwin(Emitter& emit) {
    const Op twin = info(emit.node.op()).twin;
    if (twin == Op::SelectV2)
        return emit.select(emit[choice::condition], emit[choice::whenTrue], emit[choice::whenFalse]);
    if (twin == Op::LeakyRelu)
        return emit.add(Draft(twin, {emit.input()}).set(attr::alpha, emit[attr::alpha]));
    if (twin == Op::Div && onlyFloatIn(emit[binary::rhs]) == 0.0F)
        decline("it divides by zero, which gives infinity in ONNX and the largest float in TFLite");
    return emit[binary::rhs] ? emit.apply(twin, emit[binary::lhs], emit[binary::rhs]) : emit.apply(twin, emit.input());
}

ValueRef foldOperands(Emitter& emit) {
    const Op op = emit.node.is(Op::OnnxMax) ? Op::Maximum : emit.node.is(Op::OnnxMin) ? Op::Minimum : Op::Add;
    ValueRef result = emit[variadic::first];
    for (std::size_t index = 1; index < emit.operation.operandCount(); ++index)
        result = emit.apply(op, result, emit[variadic::first + index]);
    return emit.node.is(Op::OnnxMean) ? emit.scaled(result, 1 / static_cast<double>(emit.operation.operandCount()))
                                      : result;
}

ValueRef power(Emitter& emit) {
    const ValueRef base = emit[binary::lhs];
    const ValueRef exponent = emit[binary::rhs];
    const bool isOneNumber =
        exponent.isConstant() && sizeOf(exponent.shape()) == 1 && exponent.shape().size() <= base.shape().size();
    if (!isOneNumber || !holdsNumbers(exponent.element()))
        return emit.apply(Op::Pow, base, emit.cast(exponent, base.element()));
    const double number = toDouble(numberAt(exponent.element(), *exponent->data, 0));
    if (number == 1 || number == 2)
        return number == 1 ? base : emit.apply(Op::Mul, base, base);
    return number == 0.5 ? emit.apply(Op::Sqrt, base) : emit.apply(Op::Pow, base, number);
}

ValueRef remainder(Emitter& emit) {
    const ValueRef dividend = emit[binary::lhs];
    const ValueRef divisor = emit[binary::rhs];
    if (!emit[key::hasSignOfDividend])
        return emit.apply(Op::FloorMod, dividend, divisor);
    const auto isNegative = [&](ValueRef x) { return emit.apply(Op::Less, x, 0); };
    if (isFloat(dividend.element())) {
        const ValueRef size = emit.apply(Op::FloorMod, emit.apply(Op::Abs, dividend), emit.apply(Op::Abs, divisor));
        return emit.select(isNegative(dividend), emit.apply(Op::Neg, size), size);
    }
    // The least integer has no magnitude.
    const ValueRef floored = emit.apply(Op::FloorMod, dividend, divisor);
    const ValueRef hasOtherSign = emit.apply(Op::NotEqual, isNegative(dividend), isNegative(divisor));
    const ValueRef isOff = emit.apply(Op::LogicalAnd, hasOtherSign, emit.apply(Op::NotEqual, floored, 0));
    return emit.select(isOff, emit.apply(Op::Sub, floored, divisor), floored);
}

/// With the bound first, Minimum and Maximum let NaN pass, as a Clip does.
ValueRef clip(Emitter& emit) {
    const ValueRef least = boundOf(emit, slot::least, attr::min);
    const ValueRef most = boundOf(emit, slot::most, attr::max);
    ValueRef x = emit.input();
    if (onlyFloatIn(least) && (!most || onlyFloatIn(most)))
        if (const auto activation = Clamp{*onlyFloatIn(least), onlyFloatIn(most).value_or(Clamp().most)}.activation())
            return emit.add(activationOf(*activation, x, emit.builder));
    x = least ? emit.apply(Op::Maximum, least, x) : x;
    return most ? emit.apply(Op::Minimum, most, x) : x;
}

ValueRef curve(Emitter& emit) {
    const ValueRef x = emit.input();
    const auto scaledElu = [&](ScaledElu shape) {
        const bool isPlain = shape.scale == 1 && shape.depth == 1 && shape.width == 1;
        return isPlain ? emit.apply(Op::Elu, x) : emit.add(spellScaledElu(x, shape, emit.builder));
    };
    switch (emit.node.op()) {
    case Op::OnnxElu: return scaledElu({.depth = emit[attr::alpha]});
    case Op::OnnxSelu: return scaledElu({.scale = emit[key::gamma], .depth = emit[attr::alpha]});
    case Op::OnnxCelu:
        if (!(emit[attr::alpha] > 0))
            decline("its alpha is not positive");
        return scaledElu({.depth = emit[attr::alpha], .width = emit[attr::alpha]});
    case Op::OnnxHardSigmoid: return hardSigmoid(emit);
    case Op::OnnxGelu:
        return emit.add(Draft(Op::Gelu, {x}).set(attr::approximate, emit[key::approximation] == Approximation::Tanh));
    case Op::OnnxSoftplus: return emit.add(spellSoftplus(x, emit.builder));
    case Op::OnnxSoftsign: return emit.add(spellSoftsign(x, emit.builder));
    case Op::OnnxMish: return emit.apply(Op::Mul, x, emit.apply(Op::Tanh, emit.add(spellSoftplus(x, emit.builder))));
    case Op::OnnxSwish: return emit.apply(Op::Mul, x, emit.apply(Op::Logistic, emit.scaled(x, emit[attr::alpha])));
    case Op::OnnxTan: return emit.apply(Op::Div, emit.apply(Op::Sin, x), emit.apply(Op::Cos, x));
    case Op::OnnxAtan: return emit.apply(Op::Atan2, x, emit.apply(Op::Add, emit.apply(Op::ZerosLike, x), 1));
    default: return emit.apply(Op::Div, emit.number(1), x);
    }
}

ValueRef errorFunction(Emitter& emit) {
    // The sum, the product and the half of a GELU follow its Erf.
    if (feedsOnnxSoon(emit.node.result(), 3))
        decline("it may be part of a GELU, whose other operators are not lowered yet");
    return emit.add(spellErf(emit.input(), emit.builder));
}

ValueRef test(Emitter& emit) {
    const ValueRef x = emit.input();
    if (emit.node.is(Op::OnnxIsNaN))
        return emit.apply(Op::NotEqual, x, x);
    const bool above = emit[key::detectsPositive];
    const bool below = emit[key::detectsNegative];
    if (above && below)
        return emit.apply(Op::Equal, emit.apply(Op::Abs, x), HUGE_VAL);
    return above || below ? emit.apply(Op::Equal, x, above ? HUGE_VAL : -HUGE_VAL) : emit.apply(Op::Less, x, x);
}

ValueRef convert(Emitter& emit) {
    using enum ElementType;
    constexpr std::array castable{Float32, Float16, Float64, Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, Bool};
    const ElementType wanted = emit[slot::like] ? emit[slot::like].element() : emit[key::castTo];
    for (const ElementType element : {emit.input().element(), wanted})
        if (std::ranges::count(castable, element) == 0 && wanted != emit.input().element())
            decline("TFLite's Cast does not take {}", info(element).name);
    return emit.cast(emit.input(), wanted);
}

} // namespace gs::passes::onnx
