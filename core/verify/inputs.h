#pragma once

#include "core/interpreter/interpreter.h"

namespace gs {

/// A Feed gives tensors to values, such as the user's data to a model's inputs.
using Feed = std::map<ValueId, Tensor>;

/// A Draw says how to make up an input.
struct Draw {
    /// Floats are drawn uniformly within twice the spread.
    float spread = 1;
    /// A dynamic dimension gets this size.
    Dim dynamicSize = 1;
    /// If this is set, each further dynamic dimension of a tensor is one larger, which tells them apart.
    bool isUneven = false;
};

Tensor drawTensor(Interpreter& interpreter, Random& random, const TensorType& type, Draw draw);

/// The tensor must have the input's type, with any size for a dynamic dimension. The error names both types.
Result<void> checkFeed(const Value& input, const Tensor& tensor);

/// The result is the part of the feed that the main graph, as it is now, can take.
Feed matchFeedToInputs(const Model& model, Feed feed);

/// The result has every value of a graph that Graphstep can compute from the feed.
Feed record(const Model& model, GraphId graph, Feed feed, const Budget& budget);

} // namespace gs
