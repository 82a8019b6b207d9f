// An LSTM, a GRU or an RNN becomes one cell for each timestep and direction. TFLite's fused LSTM would keep its state
// from one invocation to the next, and cannot give its c.
#include "passes/lower_onnx/lowering.h"
#include "passes/recurrent/sequence.h"

#include <algorithm>

namespace gs::passes::onnx {
namespace {

/// A Unroller makes the cells of one direction.
class Unroller {
public:
    Unroller(Emitter& emit, const Recurrence& layer, Dim direction)
        : _emit(emit), _layer(layer), _direction(direction), _activations(cellActivationsOf(*emit.node, direction)) {}

    Draft cell() {
        if (_emit.node.is(Op::OnnxLSTM))
            return lstmCell();
        if (_emit.node.is(Op::OnnxGRU))
            return gruCell();
        const ValueRef bias = bothBiases({0});
        return Draft(Op::RNNCell, {{},
                                   {},
                                   gatesOf(slot::weights, {0}),
                                   gatesOf(slot::recurrentWeights, {0}),
                                   bias ? bias : zeros(_emit.builder, "no_bias", {_layer.units})})
            .set(attr::cellActivation, _activations.candidate);
    }

    ValueRef initialState(Slot operand) {
        if (const ValueRef given = _emit[operand]) {
            const Dim axis = _layer.hasBatchFirst ? 1 : 0;
            return _emit.withoutAxes(_emit.sliced(given, static_cast<std::size_t>(axis), _direction, 1), {axis});
        }
        if (_layer.batch != dynamicDim)
            return zeros(_emit.builder, "initial_state", {_layer.batch, _layer.units});
        const Extents extents{_emit.extentOf(_emit.input(), _layer.hasBatchFirst ? 0 : 1), _layer.units};
        return _emit.add({Op::Fill, {_emit.vectorOf(extents), _emit.number(0)}}, shapeWith(extents));
    }

private:
    /// The result has this direction's rows of those gates, in that order. It is absent if the operand is.
    ValueRef gatesOf(Slot operand, const Ints& gates) {
        const ValueRef all = _emit[operand];
        if (!all)
            return {};
        Ints rows;
        for (const Dim gate : gates)
            for (Dim unit = 0; unit < _layer.units; ++unit)
                rows.push_back(gate * _layer.units + unit);
        return _emit.withoutAxes(_emit.picked(_emit.sliced(all, 0, _direction, 1), 1, rows), {0});
    }

    /// The biases of the state follow those of the input.
    ValueRef recurrentBiasOf(Ints gates) {
        for (Dim& gate : gates)
            gate += _layer.gates;
        return gatesOf(slot::biases, gates);
    }

    ValueRef bothBiases(const Ints& gates) {
        return _emit[slot::biases] ? _emit.apply(Op::Add, gatesOf(slot::biases, gates), recurrentBiasOf(gates))
                                   : ValueRef();
    }

    /// ONNX has the gates i, o, f, g, and the peepholes i, o, f.
    Draft lstmCell() {
        const Ints gates{0, 2, 3, 1};
        Draft cell(
            Op::LSTMCell,
            {{}, {}, {}, gatesOf(slot::weights, gates), gatesOf(slot::recurrentWeights, gates), bothBiases(gates)});
        for (std::size_t place = 0; const Dim peephole : {0, 2, 1})
            cell.set(lstmCell::peepholes + place++, gatesOf(slot::peepholes, {peephole}));
        return cell.set(attr::cellActivation, _activations.candidate);
    }

    Draft gruCell() {
        const Ints all{0, 1, 2};
        const bool resetsAfter = _emit[key::resetsAfter];
        const Ints ofState = resetsAfter ? all : Ints{0, 1};
        Draft cell(Op::GRUCell, {{},
                                 {},
                                 gatesOf(slot::weights, all),
                                 gatesOf(slot::recurrentWeights, ofState),
                                 gatesOf(slot::biases, all),
                                 recurrentBiasOf(ofState)});
        if (!resetsAfter)
            cell.set(gruCell::candidateWeights, gatesOf(slot::recurrentWeights, {2}))
                .set(gruCell::candidateBias, recurrentBiasOf({2}));
        return cell.set(attr::gruActivation, static_cast<GruActivation>(_activations.candidate))
            .set(attr::gateActivation, _activations.gates);
    }

    Emitter& _emit;
    const Recurrence& _layer;
    Dim _direction;
    CellActivations _activations;
};

void expectFullLengths(Emitter& emit, const Recurrence& layer) {
    const ValueRef lengths = emit[slot::lengths];
    if (lengths && (!lengths.isConstant() ||
                    std::ranges::count(emit.operation.integers(slot::lengths), layer.steps) != sizeOf(lengths.shape())))
        decline("its sequences may have different lengths");
}

ValueRef stacked(Emitter& emit, const Values& parts, Dim axis) {
    if (parts.size() == 1)
        return emit.withUnitAxes(parts[0], {axis});
    return emit.add(Draft(Op::Pack, parts).set(attr::valuesCount, std::ssize(parts)).set(attr::axis, axis));
}

} // namespace

Values recurrence(Emitter& emit) {
    constexpr double operatorsPerCell = 22;
    const Recurrence layer = recurrenceOf(emit.operation);
    if (layer.steps == dynamicDim)
        declineUnlessFixed("its number of timesteps");
    expectFullLengths(emit, layer);
    const TimeAxis time = orDecline(TimeAxis::of(emit.node, emit.builder, !layer.hasBatchFirst,
                                                 operatorsPerCell * static_cast<double>(layer.directions)));
    const Dim timeAxis = layer.hasBatchFirst ? 1 : 0;
    const Values inputs =
        layer.steps == 1 ? Values{emit.withoutAxes(emit.input(), {timeAxis})} : time.split(emit.input(), "x");

    // For each result, this has its part from each direction.
    std::vector<Values> parts(emit.node.is(Op::OnnxLSTM) ? 3 : 2);
    for (Dim direction = 0; direction < layer.directions; ++direction) {
        Unroller unroller(emit, layer, direction);
        Values states{unroller.initialState(slot::h)};
        if (emit.node.is(Op::OnnxLSTM))
            states.push_back(unroller.initialState(slot::c));
        const bool isBackward = direction == 1 || emit[key::direction] == gs::onnx::Direction::Reverse;
        const auto course = isBackward              ? passes::Direction::Backward
                            : layer.directions == 2 ? passes::Direction::Forward
                                                    : passes::Direction::Only;
        parts[0].push_back(stacked(emit, chainCells(emit.builder, unroller.cell(), inputs, states, course), timeAxis));
        for (std::size_t state = 0; state < states.size(); ++state)
            parts[state + 1].push_back(states[state]);
    }
    Values results{stacked(emit, parts[0], timeAxis + 1)};
    for (const Values& state : std::span(parts).subspan(1))
        results.push_back(stacked(emit, state, timeAxis));
    return results;
}

} // namespace gs::passes::onnx
