#include "core/base/words.h"
#include "core/edit/editor.h"
#include "core/edit/retyping.h"
#include "core/ir/elements.h"
#include "core/ops/inference.h"
#include "core/ops/permutation.h"
#include "core/ops/tflite/dialect.h"

#include <algorithm>

namespace gs::edit {
namespace {

Value filledConstant(ElementType element, const Shape& shape,
                     const std::function<std::int64_t(std::int64_t)>& numberAt) {
    constexpr std::int64_t mostElements = 1 << 24;
    const std::optional<std::int64_t> count = elementCount(shape);
    if (!count || *count > mostElements || !holdsNumbers(element))
        fail("no constant can be made up for a tensor of the type {}", toString({element, shape}));
    std::string data;
    for (std::int64_t index = 0; index < *count; ++index)
        appendNumber(data, element, numberAt(index));
    return {.type = {element, shape}, .data = Bytes::from(std::move(data))};
}

Value int32List(const Ints& numbers) {
    return filledConstant(ElementType::Int32, {std::ssize(numbers)},
                          [&](std::int64_t index) { return numbers[index]; });
}

Value uniformConstant(ElementType element, const Shape& shape, std::int64_t number) {
    return filledConstant(element, shape, [&](std::int64_t) { return number; });
}

/// The first axis counts the channels, and so does one other. The rest have the size 1.
Value identityFilter(const Shape& shape) {
    return filledConstant(ElementType::Float32, shape,
                          [&](std::int64_t index) { return index % (shape[0] + 1) == 0 ? 1 : 0; });
}

/// This gives the sizes, positions or axes that keep a tensor of this shape as it is. It is empty for other operands.
std::optional<Value> neutralGeometry(Op op, std::string_view parameter, const Shape& shape) {
    const Dim rank = std::ssize(shape);
    const auto forEachAxis = [&](std::int64_t number) { return int32List(Ints(shape.size(), number)); };
    if (parameter == "perm")
        return int32List(identityOfRank(shape.size()));
    if (parameter == "shape")
        return int32List(shape);
    if (parameter == "axis" || parameter == "axes")
        return int32List({std::max<Dim>(rank - 1, 0)});
    if (parameter == "paddings")
        return uniformConstant(ElementType::Int32, {rank, 2}, 0);
    if (parameter == "begin")
        return forEachAxis(0);
    if (parameter == "strides" || parameter == "multiples")
        return forEachAxis(1);
    if (parameter == "end" && isStatic(shape))
        return int32List(shape);
    if (parameter == "size")
        return op == Op::Slice || rank != 4 ? forEachAxis(-1) : int32List({shape[1], shape[2]});
    return std::nullopt;
}

/// This gives a float operand of zeros, or a filter that is the identity. It is empty for other operands.
std::optional<Value> neutralWeights(Op op, std::string_view parameter, Dim channels) {
    if (parameter == "bias")
        return uniformConstant(ElementType::Float32, {channels}, 0);
    if (parameter == "pad_value")
        return uniformConstant(ElementType::Float32, {}, 0);
    if (op == Op::DepthwiseConv2D)
        return uniformConstant(ElementType::Float32, {1, 1, 1, channels}, 1);
    if (op == Op::Conv2D || op == Op::FullyConnected)
        return identityFilter(op == Op::Conv2D ? Shape{channels, 1, 1, channels} : Shape{channels, channels});
    return std::nullopt;
}

/// These operands have a number for each channel, or a filter, in a dialect whose channels come first.
std::optional<Value> neutralChannelsFirst(std::string_view parameter, const Value& input) {
    Shape shape = input.type.shape.value_or(Shape{});
    if (shape.size() < 2 || input.type.element != ElementType::Float32)
        return std::nullopt;
    const Dim channels = shape[1];
    if (parameter != "filter")
        return uniformConstant(ElementType::Float32, {channels}, parameter == "scale" || parameter == "variance");
    std::ranges::fill(shape, 1);
    shape[0] = shape[1] = channels;
    return identityFilter(shape);
}

/// With this constant, the operator leaves its input as it is, as far as it can. The result is empty if none is known.
std::optional<Value> neutralOperand(Op op, std::string_view parameter, const Value& input) {
    if (parameter == "rhs" || parameter == "alpha") {
        const Op twin = info(op).twin;
        const bool isOneNeutral = twin == Op::Mul || twin == Op::Div || twin == Op::Pow || twin == Op::PRelu;
        Value operand = uniformConstant(input.type.element, {}, isOneNeutral ? 1 : 0);
        if (!input.quantization.scale.empty())
            operand.quantization = {{1}, {0}};
        return operand;
    }
    if (info(op).dialect->channelOrder(Node{.op = op}) == ChannelOrder::First)
        return neutralChannelsFirst(parameter, input);
    const Shape shape = input.type.shape.value_or(Shape{});
    if (std::optional<Value> geometry = neutralGeometry(op, parameter, shape))
        return geometry;
    if (input.type.element != ElementType::Float32)
        return std::nullopt;
    return neutralWeights(op, parameter, shape.empty() ? 1 : shape.back());
}

Value firstResultOf(Op op, const Value& input) {
    Value result{.type = input.type,
                 .quantization = {input.quantization.scale, input.quantization.zeroPoint, input.quantization.axis}};
    if (op == Op::Quantize && isFloat(input.type.element))
        result.type.element = ElementType::Int8;
    result.quantization = fixedScaleOf(op, input.type.element).value_or(result.quantization);
    return result;
}

ValueId addNamed(Editor& editor, Value value, const std::string& name) {
    value.graph = editor.graph();
    value.name = name;
    return editor.add(std::move(value));
}

/// The data is `input`. Each other operand is a neutral constant under `scope`, or is omitted if none is known.
std::vector<ValueId> makeOperands(Editor& editor, Op op, ValueId input, const std::string& scope) {
    const bool omitsOptional = !info(op).dialect->startsWithOptionalOperands();
    std::vector<ValueId> operands;
    for (const Parameter& parameter : info(op).operands) {
        if (operands.size() == info(op).dataSlot()) {
            operands.push_back(input);
            continue;
        }
        const bool staysOut = omitsOptional && parameter.arity != Parameter::Arity::One;
        const std::optional<Value> neutral =
            staysOut ? std::nullopt : neutralOperand(op, parameter.name, editor.model()[input]);
        operands.push_back(neutral ? addNamed(editor, *neutral, fmt::format("{}/{}", scope, parameter.name))
                                   : ValueId());
    }
    // Old operator sets count an omitted operand at the end as one too many.
    while (omitsOptional && !operands.back() && info(op).operands[operands.size() - 1].arity != Parameter::Arity::One)
        operands.pop_back();
    return operands;
}

} // namespace

std::vector<Op> insertableOperators(const Model& model, GraphId graph) {
    const Node* leader = leadingNodeOf(model, graph);
    const bool hasOwnDialect = leader && needsLowering(leader->op) && dialectOf(*leader).canBeSaved();
    const Dialect* dialect = hasOwnDialect ? &dialectOf(*leader) : &tflite::dialect();
    std::vector<Op> operators;
    for (const OpInfo& row : operatorTable()) {
        const bool isPlain = row.effect == Effect::Pure && row.family != Family::Recurrent;
        const bool fitsOnOneEdge = !row.operands.empty() && row.results.size() == 1;
        if (row.dialect == dialect && isPlain && fitsOnOneEdge && !row.name.starts_with("STABLEHLO"))
            operators.push_back(row.op);
    }
    return operators;
}

Result<Edit> insert(const Model& model, Op op, ValueId tensor, std::optional<Socket> reader) {
    const OpInfo& row = info(op);
    return make(model, model[tensor].graph, EditKind::Insert, std::string(row.title), [&](Editor& editor) {
        const std::string name = lowerCase(row.title);
        const bool feedsOutput = reader ? !reader->node : has(model[editor.graph()].outputs, tensor);
        if (model[tensor].isVariable || (feedsOutput && !model.producer(tensor)))
            fail("an operator cannot go behind state, or between an input and the output that it is");
        Node node{.graph = editor.graph(),
                  .op = op,
                  .order = model.producer(tensor) ? model[model.producer(tensor)].order : Order{}};
        ValueId input = tensor;
        ValueId result = tensor;
        if (feedsOutput) {
            // The output keeps its name, so the new operator takes it over.
            input = editor.detachFromProducer(tensor);
            editor.replaceUses(tensor, reader ? input : tensor);
            editor.change(tensor, [&](Value& port) {
                const Value like = firstResultOf(op, port);
                std::tie(port.type, port.quantization) = std::tie(like.type, like.quantization);
            });
        } else {
            result = addNamed(editor, firstResultOf(op, model[tensor]), name);
            reader ? editor.connect(*reader, result) : editor.replaceUses(tensor, result);
        }
        node.results = {result};
        node.operands = makeOperands(editor, op, input, name);
        for (const auto& [attribute, value] : row.dialect->startingAttributes(op))
            orFail(gs::setAttribute(node, attribute, value));
        editor.add(std::move(node));
    });
}

Result<Edit> connectConstant(const Model& model, Socket socket) {
    const Node& node = model[socket.node];
    return make(model, node.graph, EditKind::Rewire, nameOf(model, node), [&](Editor& editor) {
        const std::string parameter = parameterName(info(node.op).operands, socket.position);
        const ValueId old = editor.at(socket);
        const ValueId data = editor.at({socket.node, info(node.op).dataSlot()});
        std::optional<Value> constant;
        if (old && model[old].data) {
            constant = model[old];
        } else if (old) {
            constant = uniformConstant(model[old].type.element, model[old].type.shape.value_or(Shape{}), 0);
            constant->quantization = model[old].quantization;
        } else if (data) {
            constant = neutralOperand(node.op, parameter, model[data]);
        }
        editor.connect(socket, addNamed(editor, constant.value_or(int32List({0})),
                                        lowerCase(info(node.op).title) + '/' + parameter));
    });
}

} // namespace gs::edit
