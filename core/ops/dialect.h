#pragma once

#include "core/ops/infer/operation.h"
#include "core/ops/parameters.h"

namespace gs {

/// A Dialect is a set of operators from one source, such as TFLite. It reads their attributes into neutral
/// parameters, so that inference, kernels and costs need not ask whose operator a node has.
/// A dialect overrides the readers for the kinds of operator that it has. The others raise a Defect.
class Dialect {
public:
    virtual ~Dialect() = default;

    virtual std::string_view name() const = 0;
    /// This names the pass that turns the operators into TFLite's. It is empty if they need no such pass.
    virtual std::string_view loweringPass() const { return {}; }
    /// This gives the lowest version of the operator that can do the node's job, in a dialect that has versions.
    virtual std::optional<std::int32_t> neededVersion(const Overlay& /*model*/, const Node& /*node*/) const {
        return std::nullopt;
    }
    /// This gives the title of a node whose operator is known only by the name in its custom code.
    virtual std::optional<std::string> customTitle(const Node& /*node*/) const { return std::nullopt; }
    virtual ChannelOrder channelOrder(const Node& /*node*/) const { return ChannelOrder::Last; }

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
