#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/quantized/scales.h"

namespace gs::kernels::quantized {
namespace {

/// An Operands has the encodings around a binary operator.
struct Operands {
    Encoding left, right, result;

    explicit Operands(const Call& call)
        : left(Encoding::ofOperand(call, binary::lhs)), right(Encoding::ofOperand(call, binary::rhs)),
          result(Encoding::ofResult(call)) {}
};

/// A CommonScale brings both operands to one scale, with room for `bits` more digits.
struct CommonScale {
    Operands operands;
    int bits;
    double scale = 2.0 * std::max(operands.left.scale, operands.right.scale);
    Multiplier forLeft = Multiplier::of(operands.left.scale / scale);
    Multiplier forRight = Multiplier::of(operands.right.scale / scale);

    std::int32_t left(std::int32_t stored) const { return forLeft.times((stored - operands.left.zeroPoint) << bits); }
    std::int32_t right(std::int32_t stored) const {
        return forRight.times((stored - operands.right.zeroPoint) << bits);
    }
};

std::optional<int> powerOfTwo(float scale) {
    const float power = std::log2(scale);
    return std::abs(power - std::round(power)) < 1e-3F ? std::optional(std::lround(power)) : std::nullopt;
}

/// Int16 has an older way for scales that are powers of two: the finer operand is shifted to the result's scale.
bool addByShifting(Call& call, const Operands& operands, int sign) {
    const std::array powers{powerOfTwo(operands.left.scale), powerOfTwo(operands.right.scale),
                            powerOfTwo(operands.result.scale)};
    if (call.element(binary::lhs) != ElementType::Int16 || !call[attr::powerOfTwoScales] || !powers[0] || !powers[1] ||
        !powers[2])
        return false;
    const int leftShift = *powers[2] - *powers[0];
    const int rightShift = *powers[2] - *powers[1];
    if (std::min(leftShift, rightShift) != 0 || std::max(leftShift, rightShift) > 15)
        failUnsupported("TFLite refuses these scales for {} with pot_scale_int16", operatorNameOf(call.node()));
    mapStoredPairs(call, [&](std::int32_t a, std::int32_t b) {
        return operands.result.store(shiftRounding(a, leftShift) + sign * shiftRounding(b, rightShift));
    });
    return true;
}

void addOrSubtract(Call& call) {
    const int sign = call.actsAs(Op::Sub) ? -1 : 1;
    const Operands operands(call);
    if (addByShifting(call, operands, sign))
        return;
    const CommonScale common{operands, call.element(binary::lhs) == ElementType::Int16 ? 15 : 20};
    const Multiplier forResult = Multiplier::of(common.scale / std::ldexp(operands.result.scale, common.bits));
    mapStoredPairs(call, [&](std::int32_t a, std::int32_t b) {
        return operands.result.store(forResult.times(common.left(a) + sign * common.right(b)));
    });
}

void squareDifference(Call& call) {
    const CommonScale common{Operands(call), 7};
    const Encoding& result = common.operands.result;
    const Multiplier forResult =
        Multiplier::of(common.scale * common.scale / std::ldexp(result.scale, 2 * common.bits));
    mapStoredPairs(call, [&](std::int32_t a, std::int32_t b) {
        const std::int32_t difference = common.left(a) - common.right(b);
        return result.store(forResult.times(difference * difference));
    });
}

void multiplyElements(Call& call) {
    const Operands given(call);
    const Multiplier multiplier = Multiplier::of(given.left.scale * given.right.scale / given.result.scale);
    mapStoredPairs(call, [&](std::int32_t a, std::int32_t b) {
        const std::int32_t product =
            applyWrapping(a - given.left.zeroPoint, b - given.right.zeroPoint, std::multiplies());
        return given.result.store(multiplier.times(product));
    });
}

void parametricRelu(Call& call) {
    const Operands given(call);
    const Multiplier forPositive = Multiplier::of(given.left.scale / given.result.scale);
    const Multiplier forNegative = Multiplier::of(given.left.scale * given.right.scale / given.result.scale);
    mapStoredPairs(call, [&](std::int32_t stored, std::int32_t alpha) {
        const std::int32_t x = stored - given.left.zeroPoint;
        return given.result.store(x >= 0 ? forPositive.times(x)
                                         : forNegative.times(x * (alpha - given.right.zeroPoint)));
    });
}

/// Each operand is multiplied by its own scale, with eight more digits.
template <class Relation>
void compareScaled(Call& call) {
    const auto scaledBy = [&](Slot operand) {
        const bool isPlain = call.operandValue(operand).quantization.scale.empty();
        const Encoding encoding = isPlain ? Encoding() : Encoding::ofOperand(call, operand);
        return [encoding, multiplier = Multiplier::of(encoding.scale)](std::int32_t stored) {
            return multiplier.times((stored - encoding.zeroPoint) << 8);
        };
    };
    const auto left = scaledBy(binary::lhs);
    const auto right = scaledBy(binary::rhs);
    withStoredType(call, call.element(binary::lhs), [&]<class T>(T) {
        mapPairs(call, call.stored<T>(binary::lhs), call.stored<T>(binary::rhs), call.out<Flag>(),
                 [&](T a, T b) { return Relation()(left(a), right(b)); });
    });
}

void quantizeFloats(Call& call) {
    const auto input = call.in<float>(unary::input);
    const Value& declared = call.resultValue(0);
    const Quantization& all = declared.quantization;
    const Shape& shape = call.resultShape();
    std::vector<Encoding> channels;
    for (std::size_t channel = 0; channel < std::max<std::size_t>(all.scale.size(), 1); ++channel) {
        Value single{.name = declared.name, .type = declared.type};
        if (channel < std::min(all.scale.size(), all.zeroPoint.size()))
            single.quantization = {{all.scale[channel]}, {all.zeroPoint[channel]}};
        channels.push_back(Encoding::of(call, single));
    }
    std::size_t inner = std::max<std::size_t>(input.size(), 1);
    if (channels.size() > 1) {
        const AroundAxis around(shape, axisIn(all.axis, shape.size()));
        unifyDims(around.size, std::ssize(channels), "the number of scales");
        inner = static_cast<std::size_t>(around.inner);
    }
    const auto stored = call.scratch<std::int32_t>(shape);
    for (std::size_t index = 0; index < input.size(); ++index) {
        const Encoding& encoding = channels[channels.size() == 1 ? 0 : index / inner % channels.size()];
        stored[index] = encoding.storeRounded(input[index] / encoding.scale);
    }
    giveStored(call, stored);
}

void requantize(Call& call) {
    const Encoding input = Encoding::ofOperand(call, unary::input);
    const Encoding result = Encoding::ofResult(call);
    const Multiplier multiplier = Multiplier::of(double{input.scale} / result.scale);
    mapStored(call, [&](std::int32_t stored) { return result.store(multiplier.times(stored - input.zeroPoint)); });
}

} // namespace

void addArithmetic(KernelTable& table) {
    table.addQuantized(storedTypes, {
                                        {Op::Add, addOrSubtract},
                                        {Op::Sub, addOrSubtract},
                                        {Op::Mul, multiplyElements},
                                        {Op::Quantize, requantize},
                                    });
    table.addQuantized(byteTypes, {
                                      {Op::SquaredDifference, squareDifference},
                                      {Op::PRelu, parametricRelu},
                                      {Op::Equal, compareScaled<std::equal_to<>>},
                                      {Op::NotEqual, compareScaled<std::not_equal_to<>>},
                                      {Op::Less, compareScaled<std::less<>>},
                                      {Op::LessEqual, compareScaled<std::less_equal<>>},
                                      {Op::Greater, compareScaled<std::greater<>>},
                                      {Op::GreaterEqual, compareScaled<std::greater_equal<>>},
                                  });
    table.add(ElementType::Float32, {{Op::Quantize, quantizeFloats}});
}

} // namespace gs::kernels::quantized
