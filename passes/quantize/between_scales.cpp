#include "passes/quantize/between_scales.h"

#include "passes/batchnorm/norm.h"
#include "passes/common/clamps.h"
#include "passes/common/conversions.h"
#include "passes/common/frozen.h"
#include "passes/common/weights.h"
#include "passes/quantize/forms.h"
#include "passes/quantize/layers.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// Each function of an IntegerRewriter gives an absent value if it would need an operator in float.
class IntegerRewriter {
public:
    explicit IntegerRewriter(Builder& builder) : _builder(builder) {}

    /// The result has the value, clamped by the activation, in that storage.
    ValueRef compute(ValueRef value, const Storage& storage, Activation activation = Activation::None) {
        const NodeRef node = value.producer();
        if (!node || --_operatorsLeft < 0)
            return {};
        if (const ValueRef known = keepsNumbers(node) || node.is(Op::Dequantize) ? integersOf(value) : ValueRef())
            return clamped(converted(known, storage, _builder), *Clamp::of(activation));
        const IntegerForm* form = integerFormOf(node.op());
        if (!form || !value.hasOneUse() || node.results().size() != 1 || !Clamp::of(node.activation()))
            return {};

        if (const OrMiss<Clamping> clamping = asClamping(node))
            return computeClamp(*clamping, storage, activation);
        if (node.is(Op::Concatenation))
            return computeJoined(node, storage, activation);
        if (keepsNumbers(node) && !node.is(Op::PadV2))
            return again(value, compute(node.input(), storage, activation));

        // An activation is fused where it can be, and follows otherwise.
        const bool fuses = node.has(Trait::FusesActivation) && node.activation() == Activation::None;
        const ValueRef result = computeOperator(node, *form, storage, fuses ? activation : node.activation());
        return result ? clamped(converted(result, storage, _builder), *Clamp::of(fuses ? Activation::None : activation))
                      : result;
    }

private:
    /// Such an operator gives the same whether it comes before a rounding or behind it.
    static bool keepsNumbers(NodeRef node) {
        const bool onlyPicks = node.has(Trait::MovesData) || node.is(Op::MaxPool2D, Op::ReduceMax, Op::ReduceMin);
        return onlyPicks && integerFormOf(node.op()) && !node.is(Op::Concatenation, Op::Pack, Op::DynamicUpdateSlice) &&
               node.activation() == Activation::None && (!node.is(Op::PadV2) || node[pad::value].isConstant());
    }

    /// The result is the integers that the value was made of. Averages need no scale of their own either.
    ValueRef integersOf(ValueRef value) {
        const NodeRef node = value.producer();
        if (!node || --_operatorsLeft < 0)
            return {};
        if (node.is(Op::Dequantize)) {
            const std::optional<Storage> storage = Storage::of(*node.input());
            const bool isByte = storage && info(storage->element).bits == 8;
            return isByte ? inSignedBytes(node.input(), *storage) : ValueRef();
        }
        const bool keepsScale = keepsNumbers(node) || node.is(Op::AveragePool2D, Op::Mean);
        return keepsScale ? again(value, integersOf(node.input())) : ValueRef();
    }

    ValueRef inSignedBytes(ValueRef stored, const Storage& storage) {
        const Storage wanted = storage.shiftedTo(ElementType::Int8);
        if (!stored.isConstant() || storage == wanted)
            return converted(stored, wanted, _builder);
        return _builder.reviseConstant(stored,
                                       wanted.store(stored.shape(), *realNumbersOf(_builder.model(), stored.id())));
    }

    /// This makes the value's producer again, for data in integers, and in their storage.
    ValueRef again(ValueRef value, ValueRef data) {
        if (!data)
            return {};
        const NodeRef node = value.producer();
        const Storage storage = *Storage::of(*data);
        Draft draft = Draft(node).retyped().set(info(node.op()).dataSlot(), data);
        if (node.is(Op::PadV2))
            draft.set(pad::value, constantIn(node[pad::value], storage));
        const std::vector<ValueRef> results = node.results();
        std::vector<Value> declared(results.size());
        std::ranges::transform(results, declared.begin(),
                               [&](ValueRef result) { return storage.declare(result->type.shape); });
        return _builder.addMany(draft, std::vector<std::string>(results.size(), "i8"),
                                declared)[std::ranges::find(results, value) - results.begin()];
    }

    /// Without a storage, the constant gets the finest that holds it.
    ValueRef constantIn(ValueRef value, std::optional<Storage> storage) {
        std::optional<Floats> numbers = frozenFloatsOf(value, _builder);
        if (!numbers || numbers->empty() || (!storage && !allFinite(*numbers)))
            return {};
        const auto [least, most] = std::ranges::minmax(*numbers);
        storage = storage.value_or(Storage::covering(ElementType::Int8, {least, most}));
        return _builder.reviseConstant(value, storage->store(value.shape(), std::move(*numbers)));
    }

    /// A bound that the storage cannot get beyond needs no operator.
    ValueRef clamped(ValueRef integers, Clamp clamp) {
        const Storage storage = *Storage::of(*integers);
        const auto bound = [&](Op op, const char* name, float number) {
            const ValueRef constant = _builder.constant(_builder.scopeName(name), storage.store({}, {number}));
            integers = addStored(_builder, {op, {integers, constant}}, "clamped", storage);
        };
        if (clamp.least > storage.range().least + storage.scale / 2)
            bound(Op::Maximum, "least", clamp.least);
        if (clamp.most < storage.range().most - storage.scale / 2)
            bound(Op::Minimum, "most", clamp.most);
        return integers;
    }

