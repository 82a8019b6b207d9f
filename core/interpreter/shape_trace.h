#pragma once

#include "core/interpreter/tensor.h"
#include "core/ops/infer/operation.h"

#include <unordered_map>

namespace gs {

/// A ShapeTrace follows the shapes of one invocation through a model, without any data. It computes only the small
/// tensors that follow from shapes and constants, and so knows more than inference does: the target of a Reshape that
/// is put together at run time, or the trips of a loop.
class ShapeTrace {
public:
    explicit ShapeTrace(const Model& model) : _model(model) {}

    void give(ValueId value, const Shape& shape);
    /// What is known of the one tensor then holds for the other too.
    void pass(ValueId from, ValueId to) { note({&to, 1}, factsOf({&from, 1})); }
    /// The node's operands must have been visited. The result is the conflict that the shapes run into, if any.
    std::optional<std::string> visit(NodeId id);
    void visit(GraphId graph);

    /// This is the static shape that the tensor had last. It is null if that is not known.
    const Shape* shapeOf(ValueId value) const;
    /// In this shape, a dimension is dynamic if it changed between the trips of a loop.
    std::optional<Shape> steadyShapeOf(ValueId value) const;
    /// The result is null unless the tensor's elements are known.
    const Bytes* dataOf(ValueId value) const { return operandOf(value).data; }
    /// The operation lasts until the next visit.
    Operation operationOf(const Node& node) const;

private:
    /// A Fact is what is known of a tensor. Its shape is static or missing.
    struct Fact {
        TensorType type;
        std::optional<Bytes> data;
    };
    using Facts = std::vector<Fact>;

    Operation::Operand operandOf(ValueId value) const;
    Facts factsOf(std::span<const ValueId> values) const;
    void note(std::span<const ValueId> values, const Facts& facts);
    void trace(NodeId id);
    Facts resultsOf(NodeId id);
    std::optional<Facts> compute(NodeId id, const Types& types) const;
    Facts enter(GraphId graph, const Facts& arguments);
    Facts throughBranches(const Node& node);
    Facts throughLoop(const Node& node);

    const Model& _model;
    std::unordered_map<ValueId, Fact> _facts;
    std::unordered_map<ValueId, std::optional<Shape>> _steadyShapes;
    /// Loops and nested graphs could otherwise take any time.
    std::ptrdiff_t _innerVisitsLeft = 200'000;
};

} // namespace gs
