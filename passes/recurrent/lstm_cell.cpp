// One cell   becomes   two FullyConnected for all gates at once, a Split, and the gates' own arithmetic.

#include "passes/common/clamps.h"
#include "passes/recurrent/sequence.h"
#include "passes/rules.h"

namespace gs::passes {
namespace {

enum Gate : std::uint8_t { InputGate, ForgetGate, CellGate, OutputGate };
constexpr std::array<std::string_view, lstm::gateCount> gateNames{"input", "forget", "candidate", "output"};

class LstmGates {
public:
    LstmGates(NodeRef cell, Builder& builder)
        : _cell(cell), _builder(builder), _first(cell[attr::coupledGates] ? ForgetGate : InputGate) {
        const ValueRef fromInput =
            add({Op::FullyConnected, {cell[lstmCell::input], cell[lstmCell::weights], cell[lstmCell::bias]}}, "from_x");
        const ValueRef all = add({Op::Add, {fromInput, add(fromState(), "from_h")}}, "gates");
        std::vector<std::string> names;
        for (std::size_t gate = _first; gate < lstm::gateCount; ++gate)
            names.push_back(fmt::format("{}_sum", gateNames[gate]));
        _sums =
            builder.addMany(Draft(Op::Split, {builder.integer(1), all}).set(attr::numSplits, std::ssize(names)), names);
    }

    /// The gate's value. Its peephole, if it has one, looks at `state`.
    ValueRef operator()(Gate gate, ValueRef state) {
        const std::string name(gateNames[gate]);
        ValueRef sum = _sums[gate - _first];
        if (const ValueRef peephole =
                gate == CellGate ? ValueRef() : _cell[lstmCell::peepholes + std::min<int>(gate, 2)])
            sum = add({Op::Add, {sum, add({Op::Mul, {state, peephole}}, name + "_peek")}}, name + "_peeked");
        if (_cell[lstmCell::layerNorms + lstm::forgetGate])
            sum = normalizeGate(sum, gate, name);
        return add(gate == CellGate ? activationOf(_cell[attr::cellActivation], sum, _builder)
                                    : Draft(Op::Logistic, {sum}),
                   name);
    }

    Draft clipTo(const Draft& value, float bound, const std::string& name) {
        if (!(bound > 0))
            return value;
        const ValueRef capped = add({Op::Minimum, {add(value, name), _builder.scalar(bound)}}, name + "_capped");
        return {Op::Maximum, {capped, _builder.scalar(-bound)}};
    }

private:
    ValueRef add(const Draft& draft, std::string_view name) { return _builder.add(draft, name); }

    Draft fromState() {
        const ValueRef h = _cell[lstmCell::h];
        const ValueRef weights = _cell[lstmCell::recurrentWeights];
        if (weights.shape().size() == 2)
            return {Op::FullyConnected, {h, weights, {}}};
        const Draft copies(Op::Concatenation, std::vector(lstm::gateCount - _first, h));
        return {Op::Mul, {add(Draft(copies).set(attr::axis, 1), "h_per_gate"), weights}};
    }

    ValueRef normalizeGate(ValueRef sum, Gate gate, const std::string& name) {
        const auto mean = [&](ValueRef of) {
            return Draft(Op::Mean, {of, _builder.integers({1})}).set(attr::keepDims, true);
        };
        const ValueRef centred = add({Op::Sub, {sum, add(mean(sum), name + "_mean")}}, name + "_centred");
        const ValueRef variance = add(mean(add({Op::Mul, {centred, centred}}, name + "_squares")), name + "_variance");
        const ValueRef guarded = add({Op::Add, {variance, _builder.scalar(1e-8F)}}, name + "_guarded");
        const ValueRef unit = add({Op::Mul, {centred, add({Op::Rsqrt, {guarded}}, name + "_inverse")}}, name + "_unit");
        const ValueRef scaled = add({Op::Mul, {unit, _cell[lstmCell::layerNorms + int{gate}]}}, name + "_scaled");
        return add({Op::Add, {scaled, _cell[lstmCell::normBiases + int{gate}]}}, name + "_normalized");
    }

    NodeRef _cell;
    Builder& _builder;
    Gate _first;
    std::vector<ValueRef> _sums;
};

Outcome expandLstmCell(NodeRef cell, Builder& builder) {
    GS_CHECK(isFloatLayer(cell));
    builder.labelRole(cell, "one timestep");
    LstmGates gates(cell, builder);
    const ValueRef oldC = cell[lstmCell::c];
    const ValueRef i = cell[attr::coupledGates] ? ValueRef() : gates(InputGate, oldC);
    const ValueRef f = gates(ForgetGate, oldC);
    const ValueRef g = gates(CellGate, {});
    const ValueRef kept = builder.add({Op::Mul, {f, oldC}}, "kept");
    const ValueRef written =
        builder.add({Op::Mul, {i ? i : builder.add({Op::Sub, {builder.scalar(1), f}}, "input"), g}}, "written");
    const ValueRef c =
        builder.define(cell.result(1), gates.clipTo({Op::Add, {kept, written}}, cell[attr::cellClip], "state"));

    const ValueRef o = gates(OutputGate, c);
    Draft h(Op::Mul, {o, builder.add(activationOf(cell[attr::cellActivation], c, builder), "activated")});
    if (cell[lstmCell::projection])
        h = gates.clipTo({Op::FullyConnected,
                          {builder.add(h, "unprojected"), cell[lstmCell::projection], cell[lstmCell::projectionBias]}},
                         cell[attr::projectionClip], "projected");
    builder.define(cell.result(0), h);
    return builder.finishWithoutRoot();
}

const Rule lstmCellIntoGates{
    .name = "lstm-cell-into-gates",
    .law = "i, f, g, o = split(x·Wᵀ + h·Rᵀ + b);  c' = σ(f)*c + σ(i)*act(g);  h' = σ(o)*act(c')",
    .roots = {Op::LSTMCell},
    .propose = expandLstmCell,
    .example = R"(graph main(x: f32[1,3], h0: f32[1,2], c0: f32[1,2]) -> (h, c) {
  w = const f32[8,3] random(1)
  r = const f32[8,2] random(2)
  b = const f32[8] random(3)
  h, c = LSTM_CELL(x, h0, c0, w, r, b)
})",
    .guards = Guards{"there is no operator for its activation, {SIGN_BIT}"} + floatLayerGuards,
};

} // namespace

Rules lstmCellRules() {
    return {lstmCellIntoGates};
}

} // namespace gs::passes
