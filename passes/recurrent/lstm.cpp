// x[T] -> LSTM -> y[T]   becomes   Unpack -> one cell per timestep, each handing h and c to the next -> Pack.

#include "core/ir/elements.h"
#include "passes/recurrent/states.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

bool hasLayerNorm(NodeRef layer, const LstmSlots& slots) {
    return slots.layerNorms && layer[*slots.layerNorms + lstm::forgetGate];
}

double operatorsPerLstmCell(NodeRef layer, const LstmSlots& slots) {
    return 15 + (layer[slots.peepholes + lstm::forgetGate] ? 6 : 0) + (layer[slots.projection] ? 3 : 0) +
           (hasLayerNorm(layer, slots) ? 36 : 0);
}

bool isHybrid(NodeRef layer) {
    return layer.input().element() == ElementType::Float32 &&
           std::ranges::any_of(layer.operands(),
                               [](ValueRef operand) { return operand && !isFloat(operand.element()); });
}

/// The weights of a hybrid layer become the floats that they stand for.
ValueRef inFloat(ValueRef weights, Builder& builder) {
    if (!weights || weights.element() == ElementType::Float32)
        return weights;
    std::optional<Floats> reals = realNumbersOf(builder.model(), weights.id());
    if (!reals)
        fail("it is a hybrid layer whose weights are no constants with a scale");
    return builder.reviseConstant(weights, Storage().store(weights.shape(), std::move(*reals)));
}

OrMiss<void> hasUsableActivation(NodeRef layer) {
    if (layer.activation() == Activation::None)
        return miss(layer,
                    "it has no activation, and then TFLite's kernel reads stale memory, which no graph can match");
    if (layer.activation() > Activation::Tanh || layer.activation() < Activation::None)
        return miss(layer, "there is no operator for its activation, {}", toString(layer.activation()));
    return {};
}

std::vector<States::Variable> variablesOf(NodeRef layer, const LstmSlots& slots, Direction direction) {
    const Dim cells = layer[slots.weights + lstm::outputGate].shape()[0];
    return {{layer[slots.h], layer[slots.projection] ? layer[slots.projection].shape()[0] : cells,
             prefixOf(direction) + "h"},
            {layer[slots.c], cells, prefixOf(direction) + "c"}};
}

/// All timesteps share the weights, which are joined here once.
Draft lstmCellOf(NodeRef layer, Builder& builder, const LstmSlots& slots, Direction direction) {
    const bool isCoupled = !layer[slots.weights];
    const auto joinGates = [&](Slot first, const std::string& name) {
        const std::size_t skipped = isCoupled ? 1 : 0;
        std::vector<ValueRef> gates = givenOperands(layer, first + skipped, lstm::gateCount - skipped);
        for (ValueRef& gate : gates)
            gate = inFloat(gate, builder);
        return joinWeights(builder, gates, 0, prefixOf(direction) + name);
    };
    ValueRef weights = joinGates(slots.weights, "weights");
    if (slots.auxiliaryWeights && layer[bidirectionalLstm::auxiliary] &&
        layer[*slots.auxiliaryWeights + lstm::forgetGate])
        weights = joinWeights(builder, std::array{weights, joinGates(*slots.auxiliaryWeights, "aux_weights")}, 1,
                              prefixOf(direction) + "all_weights");

    Draft cell(Op::LSTMCell, {});
    cell.set(lstmCell::weights, weights)
        .set(lstmCell::recurrentWeights, joinGates(slots.recurrentWeights, "recurrent_weights"))
        .set(attr::cellActivation, layer.activation())
        .set(attr::cellClip, layer[attr::cellClip])
        .set(attr::coupledGates, isCoupled);
    for (std::size_t peephole = isCoupled ? 1 : 0; peephole < lstm::peepholeCount; ++peephole)
        cell.set(lstmCell::peepholes + peephole, inFloat(layer[slots.peepholes + peephole], builder));
    if (layer[slots.projection])
        cell.set(lstmCell::projection, inFloat(layer[slots.projection], builder))
            .set(lstmCell::projectionBias, layer[slots.projectionBias])
            .set(attr::projectionClip, layer[attr::projectionClip]);
    if (!hasLayerNorm(layer, slots))
        return cell.set(lstmCell::bias, joinGates(slots.biases, "bias"));
    for (std::size_t gate = isCoupled ? 1 : 0; gate < lstm::gateCount; ++gate)
        cell.set(lstmCell::layerNorms + gate, layer[*slots.layerNorms + gate])
            .set(lstmCell::normBiases + gate, layer[slots.biases + gate]);
    return cell;
}

