#include "passes/recurrent/sequence.h"

#include <algorithm>

namespace gs::passes {
namespace {

std::string_view longNameOf(ElementType element) {
    if (element == ElementType::Int8)
        return "int8";
    return element == ElementType::Int16 ? "int16" : info(element).name;
}

Tensor joinTensors(std::span<const ValueRef> parts, Dim axis) {
    Tensor whole{parts[0]->type, {}};
    Dim& length = (*whole.type.shape)[axis];
    length = 0;
    for (const ValueRef part : parts)
        length += part.shape()[axis];
    const auto rows = static_cast<std::size_t>(sizeOf(std::span(whole.shape()).first(axis)));
    std::string bytes;
    for (std::size_t row = 0; row < rows; ++row) {
        for (const ValueRef part : parts) {
            const std::size_t size = *part->type.byteSize() / rows;
            bytes += part->data->view().substr(row * size, size);
        }
    }
    whole.data = Bytes::from(std::move(bytes));
    return whole;
}

} // namespace

OrMiss<void> isFloatLayer(NodeRef layer) {
    const ElementType element = layer.input().element();
    if (element != ElementType::Float32)
        return miss(layer, "it is an {} layer, whose rounding no separate operators reproduce", longNameOf(element));
    for (const ValueRef operand : layer.operands()) {
        if (operand && operand.element() != ElementType::Float32)
            return miss(layer, "it is a hybrid layer: its weights are {}, and it quantizes its input as it runs",
                        info(operand.element()).name);
        if (operand && operand->isEncoded())
            return miss(layer, "its weights are sparse or compressed");
        if (operand && operand != layer.input() && !operand->isVariable && !operand->type.shape)
            return miss(layer, "the rank of one of its operands is unknown");
    }
    return {};
}

bool isTimeMajor(NodeRef layer) {
    return find(*layer, attr::timeMajor).value_or(false);
}

OrMiss<TimeAxis> TimeAxis::of(NodeRef layer, Builder& builder, bool isTimeMajor, double operatorsPerStep) {
    builder.labelRole(layer, "sequence");
    const Shape& shape = layer.input().shape();
    if (shape.size() == 2)
        return TimeAxis(builder, std::nullopt, 1);
    const Dim axis = isTimeMajor ? 0 : 1;
    if (shape[axis] == dynamicDim)
        return miss(layer, "its number of timesteps is known only when the model runs");
    if (shape[axis] == 0)
        return miss(layer, "it has no timesteps");
    GS_CHECK(builder.affords(static_cast<double>(shape[axis]) * operatorsPerStep));
    return TimeAxis(builder, axis, shape[axis]);
}

std::vector<ValueRef> TimeAxis::split(ValueRef sequence, std::string_view name) const {
    if (!_axis)
        return {sequence};
    std::vector<std::string> names;
    for (Dim step = 0; step < _steps; ++step)
        names.push_back(fmt::format("t{}/{}", step, name));
    return _builder->addMany(Draft(Op::Unpack, {sequence}).set(attr::num, _steps).set(attr::axis, *_axis), names);
}

Draft TimeAxis::stack(std::span<const ValueRef> timesteps) const {
    return Draft(Op::Pack, timesteps).set(attr::valuesCount, _steps).set(attr::axis, *_axis);
}

void TimeAxis::give(ValueRef result, std::span<const ValueRef> timesteps) const {
    if (_axis)
        _builder->define(result, stack(timesteps));
    else
        _builder->assign({result}, {timesteps[0]});
}

void TimeAxis::give(NodeRef layer, std::span<const ValueRef> forward, std::span<const ValueRef> backward) const {
    if (layer[attr::mergeOutputs]) {
        const Draft both(Op::Concatenation,
                         {_builder->add(stack(forward), "forward"), _builder->add(stack(backward), "backward")});
        _builder->define(layer.result(), Draft(both).set(attr::axis, 2));
    } else {
        give(layer.result(0), forward);
        give(layer.result(1), backward);
    }
}

std::string prefixOf(Direction direction) {
    if (direction == Direction::Only)
        return "";
    return direction == Direction::Forward ? "forward/" : "backward/";
}

std::vector<ValueRef> chainCells(Builder& builder, Draft cell, std::span<const ValueRef> inputs,
                                 std::span<ValueRef> states, Direction direction) {
    std::vector<ValueRef> outputs(inputs.size());
    for (std::size_t turn = 0; turn < inputs.size(); ++turn) {
        const std::size_t step = direction == Direction::Backward ? inputs.size() - 1 - turn : turn;
        cell.set(recurrent::input, inputs[step]);
        std::vector<std::string> names;
        for (std::size_t state = 0; state < states.size(); ++state) {
            cell.set(recurrent::cellStates + state, states[state]);
            names.push_back(fmt::format("{}t{}/{}", prefixOf(direction), step, state == 0 ? 'h' : 'c'));
        }
        std::ranges::copy(builder.addMany(cell, names), states.begin());
        outputs[step] = states[0];
    }
    return outputs;
}

ValueRef joinWeights(Builder& builder, std::span<const ValueRef> parts, Dim axis, const std::string& name) {
    if (parts.size() == 1)
        return parts[0];
    for (const ValueRef part : parts)
        if (part.shape().size() != parts[0].shape().size())
            fail("some of its recurrent weights are a diagonal, and some are not");
    if (std::ranges::all_of(parts, &ValueRef::isConstant))
        return builder.constant(builder.scopeName(name), joinTensors(parts, axis));
    std::vector<ValueRef> halves;
    for (const ValueRef part : parts)
        if (const NodeRef source = part.producer(); source.is(Op::Dequantize) && source.input().isConstant() &&
                                                    source.input().element() == ElementType::Float16)
            halves.push_back(source.input());
    if (halves.size() == parts.size())
        return builder.add(
            Draft(Op::Dequantize, {builder.constant(builder.scopeName(name + "_f16"), joinTensors(halves, axis))}),
            name);
    return builder.add(Draft(Op::Concatenation, parts).set(attr::axis, axis), name);
}

OrMiss<BidirectionalInputs> splitInputs(NodeRef layer, Builder& builder, const TimeAxis& time, Slot auxiliary,
                                        Slot auxiliaryWeights) {
    ValueRef input = layer.input();
    if (layer[auxiliary] && layer[auxiliaryWeights]) {
        if (layer[auxiliary].shape() != input.shape())
            return miss(layer, "its auxiliary input has another size than its input, which TFLite's kernel misreads");
        input = builder.add(Draft(Op::Concatenation, {input, layer[auxiliary]}).set(attr::axis, 2), "inputs");
    }
    const std::vector<ValueRef> forward = time.split(input, "x");
    return BidirectionalInputs{
        forward, layer[auxiliary] && !layer[auxiliaryWeights] ? time.split(layer[auxiliary], "aux") : forward};
}

std::vector<ValueRef> givenOperands(NodeRef layer, Slot first, std::size_t count) {
    std::vector<ValueRef> operands;
    for (std::size_t index = 0; index < count; ++index)
        if (const ValueRef operand = layer[first + index])
            operands.push_back(operand);
    return operands;
}

ValueRef zeros(Builder& builder, const std::string& name, const Shape& shape, const Storage& storage) {
    const Dim count = sizeOf(shape);
    if (const auto affordable = builder.affords(0, static_cast<double>(count) * sizeof(float)); !affordable)
        fail("{}", affordable.error().reason);
    if (count == dynamicDim)
        fail("the size of its state is known only when the model runs");
    return builder.constant(builder.scopeName(name), storage.store(shape, Floats(static_cast<std::size_t>(count))));
}

} // namespace gs::passes
