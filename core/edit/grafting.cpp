#include "core/edit/editor.h"
#include "core/ops/excerpt.h"
#include "core/ops/schedule.h"

namespace gs::edit {
namespace {

/// Copies a fragment's main graph into the editor's, and the graphs that it runs beside that.
class Grafter {
public:
    Grafter(Editor& editor, const Model& fragment)
        : _editor(editor), _fragment(fragment), _graphs{{fragment.mainGraph(), editor.graph()}} {}

    void bind(ValueId inFragment, ValueId inModel) { _values[inFragment] = inModel; }

    ValueId copyOf(ValueId id) {
        if (!id || _values.contains(id))
            return id ? _values[id] : id;
        Value value = _fragment[id];
        value.graph = _graphs.at(value.graph);
        value.quantization.more = value.details = {};
        const ValueId copy = _values[id] = _editor.add(std::move(value));
        const Record more = translateIds(_fragment[id].quantization.more);
        const Record details = translateIds(_fragment[id].details);
        _editor.change(
            copy, [&](Value& added) { std::tie(added.quantization.more, added.details) = std::tie(more, details); });
        return copy;
    }

    void copyNodes(GraphId graph) {
        for (const NodeId id : schedule(_fragment, graph)) {
            Node node = _fragment[id];
            node.graph = _graphs.at(graph);
            node.order = Order::Last;
            node.origins.clear();
            for (std::vector<ValueId>* ids : {&node.operands, &node.results, &node.intermediates})
                *ids = translateIds(*ids);
            node.attributes = translateIds(node.attributes);
            node.details = translateIds(node.details);
            _editor.add(std::move(node));
        }
    }

private:
    GraphId copyOf(GraphId id) {
        if (_graphs.contains(id))
            return _graphs[id];
        const GraphId copy = _graphs[id] = _editor.add(Graph{.name = _fragment[id].name});
        const std::vector<ValueId> inputs = translateIds(_fragment[id].inputs);
        const std::vector<ValueId> outputs = translateIds(_fragment[id].outputs);
        _editor.change(copy, [&](Graph& graph) { std::tie(graph.inputs, graph.outputs) = std::tie(inputs, outputs); });
        copyNodes(id);
        return copy;
    }

    std::vector<ValueId> translateIds(std::vector<ValueId> ids) {
        for (ValueId& id : ids)
            id = copyOf(id);
        return ids;
    }

    Record translateIds(Record record) {
        record.changeEachLeaf([&](Attribute& leaf) {
            if (auto* value = leaf.as<ValueId>())
                *value = copyOf(*value);
            if (auto* graph = leaf.as<GraphId>())
                *graph = copyOf(*graph);
        });
        return record;
    }

    Editor& _editor;
    const Model& _fragment;
    std::map<GraphId, GraphId> _graphs;
    std::map<ValueId, ValueId> _values;
};

} // namespace

Result<Edit> duplicate(const Model& model, const std::set<NodeId>& nodes) {
    GS_TRY(excerpt, excerptOf(model, nodes));
    return make(model, model[*nodes.begin()].graph, EditKind::Duplicate, subjectOf(model, nodes), [&](Editor& editor) {
        const GraphId main = excerpt.model.mainGraph();
        Grafter grafter(editor, excerpt.model);
        for (const auto& [original, copy] : excerpt.values)
            if (has(excerpt.model[main].inputs, copy))
                grafter.bind(copy, original);
        grafter.copyNodes(main);
    });
}

Result<Edit> paste(const Model& model, GraphId graph, const Model& fragment, ValueId preferred) {
    const GraphId main = fragment.mainGraph();
    if (fragment.nodesOf(main).empty())
        return error("the text has no operator");
    return make(model, graph, EditKind::Paste, subjectOf(fragment, fragment.nodesOf(main)), [&](Editor& editor) {
        Grafter grafter(editor, fragment);
        Graph ports = model[graph];
        for (const ValueId input : fragment[main].inputs) {
            const ValueId namesake = model.findValue(fragment[input].name);
            if (preferred)
                grafter.bind(input, std::exchange(preferred, {}));
            else if (namesake && model[namesake].graph == graph &&
                     compatible(model[namesake].type, fragment[input].type))
                grafter.bind(input, namesake);
            else if (const ValueId added = grafter.copyOf(input); !has(ports.inputs, added))
                ports.inputs.push_back(added);
        }
        editor.setPorts(ports.inputs, ports.outputs);
        grafter.copyNodes(main);
    });
}

} // namespace gs::edit
