#pragma once

#include "core/ops/axes.h"
#include "core/ops/infer/operation.h"
#include "core/ops/parameters.h"

namespace gs {

/// An Invocation says what a node passes to one of its graphs, and takes from it. An empty id stands where a port of
/// the graph has no tensor of the node as its counterpart.
struct Invocation {
    GraphId graph;
    std::vector<ValueId> arguments;
    std::vector<ValueId> results;
};

/// A Respelling is one of TFLite's operators in another dialect. It keeps the first so many operands.
struct Respelling {
    Op op{};
    Record attributes;
    std::size_t operandCount = 0;
};

/// A Dialect is a set of operators from one source, such as TFLite. It reads their attributes into neutral
/// parameters, so that inference, kernels and costs need not ask whose operator a node has.
/// A dialect overrides the readers for the kinds of operator that it has. The others raise a Defect.
class Dialect {
public:
    virtual ~Dialect() = default;

    virtual std::string_view name() const = 0;
    /// This names the pass that turns the operators into TFLite's. It is empty if they need no such pass.
    virtual std::string_view loweringPass() const { return {}; }
    /// This tells whether some format that Graphstep writes has the operators.
    virtual bool canBeSaved() const { return true; }
    /// The sentence says what the operator does. It is empty if that of its twin will do.
    virtual std::string_view description(Op /*op*/) const { return {}; }
    /// This gives the lowest version of the operator that can do the node's job, in a dialect that has versions.
    virtual std::optional<std::int32_t> neededVersion(const Overlay& /*model*/, const Node& /*node*/) const {
        return std::nullopt;
    }
    /// This gives the title of a node whose operator is known only by the name in its custom code.
    virtual std::optional<std::string> customTitle(const Node& /*node*/) const { return std::nullopt; }
    virtual ChannelOrder channelOrder(const Node& /*node*/) const { return ChannelOrder::Last; }
    /// This is empty if the node treats its axes as its twin does.
    virtual std::optional<AxisRow> axisRow(const Node& /*node*/) const { return std::nullopt; }
    /// The product of these sizes counts the multiply-adds. They are empty if the twin's formula holds.
    virtual std::optional<Shape> productSizes(const Operation& /*op*/, const Shape& /*result*/) const {
        return std::nullopt;
    }
    virtual std::vector<Invocation> invocations(const Node& node, const Model& model) const;
    virtual GraphId branch(const Node& node, bool condition) const {
        return get(node, condition ? attr::thenBranch : attr::elseBranch);
    }
    /// This tells whether the two branches of an If may give results of different shapes.
    virtual bool branchesMayDiffer() const { return true; }
    /// These are the axes whose sizes a Shape gives, from the first to behind the last.
    virtual std::pair<Dim, Dim> measuredAxes(const Node& /*node*/, Dim rank) const { return {0, rank}; }
    /// This operand spells the whole shape of the result, in an operator that computes it from its data.
    virtual std::optional<Slot> resultShapeSlot(const Node& node) const;
    /// The equation of an Einsum has an arrow, and no blanks.
    virtual std::string equation(const Node& node) const { return get(node, attr::equation); }

    /// An edit that adds sizes or axes gives them this type.
    virtual ElementType indexElement() const { return ElementType::Int32; }
    /// An operator that an edit inserts starts with these attributes, so that it runs.
    virtual Record startingAttributes(Op /*op*/) const { return {}; }
    /// This tells whether such an operator also starts with its optional operands.
    virtual bool startsWithOptionalOperands() const { return false; }
    /// An edit spells what it adds with TFLite's operators. A dialect that can be saved takes those that it has too.
    virtual std::optional<Respelling> respell(const Operation& /*op*/) const { return std::nullopt; }

    virtual FilterAxes filterAxes(const Node& node) const { lacks(node, "filter"); }
    /// The window of a pool has its size. That of a convolution does not, since the filter gives it.
    virtual Sliding sliding(const Node& node) const { lacks(node, "window"); }
    virtual MatrixProduct matrixProduct(const Node& node) const { lacks(node, "matrices"); }
    virtual SliceMasks sliceMasks(const Node& node) const { lacks(node, "masks"); }
    /// This is the attribute that says into how many parts a Split or an Unpack cuts.
    virtual Key<std::int64_t> partCountKey(const Node& node) const { lacks(node, "parts"); }
    virtual Dim normalizationRadius(const Node& node) const { lacks(node, "radius"); }
    /// One dimension of the shape that a Reshape asks for may be -1.
    virtual Shape reshapeTarget(const Operation& op) const { lacks(op.node(), "target shape"); }

private:
    [[noreturn]] static void lacks(const Node& node, std::string_view what) {
        raiseDefect("{} has no {}", operatorNameOf(node), what);
    }
};

inline const Dialect& dialectOf(const Node& node) {
    return *info(node.op).dialect;
}

/// The result is a node that stands for the graph's dialect: one that needs lowering, if there is any. It may be null.
const Node* leadingNodeOf(const Model& model, GraphId graph);

inline bool needsLowering(Op op) {
    return !info(op).dialect->loweringPass().empty();
}

/// A node that came from a TFLite or Circle file has a version. Any other is new.
bool hasNewOperators(const Model& model);

/// A node from a file that now needs a higher version becomes a new one.
void raiseVersion(const Overlay& model, Node& node);

/// This is the version that the node is saved with. There is none in a dialect without versions.
inline std::optional<std::int32_t> versionOf(const Overlay& model, const Node& node) {
    return node.version ? node.version : dialectOf(node).neededVersion(model, node);
}

} // namespace gs
