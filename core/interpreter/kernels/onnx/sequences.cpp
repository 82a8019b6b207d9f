// ONNX's recurrent layers, on the cells that TFLite's run on.
#include "core/interpreter/kernels/cells.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/timesteps.h"
#include "core/ops/onnx/geometry.h"

namespace gs::kernels::onnx {

using namespace gs::onnx;

namespace {

/// A Course is one direction of a layer.
class Course {
public:
    Course(Call& call, const Recurrence& layer, Dim direction)
        : _call(call), _layer(layer), _direction(direction), _activations(cellActivationsOf(call.node(), direction)) {}

    using Advance = std::function<void(Vector x, std::span<float> h, std::span<float> c)>;

    Advance cell() const {
        if (_call.node().op == Op::OnnxLSTM)
            return [this, cell = lstmCell()](Vector x, std::span<float> h, std::span<float> c) {
                cell.advance(_call, x, {}, h, c);
            };
        if (_call.node().op == Op::OnnxGRU)
            return [this, cell = gruCell()](Vector x, std::span<float> h, std::span<float> /*c*/) {
                cell.advance(_call, x, h);
            };
        const RnnCell cell{.input = ofInput(0), .recurrent = ofState(0), .activation = _activations.candidate};
        return [this, cell](Vector x, std::span<float> h, std::span<float> /*c*/) { cell.advance(_call, x, {}, h); };
    }

private:
    /// The operand has so many equal parts for each direction. The result is empty if it is omitted.
    Vector partOf(Slot operand, Dim index, Dim count) const {
        return part(_call.optionalFloats(operand), _direction * count + index, _layer.directions * count);
    }

    Affine ofInput(Dim gate) const {
        return {partOf(slot::weights, gate, _layer.gates), partOf(slot::biases, gate, 2 * _layer.gates)};
    }

    Affine ofState(Dim gate) const {
        return {partOf(slot::recurrentWeights, gate, _layer.gates),
                partOf(slot::biases, _layer.gates + gate, 2 * _layer.gates)};
    }

    LstmCell lstmCell() const {
        LstmCell cell{.activation = _activations.candidate};
        for (Dim place = 0;
             const std::size_t gate : {lstm::inputGate, lstm::outputGate, lstm::forgetGate, lstm::cellGate}) {
            cell.gates[gate] = {.input = ofInput(place), .recurrent = ofState(place)};
            if (gate != lstm::cellGate)
                cell.gates[gate].peephole = partOf(slot::peepholes, place, lstm::peepholeCount);
            ++place;
        }
        return cell;
    }

    GruCell gruCell() const {
        return {.input = {ofInput(0), ofInput(1), ofInput(2)},
                .recurrent = {ofState(0), ofState(1), ofState(2)},
                .resetsAfter = _call[key::resetsAfter],
                .activation = static_cast<GruActivation>(_activations.candidate),
                .gateActivation = _activations.gates};
    }

    Call& _call;
    const Recurrence& _layer;
    Dim _direction;
    CellActivations _activations;
};

/// The state ends up in that result, if the node has it.
std::span<float> stateOf(Call& call, const Recurrence& layer, Slot initial, std::size_t result) {
    const auto state = result < call.resultCount() ? call.out<float>(result) : call.scratch(layer.stateShape());
    std::ranges::fill(state, 0);
    std::ranges::copy(call.optionalFloats(initial), state.begin());
    return state;
}

Ints lengthsOf(const Call& call, const Recurrence& layer) {
    Ints lengths = call.has(slot::lengths) ? call.integers(slot::lengths) : Ints(layer.batch, layer.steps);
    for (const Dim length : lengths)
        if (length < 1 || length > layer.steps)
            fail("it has a sequence of the length {}, in {} timesteps", length, layer.steps);
    return lengths;
}

void runOverSequences(Call& call) {
    const Recurrence layer = recurrenceOf(call);
    const auto input = call.in<float>(recurrent::input);
    const auto outputs = call.out<float>();
    std::ranges::fill(outputs, 0);
    const auto h = stateOf(call, layer, slot::h, 1);
    const auto c = stateOf(call, layer, slot::c, 2);
    const Ints lengths = lengthsOf(call, layer);

    for (Dim direction = 0; direction < layer.directions; ++direction) {
        const Course course(call, layer, direction);
        const Course::Advance advance = course.cell();
        const bool isBackward = direction == 1 || call[key::direction] == gs::onnx::Direction::Reverse;
        for (Dim entry = 0; entry < layer.batch; ++entry) {
            const Dim state =
                layer.hasBatchFirst ? entry * layer.directions + direction : direction * layer.batch + entry;
            const auto ownH = h.subspan(state * layer.units, layer.units);
            for (Dim turn = 0; turn < lengths[entry]; ++turn) {
                const Dim step = isBackward ? lengths[entry] - 1 - turn : turn;
                const Dim row = layer.hasBatchFirst ? entry * layer.steps + step : step * layer.batch + entry;
                advance(input.subspan(row * layer.features, layer.features), ownH,
                        c.subspan(state * layer.units, layer.units));
                const Dim place = layer.hasBatchFirst ? row * layer.directions + direction
                                                      : step * layer.directions * layer.batch + state;
                std::ranges::copy(ownH, &outputs[place * layer.units]);
            }
        }
    }
}

} // namespace

void addRecurrentLayers(KernelTable& table) {
    table.add(ElementType::Float32,
              {{Op::OnnxLSTM, runOverSequences}, {Op::OnnxGRU, runOverSequences}, {Op::OnnxRNN, runOverSequences}});
}

} // namespace gs::kernels::onnx
