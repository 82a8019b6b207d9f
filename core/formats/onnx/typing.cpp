#include "core/formats/onnx/typing.h"

#include "core/interpreter/shape_trace.h"
#include "core/ir/assembly.h"
#include "core/ops/dialect.h"
#include "core/ops/inference.h"
#include "core/ops/onnx/attributes.h"
#include "core/ops/onnx/integer_forms.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs::onnx {
namespace {

template <class Change>
void changeValue(Model& model, ValueId id, Change change) {
    Value value = model[id];
    change(value);
    model.apply({.values = {{id, model.find(id), share(std::move(value))}}});
}

TensorType whatBothAre(const TensorType& type, const TensorType& other) {
    return {type.element, whatBothHave(type.shape, other.shape)};
}

class Typist {
public:
    explicit Typist(Model& model) : _model(model), _trace(model) {}

    void visit(GraphId graph) {
        for (const NodeId id : schedule(_model, graph)) {
            const Node& node = _model[id];
            const bool runsGraphs = !calledGraphs(node).empty();
            const Types types = runsGraphs ? throughGraphs(node) : inferTypes(operationOf(node)).value_or(Types());
            for (std::size_t index = 0; index < node.results.size(); ++index)
                declare(node.results[index], index < types.size() ? types[index] : TensorType{fallbackElementOf(node)});
            if (!runsGraphs)
                _trace.visit(id);
        }
    }

private:
    /// The trace knows the sizes that are computed, and the model the shapes that are only partly static.
    Operation operationOf(const Node& node) const {
        std::vector<Operation::Operand> operands(node.operands.size());
        for (std::size_t index = 0; index < operands.size(); ++index)
            if (const ValueId id = node.operands[index])
                operands[index] = {&_model[id].type, _trace.dataOf(id)};
        return {node, std::move(operands)};
    }

    ElementType fallbackElementOf(const Node& node) const {
        const OpInfo& row = info(node.op);
        const bool hasData =
            row.effect == Effect::Pure && row.dataSlot() < node.operands.size() && node.operands[row.dataSlot()];
        const bool keepsElement = hasData && row.family != Family::Conversion &&
                                  _model[node.results[0]].type.element == ElementType::Unknown &&
                                  std::ranges::none_of(node.operands, [&](ValueId id) {
                                      return id && _model[id].type.element == ElementType::Unknown;
                                  });
        return keepsElement ? _model[node.operands[row.dataSlot()]].type.element : ElementType::Unknown;
    }

    /// A declared shape that is wholly static may be from before the model's batch was opened.
    void declare(ValueId id, TensorType inferred) {
        const TensorType& declared = _model[id].type;
        if (inferred.element == ElementType::Unknown)
            inferred.element = declared.element;
        if (!inferred.shape || (declared.shape && !isStatic(*declared.shape)))
            inferred.shape = mostPrecise(inferred.shape, declared.shape);
        if (inferred != declared && checkValue({.type = inferred}))
            changeValue(_model, id, [&](Value& value) { value.type = inferred; });
    }

    Types outputsOf(GraphId graph) const {
        Types types;
        for (const ValueId output : _model[graph].outputs)
            types.push_back(_model[output].type);
        return types;
    }

    void pass(ValueId argument, ValueId input) {
        changeValue(_model, input, [&](Value& value) { value.type = _model[argument].type; });
        _trace.pass(argument, input);
    }

    /// What a Loop carries keeps its element type, but may change its shape.
    void prepareLoop(const Node& node) {
        const std::vector<ValueId>& inputs = _model[get(node, attr::body)].inputs;
        for (std::size_t index = 0; index < std::min(inputs.size(), node.operands.size()); ++index) {
            if (index == slot::trips)
                declare(inputs[index], {ElementType::Int64});
            else if (index == slot::goesOn)
                declare(inputs[index], {ElementType::Bool});
            else if (node.operands[index])
                declare(inputs[index], {_model[node.operands[index]].type.element});
        }
    }

