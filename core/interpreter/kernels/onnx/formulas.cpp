// These of ONNX's operators work element by element, and have no twin.
#include "core/interpreter/kernels/formulas.h"
#include "core/interpreter/kernels/copying.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/mapping.h"
#include "core/ir/elements.h"
#include "core/ops/onnx/attributes.h"

namespace gs::kernels::onnx {

using namespace gs::onnx;

namespace {

/// This combines all operands, from the left.
template <Op combination>
void foldOperands(Call& call) {
    Tensor result = call.tensor(variadic::first);
    for (const Tensor& next : call.tensorsFrom(variadic::first + 1))
        result = call.run(combination, result, next);
    call.give(0, std::move(result));
}

void averageOperands(Call& call) {
    const Shape& shape = call.resultShape();
    const auto result = call.out<float>();
    std::ranges::fill(result, 0);
    for (const Slot operand : call.slots()) {
        call.interpreter().spend(workPerElement * static_cast<double>(result.size()));
        walk<1>(shape, {broadcastStrides(call.shape(operand), shape)},
                [terms = call.in<float>(operand), next = result.data()](const auto& at) mutable {
                    *next++ += terms[at[0]];
                });
    }
    for (float& sum : result)
        sum /= static_cast<float>(call.operandCount());
}

/// The exponent may have another type than the base.
void raiseToPower(Call& call) {
    const Tensor& exponents = call.tensor(binary::rhs);
    if (!holdsNumbers(exponents.type.element))
        call.reject(exponents.type.element);
    const Shape& shape = call.resultShape();
    withArithmeticType(call, [&]<class T>(T) {
        const auto bases = call.in<T>(binary::lhs);
        T* next = call.out<T>().data();
        walk<2>(shape, {broadcastStrides(call.shape(binary::lhs), shape), broadcastStrides(exponents.shape(), shape)},
                [&](const auto& at) {
                    const double exponent = toDouble(numberAt(exponents.type.element, exponents.data, at[1]));
                    const double power = std::pow(static_cast<double>(bases[at[0]]), exponent);
                    if (std::is_integral_v<T> &&
                        !(std::abs(power) < std::min(0x1p53, static_cast<double>(std::numeric_limits<T>::max()))))
                        fail("its result is too large for an integer");
                    *next++ = static_cast<T>(power);
                });
    });
}

void takeRemainder(Call& call) {
    if (!call[key::hasSignOfDividend])
        return call.give(0, call.run(Op::FloorMod, call.tensor(binary::lhs), call.tensor(binary::rhs)));
    withArithmeticType(call, [&]<class T>(T) {
        mapPairs(call, call.in<T>(binary::lhs), call.in<T>(binary::rhs), call.out<T>(), [](T a, T b) {
            if constexpr (std::is_floating_point_v<T>) {
                return std::fmod(a, b);
            } else {
                if (b == 0)
                    fail("it divides by zero");
                return static_cast<T>(b == -1 ? 0 : a % b);
            }
        });
    });
}

void clipToBounds(Call& call) {
    withOrderedType(call, [&]<class T>(T) {
        Range<T> range;
        if constexpr (std::is_floating_point_v<T>)
            range = {find(call.node(), attr::min).value_or(range.least),
                     find(call.node(), attr::max).value_or(range.most)};
        if (call.has(slot::least))
            range.least = call.in<T>(slot::least)[0];
        if (call.has(slot::most))
            range.most = call.in<T>(slot::most)[0];
        mapElements(call, call.in<T>(unary::input), call.out<T>(), [range](T x) { return range.clamp(x); });
    });
}

void findNaNs(Call& call) {
    mapElements(call, call.in<float>(unary::input), call.out<Flag>(), [](float x) { return std::isnan(x); });
}

void findInfinities(Call& call) {
    const bool below = call[key::detectsNegative];
    const bool above = call[key::detectsPositive];
    mapElements(call, call.in<float>(unary::input), call.out<Flag>(),
                [=](float x) { return std::isinf(x) && (x < 0 ? below : above); });
}

void applyElu(Call& call) {
    mapFloats(call, [alpha = call[attr::alpha]](float x) { return x < 0 ? alpha * std::expm1(x) : x; });
}

void applyCelu(Call& call) {
    mapFloats(call, [alpha = call[attr::alpha]](float x) { return x < 0 ? alpha * std::expm1(x / alpha) : x; });
}

void applySelu(Call& call) {
    mapFloats(call, [alpha = call[attr::alpha], gamma = call[key::gamma]](float x) {
        return gamma * (x < 0 ? alpha * std::expm1(x) : x);
    });
}

void applyHardSigmoid(Call& call) {
    mapFloats(call, [alpha = call[attr::alpha], beta = call[attr::beta]](float x) {
        return Range<float>{0, 1}.clamp(alpha * x + beta);
    });
}

void applyGelu(Call& call) {
    mapFloats(call, call[key::approximation] == Approximation::Tanh ? formulas::approximateGelu : formulas::gelu);
}

void applySwish(Call& call) {
    mapFloats(call, [alpha = call[attr::alpha]](float x) { return x * formulas::logistic(alpha * x); });
}

} // namespace

void addFormulas(KernelTable& table) {
    table.add(ElementType::Float32,
              {
                  {Op::OnnxMean, averageOperands},
                  {Op::OnnxIsNaN, findNaNs},
                  {Op::OnnxIsInf, findInfinities},
                  {Op::OnnxElu, applyElu},
                  {Op::OnnxCelu, applyCelu},
                  {Op::OnnxSelu, applySelu},
                  {Op::OnnxHardSigmoid, applyHardSigmoid},
                  {Op::OnnxGelu, applyGelu},
                  {Op::OnnxSwish, applySwish},
                  {Op::OnnxSoftplus, unary<formulas::softplus>},
                  {Op::OnnxSoftsign, unary<formulas::softsign>},
                  {Op::OnnxMish, unary<[](float x) { return x * std::tanh(formulas::softplus(x)); }>},
                  {Op::OnnxReciprocal, unary<[](float x) { return 1 / x; }>},
                  {Op::OnnxTan, unary<[](float x) { return std::tan(x); }>},
                  {Op::OnnxAtan, unary<[](float x) { return std::atan(x); }>},
              });
    table.add(arithmeticTypes, {
                                   {Op::OnnxSum, foldOperands<Op::Add>},
                                   {Op::OnnxMax, foldOperands<Op::Maximum>},
                                   {Op::OnnxMin, foldOperands<Op::Minimum>},
                                   {Op::OnnxPow, raiseToPower},
                                   {Op::OnnxMod, takeRemainder},
                               });
    table.addForAnyElement({{Op::OnnxClip, clipToBounds}});
}

} // namespace gs::kernels::onnx
