#include "core/interpreter/kernels/cells.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/interpreter/kernels/timesteps.h"

#include <algorithm>
#include <numeric>

namespace gs::kernels {
namespace {

/// A state to work on. It starts as the operand, or as zeros if that is omitted.
std::span<float> stateFrom(Call& call, Slot operand, Dim size = 0) {
    const auto state = call.scratch({call.has(operand) ? sizeOf(call.shape(operand)) : size});
    std::ranges::copy(call.optionalFloats(operand), state.begin());
    return state;
}

/// What one direction of a layer reads, and where its rows go: to the start or the end of the result's rows.
struct Direction {
    Vector input;
    Vector auxiliary;
    std::span<float> result;
    bool isBackward = false;

    void store(const Timesteps& time, Dim row, Vector h) const {
        const auto target = time.row(result, row);
        std::ranges::copy(h, (isBackward ? target.last(h.size()) : target).begin());
    }
};

std::pair<Direction, Direction> directionsOf(Call& call, Slot auxiliary, Slot auxiliaryWeights) {
    const bool isWeighted = call.has(auxiliaryWeights);
    const Direction forward{call.in<float>(recurrent::input), isWeighted ? call.in<float>(auxiliary) : Vector(),
                            call.out<float>(0)};
    return {forward,
            {call.has(auxiliary) && !isWeighted ? call.in<float>(auxiliary) : forward.input, forward.auxiliary,
             call[attr::mergeOutputs] ? forward.result : call.out<float>(1), true}};
}

std::optional<Affine> projectionOf(Call& call, Slot weights, Slot bias) {
    return call.has(weights) ? std::optional(Affine::of(call, weights, call.optionalFloats(bias))) : std::nullopt;
}

Vector peepholeOf(Call& call, Slot peepholes, std::size_t gate) {
    const Slot slot = peepholes + std::min(gate, lstm::peepholeCount - 1);
    return gate == lstm::cellGate || !call.has(slot) ? Vector() : realWeightsOf(call, slot);
}

void runLstm(Call& call, const LstmSlots& slots, const Direction& direction) {
    LstmCell cell{{},
                  !call.has(slots.weights),
                  projectionOf(call, slots.projection, slots.projectionBias),
                  call[attr::activation],
                  call[attr::cellClip],
                  call[attr::projectionClip]};
    if (cell.activation == Activation::None)
        failUnsupported("without an activation, TFLite's LSTM reads stale memory");
    const bool isNormalized = slots.layerNorms && call.has(*slots.layerNorms + lstm::forgetGate);
    for (std::size_t index = cell.isCoupled ? 1 : 0; index < lstm::gateCount; ++index) {
        LstmCell::Gate& gate = cell.gates[index];
        gate.input = Affine::of(call, slots.weights + index);
        (isNormalized ? gate.normBias : gate.input.bias) = call.in<float>(slots.biases + index);
        gate.recurrent = Affine::of(call, slots.recurrentWeights + index);
        gate.peephole = peepholeOf(call, slots.peepholes, index);
        if (isNormalized)
            gate.norm = call.in<float>(*slots.layerNorms + index);
        if (!direction.auxiliary.empty())
            gate.auxiliary = Affine::of(call, *slots.auxiliaryWeights + index);
    }
    const Timesteps time(call);
    const auto h = stateFrom(call, slots.h);
    const auto c = stateFrom(call, slots.c);
    time.forEach(call, direction.isBackward, [&](Dim entry, Dim row) {
        cell.advance(call, time.row(direction.input, row), time.row(direction.auxiliary, row),
                     part(h, entry, time.batch), part(c, entry, time.batch));
        direction.store(time, row, part(h, entry, time.batch));
    });
    call.remember(slots.h, h);
    call.remember(slots.c, c);
}

void lstmLayer(Call& call) {
    runLstm(call, lstm::slots, {call.in<float>(recurrent::input), {}, call.out<float>()});
}

void bidirectionalLstmLayer(Call& call) {
    using namespace bidirectionalLstm;
    const auto [ahead, back] = directionsOf(call, auxiliary, *forward.auxiliaryWeights + lstm::forgetGate);
    runLstm(call, forward, ahead);
    runLstm(call, backward, back);
}

/// A result that starts as a copy of an operand.
std::span<float> resultFrom(Call& call, std::size_t result, Slot operand) {
    const auto state = call.out<float>(result);
    std::ranges::copy(call.in<float>(operand), state.begin());
    return state;
}

void lstmTimestep(Call& call) {
    LstmCell cell{{},
                  call[attr::coupledGates],
                  projectionOf(call, lstmCell::projection, lstmCell::projectionBias),
                  call[attr::cellActivation],
                  call[attr::cellClip],
                  call[attr::projectionClip]};
    const std::size_t first = cell.isCoupled ? 1 : 0;
    for (std::size_t index = first; index < lstm::gateCount; ++index) {
        const auto share = [&](Slot operand) {
            return part(call.optionalFloats(operand), static_cast<Dim>(index - first),
                        static_cast<Dim>(lstm::gateCount - first));
        };
        LstmCell::Gate& gate = cell.gates[index];
        gate.input = {share(lstmCell::weights), share(lstmCell::bias)};
        gate.recurrent = {share(lstmCell::recurrentWeights), {}, call.shape(lstmCell::recurrentWeights).size() == 1};
        gate.peephole = peepholeOf(call, lstmCell::peepholes, index);
        if (call.has(lstmCell::layerNorms + lstm::forgetGate)) {
            gate.norm = call.in<float>(lstmCell::layerNorms + index);
            gate.normBias = call.in<float>(lstmCell::normBiases + index);
        }
    }
    const Timesteps time(call);
    const auto h = resultFrom(call, 0, lstmCell::h);
    const auto c = resultFrom(call, 1, lstmCell::c);
    time.forEach(call, false, [&](Dim /*entry*/, Dim row) {
        cell.advance(call, time.row(call.in<float>(recurrent::input), row), {}, time.row(h, row), time.row(c, row));
    });
}

void runRnn(Call& call, const RnnSlots& slots, const Direction& direction) {
    const RnnCell cell{Affine::of(call, slots.weights, call.in<float>(slots.bias)),
                       direction.auxiliary.empty() ? Affine() : Affine::of(call, *slots.auxiliaryWeights),
                       Affine::of(call, slots.recurrentWeights), call[attr::activation]};
    const Timesteps time(call);
    const auto h = stateFrom(call, slots.h);
    time.forEach(call, direction.isBackward, [&](Dim entry, Dim row) {
        cell.advance(call, time.row(direction.input, row), time.row(direction.auxiliary, row),
                     part(h, entry, time.batch));
        direction.store(time, row, part(h, entry, time.batch));
    });
    call.remember(slots.h, h);
}

void rnnLayer(Call& call) {
    runRnn(call, rnn::slots, {call.in<float>(recurrent::input), {}, call.out<float>()});
}

void bidirectionalRnnLayer(Call& call) {
    using namespace bidirectionalRnn;
    const auto [ahead, back] = directionsOf(call, auxiliary, *forward.auxiliaryWeights);
    runRnn(call, forward, ahead);
    runRnn(call, backward, back);
}

void rnnTimestep(Call& call) {
    const RnnCell cell{{call.in<float>(rnnCell::weights), call.in<float>(rnnCell::bias)},
                       {},
                       {call.in<float>(rnnCell::recurrentWeights)},
                       call[attr::cellActivation]};
    const Timesteps time(call);
    const auto h = resultFrom(call, 0, rnnCell::h);
    time.forEach(call, false, [&](Dim /*entry*/, Dim row) {
        cell.advance(call, time.row(call.in<float>(recurrent::input), row), {}, time.row(h, row));
    });
}

void svdfLayer(Call& call) {
    const Dim batch = call.resultShape()[0];
    const Dim units = call.resultShape()[1];
    const Dim filters = call.shape(svdf::timeWeights)[0];
    const Affine toFeatures = Affine::of(call, svdf::featureWeights);
    const Vector timeWeights = realWeightsOf(call, svdf::timeWeights);
    const auto memories = stateFrom(call, svdf::state);
    const auto result = call.out<float>();
    for (Dim entry = 0; entry < batch; ++entry) {
        Floats features(static_cast<std::size_t>(filters));
        toFeatures.addTo(call, features, part(call.in<float>(svdf::input), entry, batch));
        for (Dim filter = 0; filter < filters; ++filter) {
            const auto memory = part(memories, entry * filters + filter, batch * filters);
            std::shift_left(memory.begin(), memory.end(), 1);
            memory.back() = features[filter];
        }
        for (Dim unit = 0; unit < units; ++unit) {
            const auto memory = part(memories, entry * units + unit, batch * units);
            const float bias = call.has(svdf::bias) ? call.in<float>(svdf::bias)[unit] : 0;
            result[entry * units + unit] =
                bias + std::inner_product(memory.begin(), memory.end(), part(timeWeights, unit, units).begin(), 0.0F);
        }
    }
    activateCell(result, call[attr::activation]);
    call.remember(svdf::state, memories);
}

/// Leaves the last state in `h`, and every state in `sequence` if that is not empty.
void runGru(Call& call, const GruCell& cell, const Timesteps& time, std::span<float> h,
            std::span<float> sequence = {}) {
    time.forEach(call, false, [&](Dim entry, Dim row) {
        cell.advance(call, time.row(call.in<float>(recurrent::input), row), part(h, entry, time.batch));
        if (!sequence.empty())
            std::ranges::copy(part(h, entry, time.batch), time.row(sequence, row).begin());
    });
}

Affine gateOf(const Call& call, Slot weights, Slot bias, std::size_t gate, Dim gates = 3) {
    const auto index = static_cast<Dim>(gate);
    return {part(call.in<float>(weights), index, gates), part(call.optionalFloats(bias), index, gates)};
}

void sequenceGruLayer(Call& call) {
    using namespace sequenceGru;
    GruCell cell{{}, {}, call[attr::resetAfter], call[attr::gruActivation], call[attr::gateActivation]};
    for (std::size_t gate = 0; gate < gateCount; ++gate) {
        cell.input[gate] = gateOf(call, weights + gate, biases + gate, 0, 1);
        cell.recurrent[gate] = gateOf(call, recurrentWeights + gate, recurrentBiases + gate, 0, 1);
    }
    const Timesteps time(call);
    const auto state = stateFrom(call, h, time.batch * call[attr::numUnits]);
    const bool givesSequence = call[attr::returnSequences];
    runGru(call, cell, time, state, givesSequence ? call.out<float>(0) : std::span<float>());
    for (std::size_t result = givesSequence ? 1 : 0; result < call.resultCount(); ++result)
        std::ranges::copy(state, call.out<float>(result).begin());
    if (call.has(h))
        call.remember(h, state);
}

/// As ONE's kernels do, this ignores the options and does not write the state back.
void circleGruLayer(Call& call) {
    using namespace circleGru;
    if (call[attr::returnSequences])
        failUnsupported("no runtime has Circle's GRU with return_sequences");
    GruCell cell;
    for (std::size_t gate = 0; gate < sequenceGru::gateCount; ++gate) {
        cell.input[gate] = gateOf(call, weights, bias, gate);
        cell.recurrent[gate] = gateOf(call, recurrentWeights, recurrentBias, gate);
    }
    runGru(call, cell, Timesteps(call, true), resultFrom(call, 0, h));
}

void gruTimestep(Call& call) {
    using namespace gruCell;
    GruCell cell{{}, {}, !call.has(candidateWeights), call[attr::gruActivation], call[attr::gateActivation]};
    for (std::size_t gate = 0; gate < sequenceGru::gateCount; ++gate) {
        cell.input[gate] = gateOf(call, weights, bias, gate);
        cell.recurrent[gate] = cell.resetsAfter ? gateOf(call, recurrentWeights, recurrentBias, gate)
                               : gate < 2       ? gateOf(call, recurrentWeights, recurrentBias, gate, 2)
                                                : gateOf(call, candidateWeights, candidateBias, 0, 1);
    }
    runGru(call, cell, Timesteps(call), resultFrom(call, 0, h));
}

} // namespace

void addRecurrent(KernelTable& table) {
    table.add(ElementType::Float32, {
                                        {Op::LSTM, lstmLayer},
                                        {Op::UnidirectionalSequenceLSTM, lstmLayer},
                                        {Op::BidirectionalSequenceLSTM, bidirectionalLstmLayer},
                                        {Op::LSTMCell, lstmTimestep},
                                        {Op::RNN, rnnLayer},
                                        {Op::UnidirectionalSequenceRNN, rnnLayer},
                                        {Op::BidirectionalSequenceRNN, bidirectionalRnnLayer},
                                        {Op::RNNCell, rnnTimestep},
                                        {Op::SVDF, svdfLayer},
                                        {Op::UnidirectionalSequenceGRU, sequenceGruLayer},
                                        {Op::GRU, circleGruLayer},
                                        {Op::GRUCell, gruTimestep},
                                    });
}

} // namespace gs::kernels