    Types throughGraphs(const Node& node) {
        if (node.op == Op::OnnxLoop)
            prepareLoop(node);
        for (const Invocation& invocation : dialectOf(node).invocations(node, _model)) {
            const std::vector<ValueId>& inputs = _model[invocation.graph].inputs;
            for (std::size_t index = 0; index < std::min(inputs.size(), invocation.arguments.size()); ++index)
                if (invocation.arguments[index])
                    pass(invocation.arguments[index], inputs[index]);
            visit(invocation.graph);
        }
        switch (node.op) {
        case Op::OnnxCall: return outputsOf(get(node, attr::body));
        case Op::OnnxIf: return outputsOfBranches(node);
        case Op::OnnxLoop: return elementsOfLoop(node);
        default: return {};
        }
    }

    Types outputsOfBranches(const Node& node) const {
        if (const Bytes* condition = _trace.dataOf(node.operands[branch::condition]);
            condition && condition->size() == 1)
            return outputsOf(dialectOf(node).branch(node, condition->data()[0] != 0));
        Types types = outputsOf(get(node, key::thenBranch));
        const Types others = outputsOf(get(node, key::elseBranch));
        types.resize(std::min(types.size(), others.size()));
        std::ranges::transform(types, others, types.begin(), whatBothAre);
        return types;
    }

    Types elementsOfLoop(const Node& node) const {
        Types types = outputsOf(get(node, attr::body));
        if (!types.empty())
            types.erase(types.begin());
        for (TensorType& type : types)
            type.shape.reset();
        return types;
    }

    Model& _model;
    ShapeTrace _trace;
};

/// The result is empty unless the two operands from `first` on are one scale and one zero point.
Quantization scaleIn(const Model& model, const Node& node, Slot first) {
    const Operation op(model, node);
    const auto isOneNumber = [&](Slot operand) {
        return op.has(operand) && model[node.operands[operand]].isPlainConstant() && sizeOf(op.shape(operand)) == 1;
    };
    const Slot zeroPoint = first + 1;
    if (!isOneNumber(first) || op.element(first) != ElementType::Float32 ||
        (op.has(zeroPoint) && !isOneNumber(zeroPoint)))
        return {};
    const auto scale = op.data(first).load<float>(0);
    if (!std::isnormal(scale) || scale < 0 || (op.has(zeroPoint) && info(op.element(zeroPoint)).bits != 8))
        return {};
    if (!op.has(zeroPoint))
        return {{scale}, {0}};
    const bool isSigned = op.element(zeroPoint) == ElementType::Int8;
    return {{scale},
            {isSigned ? Dim{op.data(zeroPoint).load<std::int8_t>(0)} : Dim{op.data(zeroPoint).load<std::uint8_t>(0)}}};
}

Quantization scaleOfInput(const Model& model, ValueId input) {
    std::optional<Quantization> common;
    for (const Use& use : model.uses(input)) {
        const Node& reader = model[use.node];
        const bool dequantizes = reader.op == Op::OnnxDequantizeLinear || floatOperatorOf(reader.op) != reader.op;
        const Quantization own = dequantizes ? scaleIn(model, reader, Slot(use.operand + 1)) : Quantization();
        if (common && own != *common)
            return {};
        common = own;
    }
    return common.value_or(Quantization());
}

Quantization scaleOfOutput(const Model& model, ValueId output) {
    if (!model.producer(output) || !model.uses(output).empty())
        return {};
    const Node& writer = model[model.producer(output)];
    if (writer.op == Op::OnnxQuantizeLinear)
        return scaleIn(model, writer, slot::scale);
    if (floatOperatorOf(writer.op) == writer.op)
        return {};
    return capture([&] { return scaleIn(model, writer, floatFormOf(Operation(model, writer)).resultScale); })
        .value_or(Quantization());
}

} // namespace

void inferAllTypes(Model& model) {
    Typist(model).visit(model.mainGraph());
}

void giveScalesToPorts(Model& model) {
    const Graph main = model[model.mainGraph()];
    for (const auto& [ports, scaleOf] :
         {std::pair(&main.inputs, &scaleOfInput), std::pair(&main.outputs, &scaleOfOutput)})
        for (const ValueId port : *ports)
            if (const ElementType element = model[port].type.element;
                element == ElementType::Int8 || element == ElementType::UInt8)
                changeValue(model, port,
                            [scales = scaleOf(model, port)](Value& value) { value.quantization = scales; });
}

} // namespace gs::onnx
