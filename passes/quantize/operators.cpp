// y = f(x)   becomes   y = dequantize(f(quantize(x))), with f in integers. Where one step's Dequantize meets the next
// one's Quantize, both go.

#include "core/interpreter/weights.h"
#include "core/ops/dialect.h"
#include "passes/common/clamps.h"
#include "passes/common/conversions.h"
#include "passes/quantize/allotment.h"
#include "passes/quantize/forms.h"
#include "passes/quantize/layers.h"
#include "passes/quantize/variables.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// Kernels refuse to rescale by much more than this, or overflow.
constexpr float greatestRescaling = 64;

bool holdsFloats(ValueRef value) {
    return value && value.element() == ElementType::Float32;
}

bool takesShorts(Op op) {
    return op == Op::ReadVariable || (integerFormOf(op) && integerFormOf(op)->widths == Widths::BytesAndShorts);
}

/// These are the guards that need no data.
OrMiss<void> isQuantizable(NodeRef node, const Model& model) {
    const Node& peeked = model[node.id()];
    const auto isFloat = [&](ValueId id) { return id && model[id].type.element == ElementType::Float32; };
    if ((std::ranges::none_of(peeked.operands, isFloat) && std::ranges::none_of(peeked.results, isFloat)) ||
        node.is(Op::Quantize, Op::Dequantize, Op::Densify, Op::AssignVariable))
        return unrelated(node, "it computes nothing in float");
    if (peeked.graph != model.mainGraph())
        return unrelated(node, "it is outside the main graph, where the data is not followed");
    if (needsLowering(node.op()))
        return miss(node, "only TFLite's operators are quantized. Run the pass {} first",
                    dialectOf(peeked).loweringPass());
    if (info(node.op()).family == Family::Recurrent || info(node.op()).effect == Effect::OfBodies)
        return miss(node, "it stays in float as a whole; unroll it first, and its operators can be quantized");
    if (!node.is(Op::ReadVariable) && (!integerFormOf(node.op()) || touchesState(model, peeked)))
        return miss(node, "there is no {} in integers, so it stays in float", node.title());
    if (!Clamp::of(node.activation()) || (node.is(Op::Concatenation) && node.activation() != Activation::None))
        return miss(node, "it has a fused {}, which its integer kernel lacks", toString(node.activation()));
    return {};
}

class Quantizer {
public:
    Quantizer(NodeRef node, Builder& builder)
        : _node(node), _builder(builder), _calibration(*builder.settings().calibration),
          _form(integerFormOf(node.op())) {}

    /// Without an element type, cells get i16 where they can, and all else i8.
    Outcome run(std::optional<ElementType> element) {
        GS_CHECK(hasRanges());
        if (element == ElementType::Int16 && !takesShorts(_node.op()))
            return miss(_node, "there is no {} in i16, so it stays in float", _node.title());
        const bool isInCell = holdsFloats(_node.result()) && allotmentOf(_node.result()).isInCell;
        _element = element.value_or(isInCell && takesShorts(_node.op()) ? ElementType::Int16 : ElementType::Int8);
        _builder.labelRole(_node, fmt::format("into {}", info(_element).name));
        GS_CHECK(isWorthwhile());
        GS_CHECK(hasFineEnoughTable());

        if (_node.is(Op::ReadVariable))
            return retypeVariable(_node, allottedTo(_node.result()), _builder);
        if (const std::optional<ValueRef> clamped = inputThatIsClampedAlready())
            return dropClamp(*clamped);
        GS_TRY(planned, _form->resultScale == ResultScale::OfLayer ? planLayer() : planOperator());
        std::vector<std::optional<Storage>> storages;
        for (const ValueRef result : _node.results()) {
            storages.push_back(holdsFloats(result) ? std::optional(planned.result) : std::nullopt);
            if (holdsFloats(result) && allotmentOf(result).isClipped)
                _builder.noteHarmlessClipping();
        }
        replaceRetyped(_node, planned.draft, storages, _builder);
        return _builder.finish();
    }

private:
    struct Planned {
        Draft draft;
        Storage result;
    };

