#include "core/ops/excerpt.h"

#include "core/ir/assembly.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs {
namespace {

class Excerpter {
public:
    explicit Excerpter(const Model& model) : _model(model) {}

    Result<Excerpt> run(const std::set<NodeId>& nodes) {
        const std::vector<NodeId> order = schedule(_model, nodes);
        Graph main{.name = "main"};
        for (const NodeId id : order) {
            for (const ValueId operand : _model[id].operands)
                if (operand && !_model[operand].data && !_model[operand].isVariable &&
                    !nodes.contains(_model.producer(operand)) && std::ranges::count(main.inputs, operand) == 0)
                    main.inputs.push_back(operand);
            for (const ValueId result : _model[id].results)
                if (_model.isPort(result) ||
                    std::ranges::any_of(_model.uses(result), [&](Use use) { return !nodes.contains(use.node); }))
                    main.outputs.push_back(result);
        }
        copyGraph(_model[order.at(0)].graph, std::move(main), order);
        GS_TRY(model, assemble(std::move(_parts)));
        _excerpt.model = std::move(model);
        return std::move(_excerpt);
    }

private:
    void copyGraph(GraphId id, Graph graph, const std::vector<NodeId>& order) {
        const GraphId copy = _graphs[id] = GraphId(_parts.graphs.size());
        _parts.graphs.emplace_back();
        translate(graph.inputs);
        translate(graph.outputs);
        _parts.graphs[copy.index()] = std::move(graph);
        for (const NodeId original : order) {
            Node node = _model[original];
            node.graph = copy;
            node.origins.clear();
            for (std::vector<ValueId>* ids : {&node.operands, &node.results, &node.intermediates})
                translate(*ids);
            translate(node.attributes);
            translate(node.details);
            _excerpt.nodes[original] = NodeId(_parts.nodes.size());
            _parts.nodes.push_back(std::move(node));
        }
    }

    ValueId copyOf(ValueId id) {
        if (!id || _excerpt.values.contains(id))
            return id ? _excerpt.values[id] : id;
        const ValueId copy = _excerpt.values[id] = ValueId(_parts.values.size());
        _parts.values.emplace_back();
        Value value = _model[id];
        value.graph = _graphs.at(value.graph);
        translate(value.quantization.more);
        _parts.values[copy.index()] = std::move(value);
        return copy;
    }

    void translate(std::vector<ValueId>& ids) {
        for (ValueId& id : ids)
            id = copyOf(id);
    }

    void translate(Record& record) {
        record.changeEachLeaf([&](Attribute& leaf) {
            if (auto* value = leaf.as<ValueId>())
                *value = copyOf(*value);
            if (auto* graph = leaf.as<GraphId>()) {
                if (!_graphs.contains(*graph))
                    copyGraph(*graph, _model[*graph], schedule(_model, *graph));
                *graph = _graphs[*graph];
            }
        });
    }

    const Model& _model;
    Assembly _parts;
    Excerpt _excerpt;
    std::map<GraphId, GraphId> _graphs;
};

} // namespace

Result<Excerpt> excerptOf(const Model& model, const std::set<NodeId>& nodes) {
    return Excerpter(model).run(nodes);
}

} // namespace gs
