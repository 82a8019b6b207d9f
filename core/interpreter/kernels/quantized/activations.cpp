#include "core/interpreter/kernels/formulas.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/quantized/scales.h"
#include "core/interpreter/kernels/quantized/tables.h"

namespace gs::kernels::quantized {
namespace {

/// The function takes the input's centred number to the result's.
template <class Function>
void mapCentred(Call& call, const Encoding& result, Function function) {
    const std::int32_t zeroPoint = Encoding::ofOperand(call, unary::input).zeroPoint;
    mapStored(call, [&](std::int32_t stored) { return result.store(function(stored - zeroPoint)); });
}

float inputScaleOf(const Call& call) {
    return Encoding::ofOperand(call, unary::input).scale;
}

void clampTo(Call& call, Range<float> bounds) {
    const Encoding result = Encoding::ofResult(call).clampedTo(bounds);
    const Multiplier multiplier = Multiplier::of(inputScaleOf(call) / result.scale);
    mapCentred(call, result, [&](std::int32_t x) { return multiplier.times(x); });
}

void takeMagnitude(Call& call) {
    const Encoding result = Encoding::ofResult(call);
    const Multiplier multiplier = Multiplier::of(inputScaleOf(call) / result.scale);
    mapCentred(call, result, [&](std::int32_t x) { return multiplier.times(std::abs(x)); });
}

void leakBelowZero(Call& call) {
    const Encoding result = Encoding::ofResult(call);
    const Multiplier forPositive = Multiplier::of(inputScaleOf(call) / result.scale);
    const Multiplier forNegative = Multiplier::of(inputScaleOf(call) * call[attr::alpha] / result.scale);
    mapCentred(call, result, [&](std::int32_t x) { return (x >= 0 ? forPositive : forNegative).times(x); });
}

/// This is x · relu6(x + 3) / 6 in 16 bits, where the second factor is a gate from -1 to 1.
void hardSwishInShorts(Call& call) {
    const Encoding result = Encoding::ofResult(call);
    const float fineScale = inputScaleOf(call) / 128;
    const Multiplier forResult = Multiplier::of(fineScale / result.scale);
    const Multiplier forGate = Multiplier::of(fineScale / (3.0F / 32768));
    if (forResult.exponent > 0)
        failUnsupported("TFLite refuses these scales for HARD_SWISH");
    const auto shortProduct = [](std::int32_t a, const Multiplier& b) {
        return (a * b.shortMantissa() + (1 << 14)) >> 15;
    };

    mapCentred(call, result, [&](std::int32_t x) {
        const std::int32_t fine = 128 * x;
        std::int32_t gate = shiftRounding(shortProduct(fine, forGate), std::max(-forGate.exponent, 0));
        if (forGate.exponent > 0) {
            const std::int32_t raised = saturate<std::int16_t>(std::int64_t{fine} << (forGate.exponent - 1));
            gate = saturate<std::int16_t>(std::int64_t{2} * shortProduct(raised, forGate));
        }
        return shiftRounding(((gate + 32768) >> 1) * shortProduct(fine, forResult) / 32768, -forResult.exponent);
    });
}

void invertRootOfBytes(Call& call) {
    const Encoding input = Encoding::ofOperand(call, unary::input);
    const Encoding result = Encoding::ofResult(call);
    const auto isNegative = [&](std::int8_t stored) { return stored < input.zeroPoint; };
    if (std::ranges::any_of(call.stored<std::int8_t>(unary::input), isNegative))
        fail("it is given a negative number");
    constexpr int digits = 20;
    const Multiplier forResult = Multiplier::of(std::ldexp(1 / double{std::sqrt(input.scale) * result.scale}, -digits));
    mapCentred(call, result, [&](std::int32_t x) {
        if (x <= 0)
            return std::numeric_limits<std::int32_t>::max();
        const Multiplier root = inverseSquareRoot(x);
        return forResult.times(Multiplier{root.mantissa, root.exponent + digits}.times(1));
    });
}

/// Bytes go through the float function, and int16 through a table of it.
void mapThroughFloats(Call& call, const std::function<float(float)>& function) {
    const Encoding input = Encoding::ofOperand(call, unary::input);
    const Encoding result = Encoding::ofResult(call);
    if (call.element(unary::input) != ElementType::Int16) {
        mapStored(call, [&, perUnit = 1 / result.scale](std::int32_t stored) {
            return result.storeRounded(function(input.scale * static_cast<float>(stored - input.zeroPoint)) * perUnit);
        });
        return;
    }
    if (input.zeroPoint != 0 || result.zeroPoint != 0)
        failUnsupported("Graphstep cannot run {} on i16 with a zero point", operatorNameOf(call.node()));
    const auto table = InterpolatedTable::of(function, input.scale * -32768, input.scale * 32767, result.scale);
    mapStored(call, std::cref(table));
}

template <auto function>
void lookUp(Call& call) {
    mapThroughFloats(call, function);
}

void lookUpGelu(Call& call) {
    mapThroughFloats(call, call[attr::approximate] ? formulas::approximateGelu : formulas::gelu);
}

void invertRootOfShorts(Call& call) {
    if (std::ranges::any_of(call.stored<std::int16_t>(unary::input), [](std::int16_t stored) { return stored < 0; }))
        fail("it is given a negative number");
    const float largest = 32767 * Encoding::ofResult(call).scale;
    mapThroughFloats(call, [largest](float x) { return x <= 0 ? largest : 1 / std::sqrt(x); });
}

void lookUpLogarithm(Call& call) {
    const Encoding result = Encoding::ofResult(call);
    const float least = static_cast<float>(result.range.least - result.zeroPoint) * result.scale;
    mapThroughFloats(call, [least](float x) { return x <= 0 ? least : std::log(x); });
}

template <auto function>
void lookUpSigmoid(Call& call) {
    const SigmoidTable table(inputScaleOf(call));
    if (call.resultType().element != ElementType::Int16)
        call.reject(call.resultType().element);
    mapStored(call, [&](std::int32_t stored) { return (table.*function)(stored); });
}

} // namespace

void addActivations(KernelTable& table) {
    table.addQuantized(storedTypes, {
                                        {Op::Relu, [](Call& call) { clampTo(call, {.least = 0}); }},
                                        {Op::Relu6,
                                         [](Call& call) {
                                             clampTo(call, {0, 6});
                                         }},
                                        {Op::ReluN1To1,
                                         [](Call& call) {
                                             clampTo(call, {-1, 1});
                                         }},
                                        {Op::Relu0To1,
                                         [](Call& call) {
                                             clampTo(call, {0, 1});
                                         }},
                                        {Op::Abs, takeMagnitude},
                                        {Op::LeakyRelu, leakBelowZero},
                                        {Op::Exp, lookUp<[](float x) { return std::exp(x); }>},
                                        {Op::Log, lookUpLogarithm},
                                    });
    table.addQuantized(byteTypes, {
                                      {Op::Logistic, lookUp<formulas::logistic>},
                                      {Op::Tanh, lookUp<[](float x) { return std::tanh(x); }>},
                                      {Op::Elu, lookUp<formulas::elu>},
                                      {Op::Gelu, lookUpGelu},
                                      {Op::HardSwish, hardSwishInShorts},
                                  });
    table.addQuantized(std::array{ElementType::Int8}, {{Op::Rsqrt, invertRootOfBytes}});
    table.addQuantized(std::array{ElementType::Int16}, {
                                                           {Op::Logistic, lookUpSigmoid<&SigmoidTable::logistic>},
                                                           {Op::Tanh, lookUpSigmoid<&SigmoidTable::tanh>},
                                                           {Op::Rsqrt, invertRootOfShorts},
                                                       });
}

} // namespace gs::kernels::quantized