Outcome unrollLstm(NodeRef layer, Builder& builder) {
    GS_CHECK(hasUsableActivation(layer));
    GS_TRY(time, TimeAxis::of(layer, builder, isTimeMajor(layer), operatorsPerLstmCell(layer, lstm::slots)));
    GS_TRY(states, States::of(layer, builder, time, variablesOf(layer, lstm::slots, Direction::Only)));

    const Draft cell = lstmCellOf(layer, builder, lstm::slots, Direction::Only);
    const auto outputs = chainCells(builder, cell, time.split(layer[lstm::input], "x"), states.current());
    GS_CHECK(states.save());
    time.give(layer.result(), outputs);
    return builder.finishWithoutRoot();
}

Outcome unrollBidirectionalLstm(NodeRef layer, Builder& builder) {
    using namespace bidirectionalLstm;
    GS_CHECK(hasUsableActivation(layer));
    if (layer[attr::mergeOutputs] && !layer[attr::timeMajor] && layer[lstm::input].shape()[0] != 1)
        return miss(
            layer,
            "it is batch-major and merges its outputs, where TFLite's kernel overruns its state for a batch above 1");
    GS_TRY(time, TimeAxis::of(layer, builder, layer[attr::timeMajor], 2 * operatorsPerLstmCell(layer, forward)));
    auto variables = variablesOf(layer, forward, Direction::Forward);
    std::ranges::copy(variablesOf(layer, backward, Direction::Backward), std::back_inserter(variables));
    GS_TRY(states, States::of(layer, builder, time, variables));
    GS_TRY(inputs, splitInputs(layer, builder, time, auxiliary, *forward.auxiliaryWeights + lstm::forgetGate));

    const auto ahead = chainCells(builder, lstmCellOf(layer, builder, forward, Direction::Forward), inputs.forward,
                                  states.current().first(2), Direction::Forward);
    const auto back = chainCells(builder, lstmCellOf(layer, builder, backward, Direction::Backward), inputs.backward,
                                 states.current().last(2), Direction::Backward);
    GS_CHECK(states.save());
    time.give(layer, ahead, back);
    return builder.finishWithoutRoot();
}

Outcome unrollAnyLstm(NodeRef layer, Builder& builder) {
    return layer.is(Op::BidirectionalSequenceLSTM) ? unrollBidirectionalLstm(layer, builder)
                                                   : unrollLstm(layer, builder);
}

/// The layers that lossy rules take have their misses there.
Outcome unrollFloatLstm(NodeRef layer, Builder& builder) {
    const bool isInteger = layer.input().element() == ElementType::Int8 && !layer.is(Op::BidirectionalSequenceLSTM);
    if (const OrMiss<void> inFloats = isFloatLayer(layer); !inFloats)
        return tl::unexpected(isInteger || isHybrid(layer) ? asUnrelated(inFloats.error()) : inFloats.error());
    return unrollAnyLstm(layer, builder);
}

Outcome unrollHybridLstm(NodeRef layer, Builder& builder) {
    if (!isHybrid(layer))
        return unrelated(layer, "it is no hybrid layer");
    return unrollAnyLstm(layer, builder);
}

