// An LSTM of i8 has gates and a cell of i16. No operator takes i8 to such a result, so all of the unrolled layer is in
// i16, without zero points.

#include "core/interpreter/weights.h"
#include "passes/recurrent/states.h"
#include "passes/rules.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace {

constexpr double operatorsPerIntegerCell = 25;
constexpr Storage gateSums{ElementType::Int16, 0x1p-12F};
constexpr Storage gateValues{ElementType::Int16, 0x1p-15F};

bool hasSymmetricBytes(ValueRef weights) {
    const std::optional<Storage> storage = weights.isConstant() ? Storage::of(*weights) : std::nullopt;
    return storage && storage->element == ElementType::Int8 && storage->zeroPoint == 0 && weights.shape().size() == 2;
}

OrMiss<void> isPlainIntegerLstm(NodeRef layer, const Model& model) {
    constexpr LstmSlots slots = lstm::slots;
    if (layer.input().element() != ElementType::Int8)
        return unrelated(layer, "it is no int8 layer");
    if (layer[slots.projection] || layer[slots.peepholes + lstm::forgetGate] ||
        layer[*slots.layerNorms + lstm::forgetGate] || layer.activation() != Activation::Tanh)
        return miss(layer, "it is an int8 layer with peepholes, a projection, layer norms or another activation than "
                           "tanh; dequantize it, unroll it, and quantize again");

    const std::optional<Storage> h = Storage::of(*layer[slots.h]);
    const std::optional<Storage> c = Storage::of(*layer[slots.c]);
    const std::vector<ValueId>& inner = layer->intermediates;
    bool isUsual = h && h->element == ElementType::Int8 && c && c->element == ElementType::Int16 &&
                   Storage::of(*layer.input()) && Storage::of(*layer.result()) == h && inner.size() == 5 &&
                   model[inner.back()].quantization.sameMeaning(h->quantization());
    for (std::size_t gate = layer[slots.weights] ? 0 : 1; gate < lstm::gateCount; ++gate)
        isUsual = isUsual && hasSymmetricBytes(layer[slots.weights + gate]) &&
                  hasSymmetricBytes(layer[slots.recurrentWeights + gate]) && layer[slots.biases + gate].isConstant() &&
                  layer[slots.biases + gate].element() == ElementType::Int32;
    if (!isUsual)
        return miss(layer, "it is an int8 layer whose scales or weights are not those of the usual kernel; dequantize "
                           "it, unroll it, and quantize again");
    return {};
}

class IntegerCells {
public:
    IntegerCells(NodeRef layer, Builder& builder)
        : _layer(layer), _builder(builder), _input(*Storage::of(*layer.input())),
          _result(*Storage::of(*layer.result())), _h{ElementType::Int16, _result.scale},
          _c{ElementType::Int16, std::exp2(std::round(std::log2(layer[slots.c]->quantization.scale[0])))} {}

    Outcome unroll() {
        GS_TRY(time, TimeAxis::of(_layer, _builder, isTimeMajor(_layer), operatorsPerIntegerCell));
        const Dim units = _layer[slots.weights + lstm::outputGate].shape()[0];
        GS_TRY(states, States::of(_layer, _builder, time,
                                  {{_layer[slots.h], units, "h", _h}, {_layer[slots.c], units, "c", _c}}));
        for (std::size_t gate = 0; gate < lstm::gateCount; ++gate)
            if (_layer[slots.weights + gate])
                _biases[gate] = {biasOf(gate), zeroBiasOf(gate, units)};

        const Draft cast = Draft(Op::Cast, {_layer.input()})
                               .set(attr::castFrom, ElementType::Int8)
                               .set(attr::castTo, ElementType::Int16);
        std::vector<ValueRef> outputs;
        for (const ValueRef x : time.split(addStored(_builder, cast, "x", {ElementType::Int16, _input.scale}), "x")) {
            _scope = fmt::format("t{}/", outputs.size());
            advance(x, states.current()[0], states.current()[1]);
            outputs.push_back(states.current()[0]);
        }
        GS_CHECK(states.save());

        const ValueRef sequence = _builder.declare(_builder.scopeName("h"), _h.declare(_layer.result()->type.shape));
        _builder.define(_layer.result(), Draft(Op::Quantize, {sequence}));
        time.give(sequence, outputs);
        return _builder.finishWithoutRoot();
    }

private:
    static constexpr LstmSlots slots = lstm::slots;
    static constexpr std::array<std::string_view, lstm::gateCount> names{"input", "forget", "candidate", "output"};

