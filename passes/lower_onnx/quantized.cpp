// In ONNX, an integer operator is a float one between a DequantizeLinear and a QuantizeLinear. QLinear operators are
// spelled like that first. Then each pair of those two becomes a scale, and the operators before it integer ones.
#include "core/interpreter/weights.h"
#include "core/ir/elements.h"
#include "core/ops/onnx/dialect.h"
#include "core/ops/onnx/integer_forms.h"
#include "core/ops/onnx/resampling.h"
#include "passes/common/conversions.h"
#include "passes/lower_onnx/lowering.h"
#include "passes/quantize/between_scales.h"
#include "passes/rules.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace onnx {
namespace {

ValueRef integersOf(NodeRef conversion) {
    return conversion.is(Op::OnnxQuantizeLinear) ? conversion.result() : conversion.input();
}

Ints wholeNumbersIn(ValueRef constant) {
    const Tensor tensor = inWholeBytes(tensorOf(*constant));
    Ints numbers(tensor.count());
    for (std::size_t index = 0; index < numbers.size(); ++index)
        numbers[index] = static_cast<Dim>(toDouble(numberAt(tensor.type.element, tensor.data, index)));
    return numbers;
}

/// The result is empty unless the conversion's scales and zero points are constants, as TFLite needs them.
std::optional<Quantization> scalesOf(NodeRef conversion) {
    const ValueRef scale = conversion[slot::scale];
    const ValueRef zeroPoint = conversion[slot::zeroPoint];
    const ElementType element = integersOf(conversion).element();
    const bool isInteger =
        element == ElementType::Int4 || element == ElementType::UInt4 || (holdsNumbers(element) && !isFloat(element));
    if (!isInteger || !scale.isConstant() || scale.element() != ElementType::Float32 ||
        (zeroPoint && !zeroPoint.isConstant()))
        return std::nullopt;
    Quantization scales{scale->data->elements<float>(static_cast<std::size_t>(sizeOf(scale.shape())))};
    scales.zeroPoint = zeroPoint ? wholeNumbersIn(zeroPoint) : Ints(scales.scale.size());
    if (scales.scale.size() > 1)
        scales.axis = static_cast<Dim>(axisIn(conversion[attr::axis], conversion.input().shape().size()));
    const bool isUsable = std::ranges::all_of(scales.scale, [](float one) { return std::isnormal(one) && one > 0; });
    return isUsable && !scales.scale.empty() ? std::optional(scales) : std::nullopt;
}

/// The result is empty unless the conversion has one scale, for bytes.
std::optional<Storage> byteStorageOf(NodeRef conversion) {
    const std::optional<Quantization> scales = conversion ? scalesOf(conversion) : std::nullopt;
    if (!scales || scales->scale.size() != 1 || info(integersOf(conversion).element()).bits != 8)
        return std::nullopt;
    return Storage{integersOf(conversion).element(), scales->scale[0], scales->zeroPoint[0]};
}

NodeRef quantizerOf(ValueRef integers) {
    return integers.producer().is(Op::OnnxQuantizeLinear) ? integers.producer() : NodeRef();
}

/// A list of scales or zero points gets an axis of size 1 for each that follows its own.
ValueRef linedUp(Emitter& emit, Slot operand) {
    const ValueRef numbers = emit.cast(emit[operand], ElementType::Float32);
    const std::size_t rank = emit.input().shape().size();
    Shape shape{sizeOf(numbers.shape())};
    shape.resize(shape[0] == 1 ? 0 : rank - axisIn(emit[attr::axis], rank), 1);
    return emit.reshaped(numbers, shape);
}

void expectFloatScales(Emitter& emit) {
    for (const ValueRef real :
         {emit[slot::scale], emit.node.is(Op::OnnxQuantizeLinear) ? emit.input() : emit.node.result()})
        if (real.element() != ElementType::Float32)
            decline("its real numbers are {}, and are lowered only for f32", info(real.element()).name);
}

/// Weights stay as small as they are, but as i8, since only those can have a scale for each channel.
ValueRef dequantizeWeights(Emitter& emit, Quantization scales) {
    const ValueRef stored = emit.input();
    Ints numbers = wholeNumbersIn(stored);
    if (info(stored.element()).bits > 8) {
        const Dim inner =
            sizeOf(std::span(stored.shape()).subspan(std::min<Dim>(scales.axis + 1, std::ssize(stored.shape()))));
        Floats reals(numbers.size());
        for (std::size_t index = 0; index < reals.size(); ++index) {
            const std::size_t channel = index / static_cast<std::size_t>(inner) % scales.scale.size();
            reals[index] = static_cast<float>(numbers[index] - scales.zeroPoint[channel]) * scales.scale[channel];
        }
        return emit.builder.floats(stored->name + "/real", stored.shape(), std::move(reals));
    }
    for (Ints* list : {&numbers, &scales.zeroPoint})
        for (Dim& number : *list)
            number -= stored.element() == ElementType::UInt8 ? 128 : 0;
    const Value weights{.type = {ElementType::Int8, stored.shape()},
                        .quantization = std::move(scales),
                        .data = Bytes::from(std::vector<std::int8_t>(numbers.begin(), numbers.end()))};
    return emit.apply(Op::Dequantize, emit.builder.reviseConstant(stored, weights));
}

Values dequantizeAlone(Emitter& emit) {
    expectFloatScales(emit);
    const ValueRef stored = emit.input();
    const std::optional<Quantization> scales = scalesOf(emit.node);
    if (scales && stored.isConstant())
        return {dequantizeWeights(emit, *scales)};
    if (scales && scales->sameMeaning(stored->quantization))
        return {emit.apply(Op::Dequantize, stored)};
    if (!holdsNumbers(stored.element()) || isFloat(stored.element()))
        decline("TFLite's Cast does not take {}", info(stored.element()).name);
    const ValueRef steps = emit.cast(stored, ElementType::Float32);
    return {emit.apply(Op::Mul,
                       emit[slot::zeroPoint] ? emit.apply(Op::Sub, steps, linedUp(emit, slot::zeroPoint)) : steps,
                       linedUp(emit, slot::scale))};
}

/// Something reads the integers as plain numbers. TFLite's Round takes a half to the even side, as ONNX does.
Values quantizeAlone(Emitter& emit) {
    expectFloatScales(emit);
    const ElementType element = emit.node.result().element();
    const std::optional<Grid> grid = info(element).bits >= 8 ? Grid::of(element, {{1}, {0}}) : std::nullopt;
    if (!grid)
        decline("TFLite's Cast does not take {}", info(element).name);
    ValueRef steps = emit.apply(Op::Round, emit.apply(Op::Div, emit.input(), linedUp(emit, slot::scale)));
    steps = emit[slot::zeroPoint] ? emit.apply(Op::Add, steps, linedUp(emit, slot::zeroPoint)) : steps;
    steps = emit.apply(Op::Minimum, emit.apply(Op::Maximum, steps, grid->leastReal()), grid->mostReal());
    return {emit.cast(steps, element)};
}

Outcome lowerDequantizer(NodeRef node, Builder& builder) {
    return lowerBy(dequantizeAlone, {}, node, builder);
}

Outcome lowerQuantizer(NodeRef node, Builder& builder) {
    if (std::ranges::any_of(node.result().users(), [](NodeRef reader) { return owns(reader.op()); }))
        return unrelated(node, "it waits for the operators that read it");
    return lowerBy(quantizeAlone, {}, node, builder);
}

/// The root is the DequantizeLinear of a pair, or a QuantizeLinear that gives a port with a scale.
Outcome pairIntoScale(NodeRef node, Builder& builder) {
    const NodeRef quantizer = node.is(Op::OnnxQuantizeLinear) ? node : quantizerOf(node.input());
    const std::optional<Storage> storage = byteStorageOf(quantizer);
    if (!storage || storage != (node == quantizer ? Storage::of(*node.result()) : byteStorageOf(node)) ||
        quantizer.input().element() != ElementType::Float32 ||
        (node != quantizer && node.result().element() != ElementType::Float32))
        return unrelated(node, "it is not half of a pair with one constant scale for bytes");
    GS_CHECK(isInLoweredGraph(node, builder.model()));

    const ValueRef real = quantizer.input();
    const ValueRef stored = computedBetweenScales(real, storage->shiftedTo(ElementType::Int8), builder);
    builder.labelRole(quantizer, "becomes a scale");
    builder.labelRole(node, "becomes a scale");
    builder.labelLeftovers("into i8");
    builder.takeOver({node.result()}, {node == quantizer ? converted(stored, *storage, builder)
                                                         : builder.add({Op::Dequantize, {stored}}, "real")});
    // Its other readers then find the integers, and the float operators can go.
    if (node != quantizer && !quantizer.result().hasOneUse())
        builder.reconnect(quantizer, real, node.result());
    return builder.finishWithoutRoot();
}

ValueRef addOnnx(Builder& builder, Draft draft, const Record& attributes, const std::string& name,
                 ElementType element) {
    for (const auto& [attribute, value] : attributes)
        draft.set(attribute, value);
    const Value declared{.type = {element}};
    return builder.addMany(draft, {name}, {&declared, 1})[0];
}

Values spellAsPairs(Emitter& emit) {
    Builder& builder = emit.builder;
    const FloatForm form = floatFormOf(emit.operation);
    const auto dequantized = [&](const Values& operands, Dim axis) {
        return addOnnx(builder, {Op::OnnxDequantizeLinear, operands}, {{"axis", axis}}, "real", ElementType::Float32);
    };
    Values reals;
    for (const auto& [operand, axis] : form.operands)
        reals.push_back(dequantized({emit[operand], emit[operand + 1], emit[operand + 2]}, axis));
    if (form.bias && emit[*form.bias]) {
        const ValueRef product = builder.add(
            {Op::OnnxMul, {emit[form.operands[0].slot + 1], emit[form.operands[1].slot + 1]}}, "bias_scale");
        const ValueRef scales = form.biasFactor == 1
                                    ? product
                                    : builder.add({Op::OnnxMul, {product, emit.number(form.biasFactor)}}, "bias_scale");
        reals.push_back(dequantized({emit[*form.bias], scales}, -1));
    }
    const ValueRef result = addOnnx(builder, {form.op, reals}, form.attributes, "unrounded", ElementType::Float32);
    if (!emit[form.resultScale])
        return {result};
    const ElementType element = emit.node.result().element();
    const ValueRef zeroPoint = emit[form.resultScale + 1] ? emit[form.resultScale + 1] : emit.number(0, element);
    return {addOnnx(builder, {Op::OnnxQuantizeLinear, {result, emit[form.resultScale], zeroPoint}}, {}, "rounded",
                    element)};
}

Outcome qlinearIntoPairs(NodeRef node, Builder& builder) {
    return lowerBy(spellAsPairs, {}, node, builder);
}

Values moveBetweenPairs(Emitter& emit) {
    Builder& builder = emit.builder;
    const NodeRef quantizer = quantizerOf(emit.input());
    const auto convert = [&](Op op, ValueRef from, ElementType element) {
        const ValueRef zeroPoint =
            quantizer[slot::zeroPoint] ? quantizer[slot::zeroPoint] : emit.number(0, emit.input().element());
        return addOnnx(builder, {op, {from, quantizer[slot::scale], zeroPoint}}, {},
                       element == ElementType::Float32 ? "real" : "rounded", element);
    };
    Draft mover(emit.node);
    for (const Slot operand : IdRange<Slot>{emit.node.is(Op::OnnxConcat) ? emit.operation.operandCount() : 1})
        mover.set(operand, convert(Op::OnnxDequantizeLinear, emit[operand], ElementType::Float32));
    std::vector<Value> declared;
    for (const ValueRef result : emit.node.results())
        declared.push_back({.type = {ElementType::Float32, result->type.shape}});
    Values results = builder.addMany(mover, std::vector<std::string>(declared.size(), "moved"), declared);
    for (ValueRef& result : results)
        result = convert(Op::OnnxQuantizeLinear, result, emit.input().element());
    return results;
}

Outcome moverIntoPairs(NodeRef node, Builder& builder) {
    const std::optional<Storage> storage = byteStorageOf(quantizerOf(node.input()));
    const auto isAlike = [&](ValueRef part) { return byteStorageOf(quantizerOf(part)) == storage; };
    if (!storage || (node.is(Op::OnnxConcat) && !std::ranges::all_of(node.operands(), isAlike)) ||
        (node.is(Op::OnnxResize) && Resampling::of(*node).interpolation != Interpolation::Nearest))
        return unrelated(node, "it does not just move what a QuantizeLinear gives");
    return lowerBy(moveBetweenPairs, {}, node, builder);
}

std::vector<Op> qlinearOperators() {
    std::vector<Op> ops;
    for (const OpInfo& row : operatorTable())
        if (floatOperatorOf(row.op) != row.op)
            ops.push_back(row.op);
    return ops;
}

std::string exampleWithScales(std::string_view input, std::string_view statements) {
    return fmt::format("graph main(x: {}) -> (y) {{\n  scale = const f32[] [0.02]\n  zero = const i8[] [3]\n{}\n}}",
                       input, statements);
}

} // namespace
} // namespace onnx

