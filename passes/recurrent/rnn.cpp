// x[T] -> RNN -> y[T]   becomes   Unpack -> one cell per timestep -> Pack;   each cell becomes two layers and their
// sum.

#include "passes/common/clamps.h"
#include "passes/recurrent/states.h"
#include "passes/rules.h"

namespace gs::passes {
namespace {

constexpr double operatorsPerRnnCell = 4;

OrMiss<void> isUnrollableRnn(NodeRef layer) {
    GS_CHECK(isFloatLayer(layer));
    if (layer.activation() > Activation::Tanh || layer.activation() < Activation::None)
        return miss(layer, "there is no operator for its activation, {}", toString(layer.activation()));
    return {};
}

States::Variable variableOf(NodeRef layer, const RnnSlots& slots, Direction direction) {
    return {layer[slots.h], layer[slots.weights].shape()[0], prefixOf(direction) + "h"};
}

Draft rnnCellOf(NodeRef layer, const RnnSlots& slots) {
    return Draft(Op::RNNCell, {{}, {}, layer[slots.weights], layer[slots.recurrentWeights], layer[slots.bias]})
        .set(attr::cellActivation, layer.activation());
}

Outcome unrollRnn(NodeRef layer, Builder& builder) {
    GS_CHECK(isUnrollableRnn(layer));
    GS_TRY(time, TimeAxis::of(layer, builder, isTimeMajor(layer), operatorsPerRnnCell));
    GS_TRY(states, States::of(layer, builder, time, {variableOf(layer, rnn::slots, Direction::Only)}));

    const auto outputs =
        chainCells(builder, rnnCellOf(layer, rnn::slots), time.split(layer.input(), "x"), states.current());
    GS_CHECK(states.save());
    time.give(layer.result(), outputs);
    return builder.finishWithoutRoot();
}

Outcome unrollBidirectionalRnn(NodeRef layer, Builder& builder) {
    using namespace bidirectionalRnn;
    GS_CHECK(isUnrollableRnn(layer));
    GS_TRY(time, TimeAxis::of(layer, builder, layer[attr::timeMajor], 2 * operatorsPerRnnCell));
    GS_TRY(states, States::of(layer, builder, time,
                              {variableOf(layer, forward, Direction::Forward),
                               variableOf(layer, backward, Direction::Backward)}));
    GS_TRY(inputs, splitInputs(layer, builder, time, auxiliary, *forward.auxiliaryWeights));

    const auto cellOf = [&](const RnnSlots& slots, Direction direction) {
        Draft cell = rnnCellOf(layer, slots);
        if (layer[auxiliary] && layer[*forward.auxiliaryWeights])
            cell.set(rnnCell::weights,
                     joinWeights(builder, std::array{layer[slots.weights], layer[*slots.auxiliaryWeights]}, 1,
                                 prefixOf(direction) + "weights"));
        return cell;
    };
    const auto ahead = chainCells(builder, cellOf(forward, Direction::Forward), inputs.forward,
                                  states.current().first(1), Direction::Forward);
    const auto back = chainCells(builder, cellOf(backward, Direction::Backward), inputs.backward,
                                 states.current().last(1), Direction::Backward);
    GS_CHECK(states.save());
    time.give(layer, ahead, back);
    return builder.finishWithoutRoot();
}

Outcome expandRnnCell(NodeRef cell, Builder& builder) {
    using namespace rnnCell;
    GS_CHECK(isFloatLayer(cell));
    builder.labelRole(cell, "one timestep");
    const Draft sum(Op::Add, {builder.add({Op::FullyConnected, {cell[input], cell[weights], cell[bias]}}, "from_x"),
                              builder.add({Op::FullyConnected, {cell[h], cell[recurrentWeights], {}}}, "from_h")});
    const Activation activation = cell[attr::cellActivation];
    return builder.replace(
        cell, activation == Activation::None ? sum : activationOf(activation, builder.add(sum, "sum"), builder));
}

const Rule rnnIntoCells{
    .name = "rnn-into-cells",
    .law = "rnn(x)[t] = h[t], where h[t] = cell(x[t], h[t-1])",
    .roots = {Op::UnidirectionalSequenceRNN, Op::RNN},
    .propose = unrollRnn,
    .example = R"(graph main(x: f32[1,2,3]) -> (y) {
  w = const f32[2,3] random(1)
  r = const f32[2,2] random(2)
  b = const f32[2] random(3)
  h = var f32[1,2]
  y = UNIDIRECTIONAL_SEQUENCE_RNN(x, w, r, b, h) fused_activation_function=TANH
})",
    .guards =
        Guards{"there is no operator for its activation, {SIGN_BIT}"} + floatLayerGuards + timeAxisGuards + stateGuards,
    .handlesState = true,
};

const Rule bidirectionalRnnIntoCells{
    .name = "bidirectional-rnn-into-cells",
    .law = "birnn(x) = rnn(x), reverse(rnn(reverse(x)))",
    .roots = {Op::BidirectionalSequenceRNN},
    .propose = unrollBidirectionalRnn,
    .example = R"(graph main(x: f32[1,2,3]) -> (y, z) {
  w = const f32[2,3] random(1)
  r = const f32[2,2] random(2)
  b = const f32[2] random(3)
  fh = var f32[1,2]
  bh = var f32[1,2]
  y, z = BIDIRECTIONAL_SEQUENCE_RNN(x, w, r, b, fh, w, r, b, bh) fused_activation_function=RELU
})",
    .guards = Guards{"there is no operator for its activation, {SIGN_BIT}",
                     "its auxiliary input has another size than its input, which TFLite's kernel misreads",
                     "some of its recurrent weights are a diagonal, and some are not"} +
              floatLayerGuards + timeAxisGuards + stateGuards,
    .handlesState = true,
};

const Rule rnnCellIntoLayers{
    .name = "rnn-cell-into-layers",
    .law = "h' = act(x·Wᵀ + h·Rᵀ + b)",
    .roots = {Op::RNNCell},
    .propose = expandRnnCell,
    .example = R"(graph main(x: f32[1,3], h0: f32[1,2]) -> (h) {
  w = const f32[2,3] random(1)
  r = const f32[2,2] random(2)
  b = const f32[2] random(3)
  h = RNN_CELL(x, h0, w, r, b)
})",
    .guards = Guards{"there is no operator for its activation, {SIGN_BIT}"} + floatLayerGuards,
};

} // namespace

Rules rnnRules() {
    return {rnnIntoCells, bidirectionalRnnIntoCells, rnnCellIntoLayers};
}

} // namespace gs::passes