    bool isConstant(ValueRef operand) const { return bool{constantBehind(_builder.model(), operand.id())}; }

    /// The result is the operand, or the integers that it was made of.
    ValueRef sourceOf(ValueRef operand) const {
        return isConversion(_builder.model(), operand.producer().id()) ? operand.producer().input() : operand;
    }

    /// A tensor that an earlier step has made goes by the one that it is a conversion of.
    ValueId calibratedIdOf(ValueRef value) const {
        return _calibration.observed.contains(value.id()) ? value.id() : sourceOf(value).id();
    }

    const Allotment& allotmentOf(ValueRef value) const { return _calibration.allotted.at(calibratedIdOf(value)); }

    Interval rangeOf(ValueRef value) const {
        return _element == ElementType::Int16 ? allotmentOf(value).inShorts : allotmentOf(value).inBytes;
    }

    Storage allottedTo(ValueRef value) const { return Storage::covering(_element, rangeOf(value)); }

    std::vector<ValueRef> activations() const {
        std::vector<ValueRef> operands = _node.operands();
        std::erase_if(operands, [&](ValueRef operand) { return !holdsFloats(operand) || isConstant(operand); });
        return operands;
    }

    OrMiss<void> hasRanges() const {
        for (const std::vector<ValueRef>& values : {activations(), _node.results()}) {
            for (const ValueRef value : values) {
                if (holdsFloats(value) && !_calibration.observed.contains(calibratedIdOf(value)))
                    return miss(_node, "the data does not reach it, since Graphstep cannot run all that comes before");
                if (holdsFloats(value) && !_calibration.allotted.contains(calibratedIdOf(value)))
                    return miss(_node, "on the data it meets NaN or an infinity, which no integer stands for");
            }
        }
        return {};
    }

    /// To move floats as integers, or to find their largest, would only round them.
    OrMiss<void> isWorthwhile() const {
        const bool computes = _form && _form->resultScale != ResultScale::None && !_node.has(Trait::MovesData);
        const std::vector<ValueRef> operands =
            holdsFloats(_node.result()) ? std::vector{_node.result()} : activations();
        if (computes || std::ranges::any_of(operands, [&](ValueRef one) { return allotmentOf(one).meetsArithmetic; }))
            return {};
        return unrelated(_node, "only floats come to it and leave it");
    }

    /// The table of an i16 kernel has a point for each 128 steps, and its first line starts at the pole of these two.
    OrMiss<void> hasFineEnoughTable() const {
        constexpr float stepsPerLine = 128;
        if (_element != ElementType::Int16 || !_node.is(Op::Log, Op::Rsqrt) || isConstant(_node.input()))
            return {};
        const ValueRef input = _node.input();
        const float least = std::ranges::min(_calibration.observed.at(calibratedIdOf(input)).least);
        if (least < stepsPerLine * storageAtHand(input).value_or(allottedTo(input)).scale)
            return miss(_node, "its table in i16 is too coarse for inputs as small as {:.2g}, so it stays in float",
                        least);
        return {};
    }

    /// The result is the storage in which the operand is there already, if the kernel takes that.
    std::optional<Storage> storageAtHand(ValueRef operand) const {
        const Storage storage = Storage::of(*sourceOf(operand)).value();
        const bool fits = storage.element == _element && (_element != ElementType::Int16 || storage.zeroPoint == 0);
        return fits ? std::optional(storage) : std::nullopt;
    }

    ValueRef inIntegers(ValueRef operand) const {
        return converted(sourceOf(operand), storageAtHand(operand).value_or(allottedTo(operand)), _builder);
    }

    /// The result is empty unless the node is a clamp, and its input's type holds nothing beyond the bounds.
    std::optional<ValueRef> inputThatIsClampedAlready() const {
        const OrMiss<Clamping> clamping = asClamping(_node);
        if (!clamping || isConstant(clamping->input) || holdsFloats(sourceOf(clamping->input)))
            return std::nullopt;
        const ValueRef source = sourceOf(clamping->input);
        const Storage storage = Storage::of(*source).value();
        const float slack = 1.01F * storage.scale;
        const Interval bounds{clamping->clamp.least == 0 ? 0 : clamping->clamp.least - slack,
                              clamping->clamp.most + slack};
        return bounds.covers(storage.range()) ? std::optional(source) : std::nullopt;
    }

