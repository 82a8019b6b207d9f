#pragma once

#include "core/ir/model.h"

namespace gs::tflite {

/// A Numbering has the indices that a model's graphs, operators and tensors get in a file.
class Numbering {
public:
    struct Subgraph {
        GraphId id;
        std::vector<NodeId> operators;
        std::vector<ValueId> tensors;
    };

    explicit Numbering(const Model& model);

    const std::vector<Subgraph>& subgraphs() const { return _subgraphs; }
    std::int64_t indexOf(GraphId graph) const { return _graphIndices[graph.index()]; }
    /// The index of an omitted operand is -1.
    std::int64_t indexOf(ValueId value) const { return value ? _valueIndices[value.index()] : -1; }
    Ints indicesOf(std::span<const ValueId> values) const;
    /// The result has indices in place of all the ids that the record holds.
    Record resolveReferences(Record record) const;

private:
    std::vector<Subgraph> _subgraphs;
    Ints _graphIndices;
    Ints _valueIndices;
};

} // namespace gs::tflite