const Rule lstmIntoCells{
    .name = "lstm-into-cells",
    .law = "lstm(x)[t] = h[t], where h[t], c[t] = cell(x[t], h[t-1], c[t-1])",
    .roots = {Op::UnidirectionalSequenceLSTM, Op::LSTM},
    .propose = unrollFloatLstm,
    .example = R"(graph main(x: f32[1,2,3]) -> (y) {
  w = const f32[2,3] random(1)
  r = const f32[2,2] random(2)
  b = const f32[2] random(3)
  h = var f32[1,2]
  c = var f32[1,2]
  y = UNIDIRECTIONAL_SEQUENCE_LSTM(x, w,w,w,w, r,r,r,r, _,_,_, b,b,b,b, _,_, h,c) fused_activation_function=TANH
})",
    .guards = Guards{"it has no activation, and then TFLite's kernel reads stale memory, which no graph can match",
                     "there is no operator for its activation, {SIGN_BIT}",
                     "some of its recurrent weights are a diagonal, and some are not"} +
              floatLayerGuards + timeAxisGuards + stateGuards,
    .handlesState = true,
};

const Rule bidirectionalLstmIntoCells{
    .name = "bidirectional-lstm-into-cells",
    .law = "bilstm(x) = lstm(x), reverse(lstm(reverse(x)))",
    .roots = {Op::BidirectionalSequenceLSTM},
    .propose = unrollFloatLstm,
    .example = R"(graph main(x: f32[2,1,3]) -> (y) {
  w = const f32[2,3] random(1)
  r = const f32[2,2] random(2)
  b = const f32[2] random(3)
  fh = var f32[1,2]
  fc = var f32[1,2]
  bh = var f32[1,2]
  bc = var f32[1,2]
  y = BIDIRECTIONAL_SEQUENCE_LSTM(x, w,w,w,w, r,r,r,r, _,_,_, b,b,b,b, _,_,
      w,w,w,w, r,r,r,r, _,_,_, b,b,b,b, _,_, fh,fc,bh,bc) fused_activation_function=TANH merge_outputs=true
})",
    .guards =
        Guards{"it has no activation, and then TFLite's kernel reads stale memory, which no graph can match",
               "there is no operator for its activation, {SIGN_BIT}",
               "it is batch-major and merges its outputs, where TFLite's kernel overruns its state for a batch above 1",
               "its auxiliary input has another size than its input, which TFLite's kernel misreads",
               "some of its recurrent weights are a diagonal, and some are not"} +
        floatLayerGuards + timeAxisGuards + stateGuards,
    .handlesState = true,
};

const Rule hybridLstmIntoCells{
    .name = "hybrid-lstm-into-cells",
    .law = "lstm(x) with weights of i8 ≈ float cells with the real weights, which do not round x and h",
    .roots = {Op::UnidirectionalSequenceLSTM, Op::LSTM, Op::BidirectionalSequenceLSTM},
    .propose = unrollHybridLstm,
    .example = R"(graph main(x: f32[1,2,2]) -> (y) {
  w = const i8[2,2] quant(scale=0.01, zero_point=0) [90, -30, 12, 127]
  b = const f32[2] random(3)
  h = var f32[1,2]
  c = var f32[1,2]
  y = UNIDIRECTIONAL_SEQUENCE_LSTM(x, w,w,w,w, w,w,w,w, _,_,_, b,b,b,b, _,_, h,c) fused_activation_function=TANH
})",
    .guards = Guards{"it is no hybrid layer", "it is a hybrid layer whose weights are no constants with a scale",
                     "it has no activation, and then TFLite's kernel reads stale memory, which no graph can match"} +
              timeAxisGuards + stateGuards,
    .handlesState = true,
    .fidelity = {Fidelity::Kind::Lossy, 12,
                 "it is a hybrid layer, which rounds its input as it runs, and float cells only approximate that"},
};

} // namespace

Rules lstmRules() {
    return {lstmIntoCells, bidirectionalLstmIntoCells, hybridLstmIntoCells};
}

} // namespace gs::passes
