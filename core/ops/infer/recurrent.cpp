#include "core/ops/infer/functions.h"

namespace gs::infer {
namespace {

/// The sizes of a layer's input.
struct Sequence {
    Dim batch;
    Dim features;
};

Sequence sequenceOf(const Operation& op) {
    const Shape& input = op.shape(recurrent::input, 3);
    return {input[op[attr::timeMajor] ? 1 : 0], input[2]};
}

/// Like the input, with another last dimension.
TensorType withFeatures(const Operation& op, Dim features) {
    Shape shape = op.shape(recurrent::input);
    shape.back() = features;
    return {op.element(recurrent::input), shape};
}

/// The kernels ask only for a state's size, not for its shape.
void expectState(const Operation& op, Slot state, Dim batch, Dim width) {
    const Dim size = sizeOf(op.shape(state));
    if (batch != dynamicDim)
        unifyDims(size, productOf(batch, width), "the size of its " + op.name(state));
}

/// Checks one direction of an LSTM, and gives the width of its output.
Dim lstmWidth(const Operation& op, const LstmSlots& slots, Sequence input) {
    const Dim cells = op.shape(slots.weights + lstm::outputGate, 2)[0];
    const bool isProjected = op.has(slots.projection);
    const Dim width = isProjected ? op.shape(slots.projection, 2)[0] : cells;
    for (std::size_t gate = 0; gate < lstm::gateCount; ++gate) {
        if (op.has(slots.weights + gate) != op.has(slots.recurrentWeights + gate))
            fail("it has only one of {} and {}", op.name(slots.weights + gate), op.name(slots.recurrentWeights + gate));
        if (!op.has(slots.weights + gate))
            continue;
        const Slot recurrent = slots.recurrentWeights + gate;
        op.expectShape(slots.weights + gate, {cells, input.features});
        const bool isDiagonal = op.shape(recurrent).size() == 1 && width == cells;
        op.expectShape(recurrent, isDiagonal ? Shape{cells} : Shape{cells, width});
        unifyDims(op.shape(slots.biases + gate, 1)[0], cells, "the size of a bias");
        if (slots.layerNorms && op.has(*slots.layerNorms + lstm::forgetGate))
            unifyDims(op.shape(*slots.layerNorms + gate, 1)[0], cells, "the size of a layer norm");
    }
    for (std::size_t peephole = 0; peephole < lstm::peepholeCount; ++peephole)
        op.expectShape(slots.peepholes + peephole, {cells});
    op.expectShape(slots.projection, {width, cells});
    op.expectShape(slots.projectionBias, {width});
    expectState(op, slots.h, input.batch, width);
    expectState(op, slots.c, input.batch, cells);
    return width;
}

/// Checks one direction of an RNN, and gives the width of its output.
Dim rnnWidth(const Operation& op, const RnnSlots& slots, Sequence input) {
    const Dim cells = op.shape(slots.weights, 2)[0];
    op.expectShape(slots.weights, {cells, input.features});
    op.expectShape(slots.recurrentWeights, {cells, cells});
    op.expectShape(slots.bias, {cells});
    expectState(op, slots.h, input.batch, cells);
    return cells;
}

Types bothDirections(const Operation& op, Dim forward, Dim backward) {
    if (op[attr::mergeOutputs])
        return {withFeatures(op, sumOf(forward, backward))};
    return {withFeatures(op, forward), withFeatures(op, backward)};
}

/// An auxiliary input without weights of its own stands in for the backward direction's input.
Sequence backwardInput(const Operation& op, Slot auxiliary, Slot auxiliaryWeights) {
    Sequence input = sequenceOf(op);
    if (op.has(auxiliary)) {
        op.expectShape(auxiliary, *withFeatures(op, dynamicDim).shape);
        if (!op.has(auxiliaryWeights))
            input.features = op.shape(auxiliary)[2];
    }
    return input;
}

void expectAuxiliaryWeights(const Operation& op, Slot weights, Slot auxiliary, Dim cells) {
    if (op.has(weights))
        op.expectShape(weights, {cells, op.shape(auxiliary, 3)[2]});
}

} // namespace

Types singleLstm(const Operation& op) {
    const Shape& input = op.shape(recurrent::input, 2);
    return {withFeatures(op, lstmWidth(op, lstm::slots, {input[0], input[1]}))};
}

Types sequenceLstm(const Operation& op) {
    return {withFeatures(op, lstmWidth(op, lstm::slots, sequenceOf(op)))};
}

Types bidirectionalLstm(const Operation& op) {
    using namespace gs::bidirectionalLstm;
    const Dim forwardWidth = lstmWidth(op, forward, sequenceOf(op));
    const Dim backwardWidth =
        lstmWidth(op, backward, backwardInput(op, auxiliary, *forward.auxiliaryWeights + lstm::forgetGate));
    for (const LstmSlots& slots : {forward, backward})
        for (std::size_t gate = 0; gate < lstm::gateCount; ++gate)
            expectAuxiliaryWeights(op, *slots.auxiliaryWeights + gate, auxiliary,
                                   op.shape(slots.weights + lstm::outputGate)[0]);
    return bothDirections(op, forwardWidth, backwardWidth);
}

Types lstmCell(const Operation& op) {
    using namespace gs::lstmCell;
    const Shape& x = op.shape(input, 2);
    const Dim width = op.shape(h, 2)[1];
    const Dim cells = op.shape(c, 2)[1];
    const std::size_t firstGate = op[attr::coupledGates] ? 1 : 0;
    const Dim rows = productOf(cells, static_cast<Dim>(lstm::gateCount - firstGate));
    op.expectShape(h, {x[0], op.has(projection) ? width : cells});
    op.expectShape(c, {x[0], cells});
    op.expectShape(weights, {rows, x[1]});
    const bool isDiagonal = op.shape(recurrentWeights).size() == 1 && width == cells;
    op.expectShape(recurrentWeights, isDiagonal ? Shape{rows} : Shape{rows, width});
    op.expectShape(bias, {rows});
    op.expectShape(projection, {width, cells});
    op.expectShape(projectionBias, {width});
    for (std::size_t peephole = 0; peephole < lstm::peepholeCount; ++peephole)
        op.expectShape(peepholes + peephole, {cells});
    for (std::size_t gate = firstGate; gate < lstm::gateCount && op.has(layerNorms + lstm::forgetGate); ++gate)
        for (const Slot perGate : {layerNorms, normBiases})
            unifyDims(op.shape(perGate + gate, 1)[0], cells, "the size of a layer norm");
    return {{op.element(input), Shape{x[0], width}}, {op.element(input), Shape{x[0], cells}}};
}

Types gruCell(const Operation& op) {
    using namespace gs::gruCell;
    const Shape& x = op.shape(input, 2);
    const Dim units = op.shape(h, 2)[1];
    const Dim recurrentRows = productOf(units, op.has(candidateWeights) ? 2 : 3);
    op.expectShape(h, {x[0], units});
    op.expectShape(weights, {productOf(units, 3), x[1]});
    op.expectShape(bias, {productOf(units, 3)});
    op.expectShape(recurrentWeights, {recurrentRows, units});
    op.expectShape(recurrentBias, {recurrentRows});
    op.expectShape(candidateWeights, {units, units});
    op.expectShape(candidateBias, {units});
    return {withFeatures(op, units)};
}

Types rnnCell(const Operation& op) {
    using namespace gs::rnnCell;
    const Shape& x = op.shape(input, 2);
    const Dim units = op.shape(h, 2)[1];
    op.expectShape(h, {x[0], units});
    op.expectShape(weights, {units, x[1]});
    op.expectShape(recurrentWeights, {units, units});
    op.expectShape(bias, {units});
    return {withFeatures(op, units)};
}

Types circleGru(const Operation& op) {
    using namespace gs::circleGru;
    const Shape& x = op.shape(input, 3);
    const Dim units = op.shape(recurrentWeights, 2)[1];
    const Dim rows = productOf(units, 3);
    op.expectShape(weights, {rows, x[2]});
    op.expectShape(recurrentWeights, {rows, units});
    op.expectShape(bias, {rows});
    op.expectShape(recurrentBias, {rows});
    expectState(op, h, x[1], units);
    return {{op.element(input), Shape{op[attr::returnSequences] ? x[0] : 1, x[1], units}}};
}

Types svdf(const Operation& op) {
    const Shape& input = op.shape(svdf::input, 2);
    const Shape& timeWeights = op.shape(svdf::timeWeights, 2);
    const Dim units = quotientOf(timeWeights[0], op[attr::rank]);
    op.expectShape(svdf::featureWeights, {timeWeights[0], input[1]});
    op.expectShape(svdf::bias, {units});
    expectState(op, svdf::state, input[0],
                productOf(timeWeights[0], atLeast(1, timeWeights[1], "the size of its memory")));
    return {withFeatures(op, units)};
}

Types singleRnn(const Operation& op) {
    const Shape& input = op.shape(recurrent::input, 2);
    return {withFeatures(op, rnnWidth(op, rnn::slots, {input[0], input[1]}))};
}

Types sequenceRnn(const Operation& op) {
    return {withFeatures(op, rnnWidth(op, rnn::slots, sequenceOf(op)))};
}

Types bidirectionalRnn(const Operation& op) {
    using namespace gs::bidirectionalRnn;
    const Dim forwardWidth = rnnWidth(op, forward, sequenceOf(op));
    const Dim backwardWidth = rnnWidth(op, backward, backwardInput(op, auxiliary, *forward.auxiliaryWeights));
    expectAuxiliaryWeights(op, *forward.auxiliaryWeights, auxiliary, forwardWidth);
    expectAuxiliaryWeights(op, *backward.auxiliaryWeights, auxiliary, backwardWidth);
    return bothDirections(op, forwardWidth, backwardWidth);
}

Types sequenceGru(const Operation& op) {
    using namespace gs::sequenceGru;
    const Sequence x = sequenceOf(op);
    const Dim units = atLeast(1, op[attr::numUnits], "num_units");
    const TensorType state{op.element(recurrent::input), Shape{x.batch, units}};
    op.expectShape(h, *state.shape);
    for (std::size_t gate = 0; gate < gateCount; ++gate) {
        op.expectShape(weights + gate, {units, x.features});
        op.expectShape(recurrentWeights + gate, {units, units});
        op.expectShape(biases + gate, {units});
        op.expectShape(recurrentBiases + gate, {units});
    }
    Types types{op[attr::returnSequences] ? withFeatures(op, units) : state, state};
    types.resize(op.node().results.size());
    return types;
}

} // namespace gs::infer