Rules onnxQuantizationRules() {
    using namespace onnx;
    const Guards conversionGuards = commonGuards + Guards{"its real numbers are {f16}, and are lowered only for f32",
                                                          "TFLite's Cast does not take {i4}"};
    return {
        {.name = "qlinear-into-pairs",
         .law = "qlinear_f(x) = quantize(f(dequantize(x)))",
         .roots = qlinearOperators(),
         .propose = qlinearIntoPairs,
         .example = exampleWithScales("i8[40,3]", "  w = const i8[3,2] [9, -3, 1, -7, 10, 5]\n  y = "
                                                  "onnx.QLinearMatMul(x, scale, zero, w, scale, zero, scale, zero)"),
         .guards = commonGuards},
        {.name = "move-between-pairs",
         .law = "move(quantize(x)) = quantize(move(dequantize(quantize(x))))",
         .roots = {Op::OnnxConcat, Op::OnnxDepthToSpace, Op::OnnxExpand, Op::OnnxFlatten, Op::OnnxGather,
                   Op::OnnxMaxPool, Op::OnnxReshape, Op::OnnxResize, Op::OnnxSlice, Op::OnnxSpaceToDepth, Op::OnnxSplit,
                   Op::OnnxSqueeze, Op::OnnxTile, Op::OnnxTranspose, Op::OnnxUnsqueeze},
         .propose = moverIntoPairs,
         .example = exampleWithScales("f32[4,3]", "  q = onnx.QuantizeLinear(x, scale, zero)\n  y = onnx.Transpose(q)"),
         .guards = commonGuards + Guards{"it does not just move what a QuantizeLinear gives"}},
        {.name = "pair-into-scale",
         .law = "dequantize(quantize(f(x))) ≈ dequantize(f(x) in i8), with the pair's scale",
         .roots = {Op::OnnxDequantizeLinear, Op::OnnxQuantizeLinear},
         .propose = pairIntoScale,
         .example = exampleWithScales("i8[40,3] quant(scale=0.007, zero_point=0)", R"(  real = DEQUANTIZE(x)
  factors = const f32[3] [2, -1.5, 1]
  product = MUL(real, factors)
  q = onnx.QuantizeLinear(product, scale, zero)
  y = onnx.DequantizeLinear(q, scale, zero))"),
         .guards = {"it is not half of a pair with one constant scale for bytes", graphGuard},
         .fidelity = {Fidelity::Kind::Lossy, 12}},
        {.name = "lower-onnx-dequantize-linear",
         .law = "onnx.DequantizeLinear = DEQUANTIZE for weights and ports, and else (x - zero_point) * scale",
         .roots = {Op::OnnxDequantizeLinear},
         .propose = lowerDequantizer,
         .example = exampleWithScales(
             "f32[4,3]",
             "  w = const i8[3] [9, -3, 1]\n  real = onnx.DequantizeLinear(w, scale, zero)\n  y = MUL(x, real)"),
         .guards = conversionGuards},
        {.name = "lower-onnx-quantize-linear",
         .law = "onnx.QuantizeLinear = cast(clamp(round(x / scale) + zero_point))",
         .roots = {Op::OnnxQuantizeLinear},
         .propose = lowerQuantizer,
         .example = exampleWithScales("f32[4,3]", "  y = onnx.QuantizeLinear(x, scale, zero)"),
         .guards = conversionGuards + Guards{"it waits for the operators that read it"}},
    };
}

} // namespace gs::passes
