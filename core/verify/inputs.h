#pragma once

#include "core/interpreter/interpreter.h"
#include "core/verify/landmarks.h"

namespace gs {

/// A Feed gives tensors to values, such as the user's data to a model's inputs.
using Feed = std::map<ValueId, Tensor>;

/// A Draw says how to make up an input.
struct Draw {
    enum class Aim : std::uint8_t {
        Anywhere,
        /// Each element is at or beside some landmark, and the first row of several is zero.
        ScatteredLandmarks,
        /// The elements go through the landmarks in turn. All inputs get the same ones, which makes ties.
        LandmarksInOrder,
        EndsOfRange,
        Zeros,
    };

    /// Floats are drawn uniformly within twice the spread.
    float spread = 1;
    /// A dynamic dimension gets this size.
    Dim dynamicSize = 1;
    /// If this is set, each further dynamic dimension of a tensor is one larger, which tells them apart.
    bool isUneven = false;
    Aim aim = Aim::Anywhere;
    /// A draw with an aim needs these.
    const Landmarks* landmarks = nullptr;
    /// Landmarks in order start with this one.
    std::size_t firstLandmark = 0;
};

Tensor drawTensor(Interpreter& interpreter, Random& random, const TensorType& type, Draw draw);

/// The result has the value's type and scale, and numbers such as real data might give it.
Tensor drawLikely(Interpreter& interpreter, Random& random, const Value& value);
/// This draws such a tensor for each input of the main graph, and the same ones each time.
Feed drawLikelyFeed(const Model& model);

/// The tensor must have the input's type, with any size for a dynamic dimension. The error names both types.
Result<void> checkFeed(const Value& input, const Tensor& tensor);

/// The result is the part of the feed that the main graph, as it is now, can take. Real values follow an input that
/// has been given another type.
Feed matchFeedToInputs(const Model& model, Feed feed);

/// The result has every value of a graph that Graphstep can compute from the feed.
Feed record(const Model& model, GraphId graph, Feed feed, const Budget& budget);

} // namespace gs
