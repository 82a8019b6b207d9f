#pragma once

#include "core/ir/model.h"
#include "core/ops/reordering.h"

namespace gs::passes {

/// A Member is a node that can work on its tensors with their axes in another order. That is called turning it.
struct Member {
    NodeId node;
    Reordering reordering;
    /// A turned reshape is a new Reshape. Any other member keeps its operator.
    bool isReshape = false;
    std::vector<Slot> dataSlots;
};

/// The error says why the node cannot be turned so, in words for a miss.
Result<Member> turnNode(const Model& model, NodeId id, GivenSide side, const Permutation& order);

/// TensorFlow Lite has a kernel of its own for a quantized Mean that keeps the rows and the columns of an image as
/// axes of size 1, and that rounds in another way. `axes` are the ones that the node reduces, or would.
bool isQuantizedImageMean(const Model& model, const Node& node, Ints axes);

} // namespace gs::passes