    ValueRef computeClamp(const Clamping& clamping, const Storage& storage, Activation activation) {
        const Clamp both = clamping.clamp.then(*Clamp::of(activation));
        const ValueRef inner = compute(clamping.input, storage, both.activation().value_or(Activation::None));
        return inner && !both.activation() ? clamped(inner, both) : inner;
    }

    ValueRef computeJoined(NodeRef node, const Storage& storage, Activation activation) {
        Draft draft = Draft(node).retyped();
        for (Slot slot; const ValueRef part : node.operands()) {
            const ValueRef integers = part.isConstant() ? constantIn(part, storage) : compute(part, storage);
            if (!integers || node.activation() != Activation::None)
                return {};
            draft.set(std::exchange(slot, slot + 1), integers);
        }
        return clamped(addStored(_builder, draft, "i8", storage), *Clamp::of(activation));
    }

    /// A value between two operators has no scale of its own, but a fused Relu6 tells its range.
    ValueRef operandInIntegers(ValueRef operand) {
        if (const ValueRef known = integersOf(operand))
            return known;
        if (const NodeRef source = operand.producer(); source && source.activation() == Activation::Relu6)
            return compute(operand, Storage::covering(ElementType::Int8, {0, 6}));
        return constantIn(operand, std::nullopt);
    }

    /// The result may have another storage, if the kernel leaves no choice.
    ValueRef computeOperator(NodeRef node, const IntegerForm& form, const Storage& storage, Activation activation) {
        std::optional<Draft> draft = layerFor(node, storage);
        std::optional<Storage> own = storage;
        if (!draft && form.resultScale != ResultScale::OfLayer && form.resultScale != ResultScale::None) {
            draft = Draft(node).retyped();
            own = fillInOperands(node, form, storage, *draft);
        }
        if (!draft || !own)
            return {};
        if (activation != Activation::None)
            draft->set(attr::activation, activation);
        if (const std::optional<Interval> fixed = form.fixedRange(ElementType::Int8))
            own = Storage::covering(ElementType::Int8, *fixed);
        // A pool cannot rescale, but a Mean can, and so need not round twice.
        if (node.is(Op::AveragePool2D) && own != storage && activation == Activation::None && coversWholeImage(node)) {
            draft = Draft(Op::Mean, {integersOf(node.input()), _builder.integers({1, 2})}).set(attr::keepDims, true);
            own = storage;
        }
        const Value declared = own->declare(node.result()->type.shape);
        return _builder.addMany(*draft, {"stored"}, {&declared, 1})[0];
    }

    static bool coversWholeImage(NodeRef pool) {
        const Shape& image = pool.input().shape();
        return pool[attr::padding] == Padding::Valid && pool[attr::filterH] == image[1] &&
               pool[attr::filterW] == image[2];
    }

    /// The result is the storage that the operator gives.
    std::optional<Storage> fillInOperands(NodeRef node, const IntegerForm& form, const Storage& storage, Draft& draft) {
        std::optional<Storage> tied;
        for (const Slot slot : IdRange<Slot>{node->operands.size()}) {
            if (!node[slot] || node[slot].element() != ElementType::Float32)
                continue;
            ValueRef integers = operandInIntegers(node[slot]);
            if (!integers)
                return std::nullopt;
            if (form.resultScale == ResultScale::Tied) {
                tied = node.is(Op::AveragePool2D, Op::ResizeBilinear) ? Storage::of(*integers) : storage;
                integers = converted(integers, *tied, _builder);
            }
            draft.set(slot, integers);
        }
        return tied.value_or(storage);
    }

    /// The node may also be the Add of a layer's bias.
    std::optional<Draft> layerFor(NodeRef node, const Storage& storage) {
        TrainedNumbers trained;
        if (const std::optional<Floats> bias =
                node.is(Op::Add) ? frozenFloatsOf(node[binary::rhs], _builder) : std::nullopt;
            bias && node[binary::rhs].shape().size() == 1 && node[binary::lhs].hasOneUse()) {
            trained.addedBias = *bias;
            node = node[binary::lhs].producer();
            if (node && node.activation() != Activation::None)
                return std::nullopt;
        }
        if (!node.is(Op::Conv2D, Op::DepthwiseConv2D, Op::FullyConnected, Op::TransposeConv) ||
            !node[conv2d::filter].producer().is(Op::Dequantize) ||
            !storedWeightsOf(_builder.model(), node[conv2d::filter].id()))
            return std::nullopt;
        const ValueRef stored = node[conv2d::filter].producer().input();
        const Quantization& own = stored->quantization;
        const OrMiss<FilterLayout> layout = FilterLayout::of(node);
        if (!layout || (!trained.addedBias.empty() && trained.addedBias.size() != layout->outputs()))
            return std::nullopt;
        // Kernels take no zero point, so weights that have one are rounded anew.
        if (stored.element() == ElementType::Int8 && own.zeroPoint == Ints(own.scale.size()) &&
            (own.scale.size() == 1 || own.axis == layout->outputAxis()))
            trained.scales = own.scale;
        const ValueRef input = integersOf(node.input());
        if (!input)
            return std::nullopt;
        OrMiss<IntegerLayer> layer = quantizeLayer(node, input, {}, storage, _builder, trained);
        return layer ? std::optional(std::move(layer->draft)) : std::nullopt;
    }

    Builder& _builder;
    /// A rule must not cost what the model does.
    int _operatorsLeft = 512;
};

} // namespace

ValueRef computedBetweenScales(ValueRef value, const Storage& storage, Builder& builder) {
    const ValueRef integers = IntegerRewriter(builder).compute(value, storage);
    return integers ? integers : addStored(builder, {Op::Quantize, {value}}, "stored", storage);
}

} // namespace gs::passes
