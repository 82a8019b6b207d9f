#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/quantized/sums.h"
#include "core/interpreter/kernels/timesteps.h"

#include <gemmlowp/fixedpoint/fixedpoint.h>

namespace gs::kernels::quantized {
namespace {

using Numbers = std::vector<std::int32_t>;

/// The sums of a gate have this many integer bits in int16, and so the scale 2⁻¹².
constexpr int gateBits = 3;

template <int integerBits>
std::int32_t tanhWith(std::int32_t number) {
    return gemmlowp::tanh(gemmlowp::FixedPoint<std::int16_t, integerBits>::FromRaw(static_cast<std::int16_t>(number)))
        .raw();
}

std::int32_t logisticOfGate(std::int32_t sum) {
    return gemmlowp::logistic(gemmlowp::FixedPoint<std::int16_t, gateBits>::FromRaw(static_cast<std::int16_t>(sum)))
        .raw();
}

void rememberStored(Call& call, Slot state, std::span<const std::int32_t> stored) {
    withStoredType(call, call.element(state), [&]<class T>(T) {
        const std::vector<T> narrow(stored.begin(), stored.end());
        call.remember(state, std::span(narrow));
    });
}

/// An IntegerLstm has bytes for its input, its weights and its result, and int16 for its gates and its cell.
class IntegerLstm {
public:
    explicit IntegerLstm(Call& call) : _call(call), _state(Encoding::ofOperand(call, slots.h)) {
        const bool isPlain = !call.has(slots.projection) && !call.has(slots.peepholes + lstm::forgetGate) &&
                             !call.has(*slots.layerNorms + lstm::forgetGate) &&
                             call.shape(slots.recurrentWeights + lstm::forgetGate).size() == 2;
        const float cellScale = Encoding::ofOperand(call, slots.c).scale;
        _cellPower = static_cast<int>(std::lround(std::log2(cellScale)));
        if (!isPlain || call.node().intermediates.size() != 5 || call.element(slots.c) != ElementType::Int16 ||
            _cellPower < -15 || _cellPower > -9)
            failUnsupported("Graphstep can run an integer LSTM only with a 16-bit cell, and without peepholes, a "
                            "projection or layer norms");

        Value hidden = call.intermediate(4);
        hidden.type.element = ElementType::Int8;
        _hidden = Encoding::of(call, hidden);
        _forHidden = Multiplier::of(0x1p-30F / _hidden.scale);
        if (const float clip = std::min(call[attr::cellClip] / cellScale, 32767.0F); clip >= 1)
            _cellRange = {-static_cast<std::int32_t>(clip), static_cast<std::int32_t>(clip)};

        const float inputScale = Encoding::ofOperand(call, recurrent::input).scale;
        for (std::size_t gate = 0; gate < lstm::gateCount; ++gate)
            if (call.has(slots.weights + gate))
                _gates[gate] = {termOf(slots.weights + gate, inputScale),
                                termOf(slots.recurrentWeights + gate, _state.scale),
                                call.stored<std::int32_t>(slots.biases + gate)};
    }

    void run() {
        const Timesteps time(_call);
        const Centred input = centre(_call, recurrent::input);
        const auto h = widen(_call, slots.h);
        const auto c = widen(_call, slots.c);
        const auto result = _call.scratch<std::int32_t>(_call.resultShape());
        time.forEach(_call, false, [&](Dim entry, Dim row) {
            advance({time.row(input.numbers, row), input.bound}, part(h, entry, time.batch),
                    part(c, entry, time.batch));
            std::ranges::copy(part(h, entry, time.batch), time.row(result, row).begin());
        });
        giveStored(_call, result);
        rememberStored(_call, slots.h, h);
        rememberStored(_call, slots.c, c);
    }

private:
    static constexpr LstmSlots slots = lstm::slots;

    struct Term {
        Centred weights;
        Multiplier multiplier;
    };
    struct Gate {
        Term input, recurrent;
        std::span<const std::int32_t> bias;
    };

    Term termOf(Slot weights, float dataScale) {
        const float scale = Encoding::ofOperand(_call, weights).scale * dataScale;
        return {centre(_call, weights), Multiplier::of(std::ldexp(scale, 15 - gateBits))};
    }

    Numbers sumsOf(const Gate& gate, const Centred& x, const Centred& h) {
        Numbers sums = sumRow(_call, x, gate.input.weights, std::ssize(gate.bias));
        const Numbers recurrent = sumRow(_call, h, gate.recurrent.weights, std::ssize(gate.bias));
        for (std::size_t unit = 0; unit < sums.size(); ++unit) {
            const std::int64_t ofInput = saturate<std::int16_t>(
                gate.input.multiplier.times(applyWrapping(sums[unit], gate.bias[unit], std::plus())));
            sums[unit] = saturate<std::int16_t>(ofInput + gate.recurrent.multiplier.times(recurrent[unit]));
        }
        return sums;
    }

