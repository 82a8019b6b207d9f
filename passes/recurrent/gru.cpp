// x[T] -> GRU   becomes   Unpack -> one cell per timestep;   each cell becomes its three gates.

#include "passes/common/clamps.h"
#include "passes/common/guards.h"
#include "passes/recurrent/states.h"
#include "passes/rules.h"

namespace gs::passes {
namespace {

constexpr double operatorsPerGruCell = 22;

/// Omitted biases are zero.
ValueRef joinBiases(NodeRef layer, Builder& builder, Slot first, std::size_t count, const std::string& name) {
    if (givenOperands(layer, first, count).empty())
        return {};
    std::vector<ValueRef> parts;
    for (std::size_t gate = 0; gate < count; ++gate)
        parts.push_back(layer[first + gate] ? layer[first + gate] : zeros(builder, "no_bias", {layer[attr::numUnits]}));
    return joinWeights(builder, parts, 0, name);
}

Draft gruCellOf(NodeRef layer, Builder& builder) {
    using namespace sequenceGru;
    const std::size_t recurrentGates = layer[attr::resetAfter] ? gateCount : gateCount - 1;
    Draft cell(Op::GRUCell, {});
    cell.set(gruCell::weights, joinWeights(builder, givenOperands(layer, weights, gateCount), 0, "weights"))
        .set(gruCell::recurrentWeights,
             joinWeights(builder, givenOperands(layer, recurrentWeights, recurrentGates), 0, "recurrent_weights"))
        .set(gruCell::bias, joinBiases(layer, builder, biases, gateCount, "bias"))
        .set(gruCell::recurrentBias, joinBiases(layer, builder, recurrentBiases, recurrentGates, "recurrent_bias"))
        .set(attr::gruActivation, layer[attr::gruActivation])
        .set(attr::gateActivation, layer[attr::gateActivation]);
    if (!layer[attr::resetAfter])
        cell.set(gruCell::candidateWeights, layer[recurrentWeights + candidateGate])
            .set(gruCell::candidateBias, layer[recurrentBiases + candidateGate]);
    return cell;
}

Outcome unrollGru(NodeRef layer, Builder& builder) {
    GS_CHECK(isFloatLayer(layer));
    GS_TRY(time, TimeAxis::of(layer, builder, layer[attr::timeMajor], operatorsPerGruCell));
    const ValueRef x = layer[sequenceGru::input];
    ValueRef h = layer[sequenceGru::h];
    std::optional<States> states;
    if (h && h->isVariable) {
        GS_TRY(remembered, States::of(layer, builder, time, {{h, layer[attr::numUnits], "h"}}));
        states = std::move(remembered);
    } else if (!h) {
        h = zeros(builder, "initial_h", {x.shape()[layer[attr::timeMajor] ? 1 : 0], layer[attr::numUnits]});
    }

    const Draft cell = gruCellOf(layer, builder);
    const auto outputs = chainCells(builder, cell, time.split(x, "x"), states ? states->current() : std::span(&h, 1));
    if (states) {
        GS_CHECK(states->save());
    }
    std::vector<ValueRef> lastStates = layer.results();
    if (layer[attr::returnSequences]) {
        time.give(layer.result(), outputs);
        lastStates.erase(lastStates.begin());
    }
    builder.assign(lastStates, std::vector(lastStates.size(), outputs.back()));
    return builder.finishWithoutRoot();
}

Outcome unrollCircleGru(NodeRef layer, Builder& builder) {
    using namespace circleGru;
    GS_CHECK(isFloatLayer(layer));
    if (layer[attr::returnSequences])
        return miss(layer, "it has return_sequences, which ONE's kernels ignore, so its meaning is in doubt");
    if (layer.activation() != Activation::None && layer.activation() != Activation::Tanh)
        return miss(layer, "it has the activation {}, which ONE's kernels ignore, so its meaning is in doubt",
                    toString(layer.activation()));
    if (layer[input].shape()[1] != 1)
        return miss(layer, "ONE's kernels take only [time, 1, features], and its input is {}",
                    toString(layer[input].shape()));
    GS_TRY(time, TimeAxis::of(layer, builder, true, operatorsPerGruCell));
    const Shape stateShape{1, layer[recurrentWeights].shape()[1]};
    ValueRef state = layer[h];
    // The kernels never write the state back.
    if (state->isVariable) {
        GS_CHECK(retireVariable(layer, builder, state));
        state = zeros(builder, "initial_h", stateShape);
    } else if (state.shape() != stateShape) {
        GS_TRY(flattened, reshapeTo(builder, state, stateShape));
        state = builder.add(flattened, "initial_h");
    }

    const Draft cell(Op::GRUCell, {{}, {}, layer[weights], layer[recurrentWeights], layer[bias], layer[recurrentBias]});
    chainCells(builder, cell, time.split(layer[input], "x"), {&state, 1});
    GS_TRY(last, reshapeTo(builder, state, {1, 1, stateShape[1]}));
    return builder.replace(layer, last);
}

ValueRef addActivated(Builder& builder, GruActivation activation, const Draft& sum, const std::string& name) {
    if (activation == GruActivation::None)
        return builder.add(sum, name);
    const ValueRef input = builder.add(sum, name + "_sum");
    if (activation == GruActivation::Sigmoid)
        return builder.add({Op::Logistic, {input}}, name);
    if (activation != GruActivation::HardSigmoid)
        return builder.add(activationOf(static_cast<Activation>(activation), input, builder), name);
    const ValueRef sloped = builder.add({Op::Mul, {input, builder.scalar(0.2F)}}, name + "_sloped");
    const ValueRef raised = builder.add(
        Draft(Op::Add, {sloped, builder.scalar(0.5F)}).set(attr::activation, Activation::Relu), name + "_raised");
    return builder.add({Op::Minimum, {raised, builder.scalar(1)}}, name);
}

Outcome expandGruCell(NodeRef cell, Builder& builder) {
    using namespace gruCell;
    GS_CHECK(isFloatLayer(cell));
    builder.labelRole(cell, "one timestep");
    const auto gatesFrom = [&](Slot source, Slot matrix, Slot offset, const std::vector<std::string>& names) {
        const ValueRef all = builder.add({Op::FullyConnected, {cell[source], cell[matrix], cell[offset]}},
                                         source == h ? "from_h" : "from_x");
        return builder.addMany(Draft(Op::Split, {builder.integer(1), all}).set(attr::numSplits, std::ssize(names)),
                               names);
    };
    const auto ofX = gatesFrom(input, weights, bias, {"update_x", "reset_x", "candidate_x"});
    std::vector<std::string> names{"update_h", "reset_h", "candidate_h"};
    names.resize(cell[candidateWeights] ? 2 : 3);
    const auto ofH = gatesFrom(h, recurrentWeights, recurrentBias, names);

    const ValueRef z = addActivated(builder, cell[attr::gateActivation], {Op::Add, {ofX[0], ofH[0]}}, "update");
    const ValueRef r = addActivated(builder, cell[attr::gateActivation], {Op::Add, {ofX[1], ofH[1]}}, "reset");
    ValueRef recalled = builder.add({Op::Mul, {r, cell[candidateWeights] ? cell[h] : ofH[2]}}, "recalled");
    if (cell[candidateWeights])
        recalled =
            builder.add({Op::FullyConnected, {recalled, cell[candidateWeights], cell[candidateBias]}}, "candidate_h");
    const ValueRef n = addActivated(builder, cell[attr::gruActivation], {Op::Add, {ofX[2], recalled}}, "candidate");

    const ValueRef kept = builder.add({Op::Mul, {z, cell[h]}}, "kept");
    const ValueRef written =
        builder.add({Op::Mul, {builder.add({Op::Sub, {builder.scalar(1), z}}, "renewal"), n}}, "written");
    return builder.replace(cell, Draft(Op::Add, {kept, written}));
}

const Rule gruIntoCells{
    .name = "gru-into-cells",
    .law = "gru(x)[t] = h[t], where h[t] = cell(x[t], h[t-1])",
    .roots = {Op::UnidirectionalSequenceGRU},
    .propose = unrollGru,
    .example = R"(graph main(x: f32[2,1,3]) -> (y) {
  w = const f32[2,3] random(1)
  r = const f32[2,2] random(2)
  y = UNIDIRECTIONAL_SEQUENCE_GRU(x, _, w,w,w, r,r,r) num_units=2 return_sequences=true
})",
    .guards = Guards{"the size of its state is known only when the model runs",
                     "some of its recurrent weights are a diagonal, and some are not"} +
              floatLayerGuards + timeAxisGuards + stateGuards + budgetGuards,
    .handlesState = true,
};