    ValueRef add(const Draft& draft, std::string_view name, const Storage& storage) {
        return addStored(_builder, draft, _scope + std::string(name), storage);
    }

    ValueRef bias(const std::string& name, std::vector<std::int32_t> numbers, float scale) {
        const Shape shape{std::ssize(numbers)};
        return _builder.constant(_builder.scopeName(name), {.type = {ElementType::Int32, shape},
                                                            .quantization = {{scale}, {0}},
                                                            .data = Bytes::from(std::move(numbers))});
    }

    /// The Cast leaves the input's zero point in its numbers, so the bias takes it out. Sums wrap as the kernel's do.
    ValueRef biasOf(std::size_t gate) {
        const ValueRef weights = _layer[slots.weights + gate];
        const auto rows = static_cast<std::size_t>(weights.shape()[0]);
        const auto columns = static_cast<std::size_t>(weights.shape()[1]);
        const std::vector<std::int8_t> stored = weights->data->elements<std::int8_t>(rows * columns);
        std::vector<std::int32_t> numbers = _layer[slots.biases + gate]->data->elements<std::int32_t>(rows);
        for (std::size_t index = 0; index < stored.size(); ++index)
            numbers[index / columns] =
                static_cast<std::int32_t>(numbers[index / columns] - _input.zeroPoint * stored[index]);
        return bias(fmt::format("{}_bias", names[gate]), std::move(numbers),
                    _input.scale * weights->quantization.scale[0]);
    }

    /// Without a bias of i32, the kernel would sum in 64 bits, and round otherwise.
    ValueRef zeroBiasOf(std::size_t gate, Dim units) {
        return bias(fmt::format("{}_no_bias", names[gate]), std::vector<std::int32_t>(static_cast<std::size_t>(units)),
                    _h.scale * _layer[slots.recurrentWeights + gate]->quantization.scale[0]);
    }

    ValueRef gateOf(std::size_t gate, ValueRef x, ValueRef h) {
        const auto term = [&](ValueRef data, Slot weights, ValueRef offset, std::string_view source) {
            const Draft product = Draft(Op::FullyConnected, {data, _layer[weights + gate], offset})
                                      .set(attr::biasType, ElementType::Int32);
            return add(product, fmt::format("{}_from_{}", names[gate], source), gateSums);
        };
        const ValueRef ofX = term(x, slots.weights, _biases[gate].first, "x");
        const ValueRef ofH = term(h, slots.recurrentWeights, _biases[gate].second, "h");
        const ValueRef sum = add(integerSum(Op::Add, ofX, ofH), fmt::format("{}_sum", names[gate]), gateSums);
        return add({gate == lstm::cellGate ? Op::Tanh : Op::Logistic, {sum}}, names[gate], gateValues);
    }

    ValueRef storedNumber(std::string_view name, std::int64_t number, const Storage& storage) {
        return _builder.constant(_builder.scopeName(name),
                                 storage.store({}, {storage.scale * static_cast<float>(number)}));
    }

    /// A bound costs an operator only if the value can get past it, which is never further than `reach` steps.
    ValueRef addBounded(const Draft& draft, const std::string& name, const Storage& storage, std::int64_t least,
                        std::int64_t most, std::int64_t reach) {
        Draft last = draft;
        if (most < reach)
            last = {Op::Minimum, {add(last, name + "_free", storage), storedNumber("most_" + name, most, storage)}};
        if (-least < reach)
            last = {Op::Maximum, {add(last, name + "_capped", storage), storedNumber("least_" + name, least, storage)}};
        return add(last, name, storage);
    }

