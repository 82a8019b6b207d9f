#include "core/ops/infer/functions.h"

namespace gs::infer {
namespace {

/// The sizes of a layer's input.
struct Sequence {
    Dim batch;
    Dim features;
};

Sequence sequenceOf(const Operation& op) {
    const Shape& input = op.shape(0, 3);
    return {input[op[attr::timeMajor] ? 1 : 0], input[2]};
}

/// Like the input, with another last dimension.
TensorType withFeatures(const Operation& op, Dim features) {
    Shape shape = op.shape(0);
    shape.back() = features;
    return {op.element(0), shape};
}

/// The kernels ask only for a state's size, not for its shape.
void expectState(const Operation& op, Slot state, Dim batch, Dim width) {
    const Dim size = sizeOf(op.shape(state.index));
    if (batch != dynamicDim)
        unified(size, productOf(batch, width), "the size of its " + op.name(state.index));
}

/// Checks one direction of an LSTM, and gives the width of its output.
Dim lstmWidth(const Operation& op, const LstmSlots& slots, Sequence input) {
    const Dim cells = op.shape((slots.weights + 3).index, 2)[0];
    const bool isProjected = op.has(slots.projection.index);
    const Dim width = isProjected ? op.shape(slots.projection.index, 2)[0] : cells;
    for (std::size_t gate = 0; gate < lstm::gateCount; ++gate) {
        if (op.has((slots.weights + gate).index) != op.has((slots.recurrentWeights + gate).index))
            fail("it has only one of {} and {}", op.name((slots.weights + gate).index),
                 op.name((slots.recurrentWeights + gate).index));
        if (!op.has((slots.weights + gate).index))
            continue;
        const std::size_t recurrent = (slots.recurrentWeights + gate).index;
        op.expectShape((slots.weights + gate).index, {cells, input.features});
        const bool isDiagonal = op.shape(recurrent).size() == 1 && width == cells;
        op.expectShape(recurrent, isDiagonal ? Shape{cells} : Shape{cells, width});
        unified(op.shape((slots.biases + gate).index, 1)[0], cells, "the size of a bias");
        if (slots.layerNorms)
            op.expectShape((*slots.layerNorms + gate).index, {cells});
    }
    for (std::size_t peephole = 0; peephole < 3; ++peephole)
        op.expectShape((slots.peepholes + peephole).index, {cells});
    op.expectShape(slots.projection.index, {width, cells});
    op.expectShape(slots.projectionBias.index, {width});
    expectState(op, slots.h, input.batch, width);
    expectState(op, slots.c, input.batch, cells);
    return width;
}

/// The same for an RNN, whose weights, recurrent weights, bias and state stand in a row.
Dim rnnWidth(const Operation& op, Slot weights, Sequence input) {
    const Dim cells = op.shape(weights.index, 2)[0];
    op.expectShape(weights.index, {cells, input.features});
    op.expectShape((weights + 1).index, {cells, cells});
    op.expectShape((weights + 2).index, {cells});
    expectState(op, weights + 3, input.batch, cells);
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
    if (op.has(auxiliary.index)) {
        op.expectShape(auxiliary.index, *withFeatures(op, dynamicDim).shape);
        if (!op.has(auxiliaryWeights.index))
            input.features = op.shape(auxiliary.index)[2];
    }
    return input;
}

void expectAuxiliaryWeights(const Operation& op, Slot weights, Slot auxiliary, Dim cells) {
    if (op.has(weights.index))
        op.expectShape(weights.index, {cells, op.shape(auxiliary.index, 3)[2]});
}

} // namespace

Types singleLstm(const Operation& op) {
    const Shape& input = op.shape(0, 2);
    return {withFeatures(op, lstmWidth(op, lstm::slots, {input[0], input[1]}))};
}

Types sequenceLstm(const Operation& op) {
    return {withFeatures(op, lstmWidth(op, lstm::slots, sequenceOf(op)))};
}

Types bidirectionalLstm(const Operation& op) {
    using namespace gs::bidirectionalLstm;
    const Dim forwardWidth = lstmWidth(op, forward, sequenceOf(op));
    const Dim backwardWidth = lstmWidth(op, backward, backwardInput(op, auxiliary, *forward.auxiliaryWeights + 1));
    for (const LstmSlots& slots : {forward, backward})
        for (std::size_t gate = 0; gate < lstm::gateCount; ++gate)
            expectAuxiliaryWeights(op, *slots.auxiliaryWeights + gate, auxiliary,
                                   op.shape((slots.weights + 3).index)[0]);
    return bothDirections(op, forwardWidth, backwardWidth);
}

Types lstmCell(const Operation& op) {
    using namespace gs::lstmCell;
    const Shape& x = op.shape(input.index, 2);
    const Shape state{x[0], op.shape(recurrentWeights.index, 2)[1]};
    const Dim rows = productOf(state[1], lstm::gateCount);
    op.expectShape(h.index, state);
    op.expectShape(c.index, state);
    op.expectShape(weights.index, {rows, x[1]});
    op.expectShape(recurrentWeights.index, {rows, state[1]});
    op.expectShape(bias.index, {rows});
    return Types(2, {op.element(input.index), state});
}

Types singleRnn(const Operation& op) {
    const Shape& input = op.shape(0, 2);
    return {withFeatures(op, rnnWidth(op, rnn::weights, {input[0], input[1]}))};
}

Types sequenceRnn(const Operation& op) {
    return {withFeatures(op, rnnWidth(op, rnn::weights, sequenceOf(op)))};
}

Types bidirectionalRnn(const Operation& op) {
    using namespace gs::bidirectionalRnn;
    const Dim forwardWidth = rnnWidth(op, forward, sequenceOf(op));
    const Dim backwardWidth = rnnWidth(op, backward, backwardInput(op, auxiliary, auxiliaryWeights));
    expectAuxiliaryWeights(op, auxiliaryWeights, auxiliary, forwardWidth);
    expectAuxiliaryWeights(op, auxiliaryWeights + 1, auxiliary, backwardWidth);
    return bothDirections(op, forwardWidth, backwardWidth);
}

Types sequenceGru(const Operation& op) {
    const Sequence input = sequenceOf(op);
    const Dim units = atLeast(1, op[attr::numUnits], "num_units");
    const TensorType state{op.element(0), Shape{input.batch, units}};
    op.expectShape(1, *state.shape);
    for (std::size_t gate = 0; gate < 3; ++gate) {
        op.expectShape(2 + gate, {units, input.features});
        op.expectShape(5 + gate, {units, units});
        op.expectShape(8 + gate, {units});
        op.expectShape(11 + gate, {units});
    }
    Types types{op[attr::returnSequences] ? withFeatures(op, units) : state, state};
    types.resize(op.node().results.size());
    return types;
}

} // namespace gs::infer