    Outcome dropClamp(ValueRef clamped) {
        _builder.labelRole(_node, "into the scale");
        const Retyping retyping(_node.result(), clamped, _builder);
        _builder.erase(_node);
        retyping.serveReaders();
        return _builder.finish();
    }

    /// Operands that share a storage which suffices keep it. Otherwise, all go to that of the group.
    Storage tiedStorage() const {
        const std::vector<ValueRef> operands = activations();
        const std::optional<Storage> first = operands.empty() ? std::nullopt : storageAtHand(operands[0]);
        const auto isAlike = [&](ValueRef operand) { return storageAtHand(operand) == first; };
        if (!first || !std::ranges::all_of(operands, isAlike))
            return allottedTo(_node.result());
        const Interval held = first->range();
        const bool bringsOwnNumbers = std::ranges::count_if(_node.operands(), holdsFloats) > std::ssize(operands);
        const bool suffices =
            !bringsOwnNumbers ||
            Interval{held.least - 2 * first->scale, held.most + 2 * first->scale}.covers(rangeOf(_node.result()));
        return suffices ? *first : allottedTo(_node.result());
    }

    /// The scale is no finer than the kernel can reach from `sourceScale`.
    Storage ownStorage(float sourceScale) const {
        if (const std::optional<Interval> fixed = _form->fixedRange(_element))
            return Storage::covering(_element, *fixed);
        Storage storage = allottedTo(_node.result());
        // The product of two i16 leaves no bit for scaling up.
        const bool isFull = _element == ElementType::Int16 && _form->resultScale == ResultScale::OfProduct;
        if (_form->resultScale != ResultScale::OfTable)
            storage.scale = std::max(storage.scale, sourceScale / (isFull ? 0.5F : greatestRescaling));
        return storage;
    }

    OrMiss<ValueRef> constantInIntegers(Slot slot, std::optional<Storage> tied) const {
        if (tied && _node.is(Op::Minimum, Op::Maximum))
            if (std::optional<Floats> bounds = realNumbersOf(_builder.model(), _node[slot].id()))
                return _builder.reviseConstant(_node[slot], tied->store(_node[slot].shape(), std::move(*bounds)));
        GS_TRY(numbers, finiteNumbersOf(_node, slot, _builder.model()));
        Interval range;
        for (const float number : numbers)
            range = range.joinedWith({number, number});
        // Runtimes take a constant matrix for weights, which have no zero point.
        const Storage own =
            _node.is(Op::BatchMatMul) && _element == ElementType::Int8
                ? Storage{_element, Storage::covering(_element, {0, range.magnitude()}).scale * 255 / 127}
                : Storage::covering(_element, range);
        return _builder.reviseConstant(_node[slot], tied.value_or(own).store(_node[slot].shape(), std::move(numbers)));
    }

    OrMiss<Planned> planOperator() const {
        const std::optional<Storage> tied =
            _form->resultScale == ResultScale::Tied ? std::optional(tiedStorage()) : std::nullopt;
        Draft draft(_node);
        draft.retyped();
        if (_element == ElementType::Int16 && _node.is(Op::Add, Op::Sub))
            draft.set(attr::powerOfTwoScales, false);

        float product = 1;
        float coarsest = 0;
        for (Slot slot; slot < _node->operands.size(); slot = slot + 1) {
            const ValueRef operand = _node[slot];
            if (!operand || (!holdsFloats(operand) && !realWeightsBehind(_builder.model(), operand.id())))
                continue;
            GS_TRY(integers, isConstant(operand) ? constantInIntegers(slot, tied)
                             : tied              ? converted(sourceOf(operand), *tied, _builder)
                                                 : inIntegers(operand));
            draft.set(slot, integers);
            product *= integers->quantization.scale[0];
            coarsest = std::max(coarsest, integers->quantization.scale[0]);
        }
        if (tied || _form->resultScale == ResultScale::None)
            return Planned{draft, tied.value_or(Storage())};
        return Planned{draft, ownStorage(_form->resultScale == ResultScale::OfProduct ? product : coarsest)};
    }