    void advance(ValueRef x, ValueRef& h, ValueRef& c) {
        constexpr std::int64_t largestShort = 32767;
        const ValueRef f = gateOf(lstm::forgetGate, x, h);
        const ValueRef i =
            _layer[slots.weights + lstm::inputGate]
                ? gateOf(lstm::inputGate, x, h)
                : add(integerSum(Op::Sub, storedNumber("one", largestShort, gateValues), f), "input", gateValues);
        const ValueRef g = gateOf(lstm::cellGate, x, h);
        const ValueRef o = gateOf(lstm::outputGate, x, h);

        const float clip = std::min<float>(_layer[attr::cellClip] / _c.scale, largestShort);
        const std::int64_t bound = clip >= 1 ? static_cast<std::int64_t>(clip) : largestShort;
        const ValueRef kept = add({Op::Mul, {f, c}}, "kept", _c);
        const ValueRef written = add({Op::Mul, {i, g}}, "written", _c);
        c = addBounded(integerSum(Op::Add, kept, written), "c", _c, -bound, bound, largestShort);

        // The fused layer keeps h in i8.
        const Draft exposed(Op::Mul, {o, add({Op::Tanh, {c}}, "activated", gateValues)});
        h = addBounded(exposed, "h", _h, -128 - _result.zeroPoint, 127 - _result.zeroPoint,
                       std::lround(std::min<float>(std::ceil(1 / _h.scale), largestShort)));
    }

    NodeRef _layer;
    Builder& _builder;
    Storage _input;
    Storage _result;
    Storage _h;
    Storage _c;
    /// Each gate has one bias for the input, and one for h.
    std::array<std::pair<ValueRef, ValueRef>, lstm::gateCount> _biases;
    std::string _scope;
};

Outcome unrollIntegerLstm(NodeRef layer, Builder& builder) {
    GS_CHECK(isPlainIntegerLstm(layer, builder.model()));
    return IntegerCells(layer, builder).unroll();
}

const Rule integerLstmIntoGates{
    .name = "integer-lstm-into-gates",
    .law = "lstm(x) in i8 ≈ its gates in i16, for each timestep",
    .roots = {Op::UnidirectionalSequenceLSTM, Op::LSTM},
    .propose = unrollIntegerLstm,
    .example = R"(graph main(x: i8[1,2,2] quant(scale=0.02, zero_point=5)) -> (y) {
  w = const i8[2,2] quant(scale=0.01, zero_point=0) [90, -30, 12, 127]
  b = const i32[2] quant(scale=0.0002, zero_point=0) [900, -300]
  h = var i8[1,2] quant(scale=0.006, zero_point=-9)
  c = var i16[1,2] quant(scale=0.00048828125, zero_point=0)
  none = tensor f32[0]
  hidden = tensor i8[0] quant(scale=0.006, zero_point=-9)
  y: i8[1,2,2] quant(scale=0.006, zero_point=-9) = UNIDIRECTIONAL_SEQUENCE_LSTM(x, w,w,w,w, w,w,w,w, _,_,_, b,b,b,b,
      _,_, h,c) fused_activation_function=TANH {intermediates=[%none, %none, %none, %none, %hidden]}
})",
    .guards = Guards{"it is no int8 layer",
                     "it is an int8 layer with peepholes, a projection, layer norms or another activation than tanh; "
                     "dequantize it, unroll it, and quantize again",
                     "it is an int8 layer whose scales or weights are not those of the usual kernel; dequantize it, "
                     "unroll it, and quantize again"} +
              timeAxisGuards + stateGuards,
    .handlesState = true,
    .fidelity = {Fidelity::Kind::Lossy, 12, "it is an int8 layer, whose rounding separate operators only approximate"},
};

} // namespace

Rules integerLstmRules() {
    return {integerLstmIntoGates};
}

} // namespace gs::passes