const Rule circleGruIntoCells{
    .name = "circle-gru-into-cells",
    .law = "gru(x) = h[T], where h[t] = cell(x[t], h[t-1])",
    .roots = {Op::GRU},
    .propose = unrollCircleGru,
    .example = R"(graph main(x: f32[2,1,3], h: f32[1,2]) -> (y) {
  w = const f32[6,3] random(1)
  r = const f32[6,2] random(2)
  y = GRU(x, w, _, r, _, h)
})",
    .guards = Guards{"it has return_sequences, which ONE's kernels ignore, so its meaning is in doubt",
                     "it has the activation {RELU}, which ONE's kernels ignore, so its meaning is in doubt",
                     "ONE's kernels take only [time, 1, features], and its input is {[1,2,3]}",
                     "the size of its state is known only when the model runs"} +
              floatLayerGuards + timeAxisGuards + variableGuards + budgetGuards + reshapeGuards,
    .handlesState = true,
};

const Rule gruCellIntoGates{
    .name = "gru-cell-into-gates",
    .law = "z, r = σ(x·Wᵀ + h·Rᵀ + b);  n = act(x·Wnᵀ + r*(h·Rnᵀ));  h' = z*h + (1-z)*n",
    .roots = {Op::GRUCell},
    .propose = expandGruCell,
    .example = R"(graph main(x: f32[1,3], h0: f32[1,2]) -> (h) {
  w = const f32[6,3] random(1)
  r = const f32[6,2] random(2)
  h = GRU_CELL(x, h0, w, r)
})",
    .guards = Guards{"there is no operator for its activation, {SIGN_BIT}"} + floatLayerGuards,
};

} // namespace

Rules gruRules() {
    return {gruIntoCells, circleGruIntoCells, gruCellIntoGates};
}

} // namespace gs::passes
