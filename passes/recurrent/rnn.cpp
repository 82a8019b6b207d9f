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
    if (layer[attr::activation] > Activation::Tanh || layer[attr::activation] < Activation::None)
        return miss(layer, "there is no operator for its activation, {}", toString(layer[attr::activation]));
    return {};
}

States::Variable variableOf(NodeRef layer, Slot weights, Direction direction) {
    return {layer[weights + 3], layer[weights].shape()[0], prefixOf(direction) + "h"};
}

Draft rnnCellOf(NodeRef layer, Slot weights) {
    return Draft(Op::RNNCell, {{}, {}, layer[weights], layer[weights + 1], layer[weights + 2]})
        .set(attr::cellActivation, layer[attr::activation]);
}

Outcome unrollRnn(NodeRef layer, Builder& builder) {
    GS_CHECK(isUnrollableRnn(layer));
    GS_TRY(time, TimeAxis::of(layer, builder, layer[attr::timeMajor], operatorsPerRnnCell));
    GS_TRY(states, States::of(layer, builder, time, {variableOf(layer, rnn::weights, Direction::Only)}));

    const auto outputs =
        chainCells(builder, rnnCellOf(layer, rnn::weights), time.split(layer[Slot{0}], "x"), states.current());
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
    GS_TRY(inputs, splitInputs(layer, builder, time, auxiliary, auxiliaryWeights));

    const auto cellOf = [&](Slot weights, Slot moreWeights, Direction direction) {
        Draft cell = rnnCellOf(layer, weights);
        if (layer[auxiliary] && layer[auxiliaryWeights])
            cell.set(rnnCell::weights, joinWeights(builder, std::array{layer[weights], layer[moreWeights]}, 1,
                                                   prefixOf(direction) + "weights"));
        return cell;
    };
    const auto ahead = chainCells(builder, cellOf(forward, auxiliaryWeights, Direction::Forward), inputs.forward,
                                  states.current().first(1), Direction::Forward);
    const auto back = chainCells(builder, cellOf(backward, auxiliaryWeights + 1, Direction::Backward), inputs.backward,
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
    return builder.replace(cell,
                           activation == Activation::None ? sum : activationOf(activation, builder.add(sum, "sum")));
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
};

} // namespace

Rules rnnRules() {
    return {&rnnIntoCells, &bidirectionalRnnIntoCells, &rnnCellIntoLayers};
}

} // namespace gs::passes
