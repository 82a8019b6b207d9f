#pragma once

#include "core/interpreter/interpreter.h"

namespace gs {

/// Tensors for values, such as the user's data for a model's inputs.
using Feed = std::map<ValueId, Tensor>;

/// How to make up an input.
struct Draw {
    /// Floats are uniform within twice this.
    float spread = 1;
    /// What a dynamic dimension becomes.
    Dim dynamicSize = 1;
    /// Whether each further dynamic dimension of a tensor is one larger, which tells them apart.
    bool isUneven = false;
};

Tensor drawTensor(Interpreter& interpreter, Random& random, const TensorType& type, Draw draw);

/// The tensors that an input takes: `type`, or for a dynamic one any size. Names both in the error.
Result<void> checkFeed(const Value& input, const Tensor& tensor);

/// The part of the feed that the main graph, as it is now, can take.
Feed matchFeedToInputs(const Model& model, Feed feed);

/// Every value of a graph that Graphstep can compute from the feed.
Feed record(const Model& model, GraphId graph, Feed feed, const Budget& budget);

} // namespace gs
