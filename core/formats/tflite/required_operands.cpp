#include "core/formats/tflite/required_operands.h"

#include "core/ops/bias.h"
#include "core/ops/op.h"
#include "core/ops/operands.h"

namespace gs::tflite {
namespace {

/// The result is empty for a malformed convolution, which is saved as it is.
std::optional<Value> missingBiasOf(const Model& model, const Node& conv) {
    if (!conv.operands[conv2d::input] || !conv.operands[conv2d::filter])
        return std::nullopt;
    const Value& input = model[conv.operands[conv2d::input]];
    const Value& filter = model[conv.operands[conv2d::filter]];
    if (!filter.type.byteSize() || filter.type.shape->size() != 4 || *filter.type.byteSize() == 0)
        return std::nullopt;
    if (input.type.element != ElementType::Float32 && input.quantization.scale.size() != 1)
        return std::nullopt;

    Value bias = zeroBiasFor(input, filter, filter.type.shape->front());
    bias.graph = conv.graph;
    bias.name = nameOf(model, conv) + "/zero_bias";
    return bias;
}

bool lacksBias(const Node& node, Format format) {
    // One that has a version came from a file that way, and TFLite runs it as it is.
    if (node.op == Op::FullyConnected)
        return node.operands.size() == 2 && (!node.version || format == Format::Circle);
    return node.op == Op::Conv2D &&
           (node.operands.size() == 2 || (node.operands.size() == 3 && !node.operands[conv2d::bias]));
}

} // namespace

Patch addRequiredOperands(const Model& model, Format format) {
    Patch patch;
    for (const GraphId graph : model.graphs()) {
        for (const NodeId id : model.nodesOf(graph)) {
            if (!lacksBias(model[id], format))
                continue;
            Node layer = model[id];

            layer.operands.resize(3);
            layer.details.erase("mutating_variable_inputs");
            if (std::optional<Value> bias = layer.op == Op::Conv2D ? missingBiasOf(model, layer) : std::nullopt) {
                layer.operands[conv2d::bias] = ValueId(model.nextValueId().index() + patch.values.size());
                patch.values.push_back({layer.operands[conv2d::bias], nullptr, share(std::move(*bias))});
            }
            patch.nodes.push_back({id, model.find(id), share(std::move(layer))});
        }
    }
    return patch;
}

} // namespace gs::tflite
