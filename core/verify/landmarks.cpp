#include "core/verify/landmarks.h"

#include "core/ir/elements.h"
#include "core/ops/op.h"

#include <cmath>

namespace gs {
namespace {

/// Activations bend at these without having a constant, and rounding decides at the halves.
constexpr std::array builtInLandmarks{0.0, 0.5, 1.0, 1.5, 2.5, 3.0, 6.0};
/// A model with thousands of constants must not thin out the landmarks that matter.
constexpr std::size_t mostNumbers = 16;
constexpr std::size_t mostThresholds = 64;
constexpr std::size_t mostPerConstant = 8;

void appendAround(std::string& elements, ElementType type, double landmark) {
    if (!isFloat(type)) {
        constexpr double largestExact = 0x1p53;
        if (std::abs(landmark) < largestExact)
            for (const std::int64_t offset : {0, -1, 1})
                appendNumber(elements, type, std::llround(landmark) + offset);
        return;
    }
    // The neighbours are near enough to lie before the next landmark, and far enough to pass the tolerance.
    const double step = std::max(std::abs(landmark), 1.0 / 16) / 32;
    for (const double number : {landmark, landmark - step, landmark + step})
        appendNumber(elements, type, number);
}

} // namespace

Landmarks::Landmarks(std::span<const Program* const> programs) {
    for (const Program* outer : programs)
        for (const Program* program : outer->withBodies())
            for (const Program::Instruction& instruction : program->instructions())
                noteInstruction(*program, instruction);
}

void Landmarks::noteInstruction(const Program& program, const Program::Instruction& instruction) {
    const OpInfo& op = info(info(instruction.node->op).twin);
    _hasJumps |= op.has(Trait::Jumps);
    _rounds |= !op.has(Trait::MovesData | Trait::NeverRounds);
    // The constants of other operators are weights, shapes and axes, which no input meets as it is.
    if (!op.has(Trait::Elementwise))
        return;
    for (const Program::Register operand : instruction.operands)
        if (operand && program[operand].constant)
            noteConstant(*program[operand].constant, op.has(Trait::NeverRounds | Trait::Jumps));
}

void Landmarks::noteConstant(const Tensor& constant, bool isThreshold) {
    if (!holdsNumbers(constant.type.element))
        return;
    const std::size_t stride = constant.count() / mostPerConstant + 1;
    for (std::size_t index = 0; index < constant.count(); index += stride) {
        const double magnitude = std::abs(toDouble(numberAt(constant.type.element, constant.data, index)));
        // Beyond this, a constant stands for infinity.
        constexpr double farthest = 1e12;
        if (!(magnitude < farthest))
            continue;
        if (isThreshold) {
            _farthestThreshold = std::max(_farthestThreshold, magnitude);
            if (_thresholds.size() < mostThresholds)
                _thresholds.insert(magnitude);
        } else if (_numbers.size() < mostNumbers) {
            _numbers.insert(magnitude);
        }
    }
}

const Bytes& Landmarks::elementsAround(ElementType type) const {
    const auto [known, isNew] = _elements.try_emplace(type);
    if (!isNew)
        return known->second;
    std::set<double> landmarks;
    const auto addBothSigns = [&](const auto& magnitudes) {
        for (const double magnitude : magnitudes)
            landmarks.insert({magnitude, -magnitude});
    };
    addBothSigns(builtInLandmarks);
    addBothSigns(_thresholds);
    addBothSigns(_numbers);
    std::string elements;
    for (const double landmark : landmarks)
        appendAround(elements, type, landmark);
    return known->second = Bytes::from(std::move(elements));
}

Bytes Landmarks::endsOf(ElementType type) const {
    std::string elements;
    appendAround(elements, type, 0);
    if (isFloat(type) && !_rounds) {
        constexpr double largest = std::numeric_limits<float>::max();
        for (const double end : {largest, -largest})
            appendNumber(elements, type, end);
    } else if (!isFloat(type)) {
        // A type takes those of these that it can hold, whether it is signed or not.
        const std::int64_t largestSigned = std::numeric_limits<std::int64_t>::max() >> (64 - info(type).bits);
        for (const std::int64_t end : {largestSigned, -largestSigned, -largestSigned - 1})
            appendNumber(elements, type, end);
        if (info(type).bits < 64)
            appendNumber(elements, type, 2 * largestSigned + 1);
    }
    return Bytes::from(std::move(elements));
}

} // namespace gs