    OrMiss<Planned> planLayer() const {
        const ValueRef input = _node.input();
        const bool isComputed = !isConstant(input);
        GS_TRY(integers,
               isComputed ? inIntegers(input) : constantInIntegers(info(_node.op()).dataSlot(), std::nullopt));
        const Floats means = isComputed ? _calibration.observed.at(calibratedIdOf(input)).means : Floats();
        GS_TRY(layer, quantizeLayer(_node, integers, means, allottedTo(_node.result()), _builder));
        return Planned{std::move(layer.draft), ownStorage(layer.scaleOfSums)};
    }

    NodeRef _node;
    Builder& _builder;
    const Calibration& _calibration;
    /// The form is null for the read of a variable.
    const IntegerForm* _form;
    ElementType _element = ElementType::Int8;
};

Outcome quantizeOperator(NodeRef node, Builder& builder, std::optional<ElementType> element) {
    const Shared<Calibration>& calibration = builder.settings().calibration;
    if (!calibration || (calibration->allotted.empty() && !calibration->observed.empty()))
        return unrelated(node, "its ranges are known only once the pass has calibrated on real data");
    GS_CHECK(isQuantizable(node, builder.model()));
    return Quantizer(node, builder).run(element);
}

const Guards quantizationGuards =
    Guards{"it computes nothing in float",
           "it is outside the main graph, where the data is not followed",
           "it stays in float as a whole; unroll it first, and its operators can be quantized",
           "only TFLite's operators are quantized. Run the pass {lower-onnx} first",
           "there is no {Sin} in integers, so it stays in float",
           "it has a fused {TANH}, which its integer kernel lacks",
           "the data does not reach it, since Graphstep cannot run all that comes before",
           "on the data it meets NaN or an infinity, which no integer stands for",
           "only floats come to it and leave it"} +
    integerLayerGuards + finiteGuards + resourceGuards;

constexpr const char* quantizationExample = R"(graph main(x: f32[40,3]) -> (y) {
  w = const f32[2,3] random(1)
  b = const f32[2] random(2)
  y = FULLY_CONNECTED(x, w, b) fused_activation_function=RELU
})";

const Rule operatorIntoIntegers{
    .name = "operator-into-integers",
    .law = "f(x) ≈ dequantize(f(quantize(x))), in i8, or in i16 within a recurrent cell",
    .propose = [](NodeRef node, Builder& builder) { return quantizeOperator(node, builder, std::nullopt); },
    .example = quantizationExample,
    .guards = quantizationGuards,
    .handlesState = true,
    .fidelity = {Fidelity::Kind::Lossy, 12},
    .calibrate = calibrateRanges,
    .wider = WiderRule{"operator-into-int16", takesShorts},
};

const Rule operatorIntoInt16{
    .name = "operator-into-int16",
    .law = "f(x) ≈ dequantize(f(quantize(x))), in i16 with weights of i8",
    .propose = [](NodeRef node, Builder& builder) { return quantizeOperator(node, builder, ElementType::Int16); },
    .example = quantizationExample,
    .guards = quantizationGuards +
              Guards{"there is no {HardSwish} in i16, so it stays in float",
                     "its table in i16 is too coarse for inputs as small as {0.001}, so it stays in float"},
    .handlesState = true,
    .fidelity = {Fidelity::Kind::Lossy, 12},
    .calibrate = calibrateRanges,
    .wider = WiderRule{"operator-into-int16", takesShorts},
};

} // namespace

Rules int8Rules() {
    return {operatorIntoIntegers};
}

Rules int16Rules() {
    return {operatorIntoInt16};
}

} // namespace gs::passes