    void advance(const Centred& x, std::span<std::int32_t> h, std::span<std::int32_t> c) {
        Floats previous;
        for (const std::int32_t stored : h)
            previous.push_back(static_cast<float>(stored - _state.zeroPoint));
        const Centred centred{previous, static_cast<float>(_state.range.most - _state.range.least)};
        std::array<Numbers, lstm::gateCount> sums;
        for (std::size_t gate = 0; gate < lstm::gateCount; ++gate)
            if (_gates[gate])
                sums[gate] = sumsOf(*_gates[gate], x, centred);

        static constexpr std::array tanhOfCell{tanhWith<0>, tanhWith<1>, tanhWith<2>, tanhWith<3>,
                                               tanhWith<4>, tanhWith<5>, tanhWith<6>};
        _call.interpreter().spend(32 * workPerElement * static_cast<double>(c.size()));
        for (std::size_t unit = 0; unit < c.size(); ++unit) {
            const std::int32_t forget = logisticOfGate(sums[lstm::forgetGate][unit]);
            const std::int32_t admit =
                _gates[lstm::inputGate] ? logisticOfGate(sums[lstm::inputGate][unit]) : 32767 - forget;
            const std::int32_t candidate = tanhWith<gateBits>(sums[lstm::cellGate][unit]);
            c[unit] = _cellRange.clamp(shiftRounding(forget * c[unit], 15) +
                                       shiftRounding(admit * candidate, 30 + _cellPower));
            const std::int32_t exposed =
                logisticOfGate(sums[lstm::outputGate][unit]) * tanhOfCell[15 + _cellPower](c[unit]);
            h[unit] = _hidden.store(_forHidden.times(exposed));
        }
    }

    Call& _call;
    Encoding _state;
    Encoding _hidden;
    Multiplier _forHidden;
    /// The cell has the scale 2 to this power.
    int _cellPower = 0;
    Range<std::int32_t> _cellRange{-32768, 32767};
    std::array<std::optional<Gate>, lstm::gateCount> _gates;
};

void integerSvdf(Call& call) {
    const Encoding state = Encoding::ofOperand(call, svdf::state);
    const Encoding result = Encoding::of(call, call.resultValue(0));
    const auto scaleOf = [&](Slot operand) { return Encoding::ofOperand(call, operand).scale; };
    const Multiplier forState = Multiplier::of(scaleOf(svdf::input) * scaleOf(svdf::featureWeights) / state.scale);
    const Multiplier forResult = Multiplier::of(state.scale * scaleOf(svdf::timeWeights) / result.scale);
    const Dim batch = call.resultShape()[0];
    const Dim units = call.resultShape()[1];
    const Dim filters = call.shape(svdf::timeWeights)[0];
    const Centred input = centre(call, svdf::input);
    const Centred featureWeights = centre(call, svdf::featureWeights);
    const auto timeWeights = widen(call, svdf::timeWeights);
    const auto memories = widen(call, svdf::state);
    const auto stored = call.scratch<std::int32_t>(call.resultShape());

    for (Dim entry = 0; entry < batch; ++entry) {
        const Numbers features =
            sumRow(call, {part(input.numbers, entry, batch), input.bound}, featureWeights, filters);
        for (Dim filter = 0; filter < filters; ++filter) {
            const auto memory = part(memories, entry * filters + filter, batch * filters);
            std::shift_left(memory.begin(), memory.end(), 1);
            memory.back() = state.range.clamp(forState.times(features[filter]));
        }
        for (Dim unit = 0; unit < units; ++unit) {
            const auto memory = part(memories, entry * units + unit, batch * units);
            std::int64_t sum = call.has(svdf::bias) ? call.stored<std::int32_t>(svdf::bias)[unit] : 0;
            for (std::size_t index = 0; const std::int64_t weight : part(timeWeights, unit, units))
                sum += weight * memory[index++];
            // The sum wraps around in 32 bits.
            stored[entry * units + unit] = result.store(forResult.times(static_cast<std::int32_t>(sum)));
        }
    }
    giveStored(call, stored);
    rememberStored(call, svdf::state, memories);
}

} // namespace

void addRecurrentLayers(KernelTable& table) {
    const Kernel integerLstm = [](Call& call) { IntegerLstm(call).run(); };
    table.addQuantized(std::array{ElementType::Int8}, {
                                                          {Op::LSTM, integerLstm},
                                                          {Op::UnidirectionalSequenceLSTM, integerLstm},
                                                          {Op::SVDF, integerSvdf},
                                                      });
}

} // namespace gs::kernels::quantized
