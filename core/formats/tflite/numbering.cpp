#include "core/formats/tflite/numbering.h"

#include "core/base/result.h"
#include "core/base/words.h"
#include "core/ops/schedule.h"

namespace gs::tflite {

Numbering::Numbering(const Model& model)
    : _graphIndices(model.nextGraphId().index()), _valueIndices(model.nextValueId().index()) {
    for (const GraphId graph : model.graphs()) {
        _graphIndices[graph.index()] = std::ssize(_subgraphs);
        _subgraphs.push_back({graph, schedule(model, graph), orderedValues(model, graph)});
        // What another format's file holds without using it is of no use in this one.
        std::erase_if(_subgraphs.back().tensors, [&](ValueId id) {
            return model[id].details.has(asReadDetail) && model.needs(id) == 0 && !model.producer(id);
        });
        if (_subgraphs.back().operators.size() != model.nodesOf(graph).size())
            fail("the operators of graph {} form a cycle", inQuotes(model[graph].name));
        std::int64_t index = 0;
        for (const ValueId value : _subgraphs.back().tensors)
            _valueIndices[value.index()] = index++;
    }
}

Ints Numbering::indicesOf(std::span<const ValueId> values) const {
    Ints indices;
    indices.reserve(values.size());
    for (const ValueId value : values)
        indices.push_back(indexOf(value));
    return indices;
}

Record Numbering::resolveReferences(Record record) const {
    record.changeEachLeaf([&](Attribute& leaf) {
        if (const auto* graph = leaf.as<GraphId>())
            leaf = indexOf(*graph);
        else if (const auto* value = leaf.as<ValueId>())
            leaf = indexOf(*value);
    });
    return record;
}

} // namespace gs::tflite
