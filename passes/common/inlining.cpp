#include "passes/common/inlining.h"

#include "core/base/words.h"
#include "core/ops/inference.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// The result is "mul_1" for "while/gru_cell/mul_1;while/gru_cell/add".
std::string leafName(std::string_view name) {
    const std::string_view first = name.substr(0, name.find(';'));
    return std::string(first.substr(first.rfind('/') + 1, 64));
}

} // namespace

OrMiss<void> takesOperandsOf(NodeRef caller, const Model& model, GraphId graph, std::size_t resultCount) {
    const auto operands = caller.operands();
    const auto fits = [&](ValueRef operand, ValueId input) {
        return operand && operand.element() == model[input].type.element;
    };
    if (!graph || !std::ranges::equal(operands, model[graph].inputs, fits) ||
        model[graph].outputs.size() != resultCount)
        return miss(caller, "its operands and results do not fit the inputs and outputs of its graphs");
    return {};
}

OrMiss<void> isCopyable(NodeRef caller, const Model& model, GraphId graph) {
    for (const NodeId id : model.nodesOf(graph)) {
        const Node& node = model[id];
        if (!calledGraphs(node).empty())
            return miss(caller, "its body has its own {}, whose graphs the copies would have to share", titleOf(node));
        if (info(node.op).effect != Effect::Pure || touchesState(model, node) || !node.intermediates.empty())
            return miss(caller, "its body has the {} {}, which may keep state", titleOf(node),
                        inQuotes(nameOf(model, node)));
        if (const auto problem = diagnose(model, node))
            return miss(caller, "the {} in its body is malformed: {}", titleOf(node), *problem);
    }
    for (const ValueId id : model.valuesOf(graph)) {
        const bool isInput = std::ranges::count(model[graph].inputs, id) == 1;
        const bool hasSource = isInput || model[id].data || model.producer(id);
        if ((!hasSource && model.needs(id) > 0) || model[id].isVariable || model[id].quantization.more.has("details"))
            return miss(caller, "tensor {} of its body cannot be copied", inQuotes(model[id].name));
    }
    return {};
}

std::vector<ValueRef> copyGraph(GraphId graph, const std::vector<ValueRef>& operands, Builder& builder,
                                const Feed& computed) {
    const Model& model = builder.model();
    std::map<ValueId, ValueRef> copies;
    for (std::size_t index = 0; index < operands.size(); ++index)
        copies[model[graph].inputs[index]] = operands[index];
    const auto copiesOf = [&](const std::vector<ValueId>& originals) {
        std::vector<ValueRef> values;
        for (const ValueId id : originals) {
            if (id && !copies.contains(id))
                copies[id] = computed.contains(id)
                                 ? builder.constant(builder.scopeName(leafName(model[id].name)), computed.at(id))
                                 : builder.constant(model[id].name, model[id]);
            values.push_back(id ? copies[id] : ValueRef());
        }
        return values;
    };
    for (const NodeId id : schedule(model, graph)) {
        const Node& node = model[id];
        if (!node.results.empty() && computed.contains(node.results[0]))
            continue;
        std::vector<std::string> names;
        std::vector<Value> declared;
        for (const ValueId result : node.results) {
            names.push_back(leafName(model[result].name));
            declared.push_back(model[result]);
        }
        const auto results = builder.addMany(Draft(node, copiesOf(node.operands)), names, declared);
        for (std::size_t index = 0; index < results.size(); ++index)
            copies[node.results[index]] = results[index];
    }
    return copiesOf(model[graph].outputs);
}

Outcome replaceRootByCopy(GraphId graph, const Feed& computed, Builder& builder) {
    builder.assign(builder.root().results(), copyGraph(graph, builder.root().operands(), builder, computed));
    return builder.finishWithoutRoot();
}

} // namespace gs::passes
