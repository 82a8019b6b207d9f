#pragma once

#include "core/ir/type.h"

#include <map>
#include <set>

// These functions work out which dimensions of a Reshape's result stand for which of its input.
namespace gs::edit {

/// A Run is a dimension as it lies in memory: `size` steps, inside as many as all dimensions before it have together.
struct Run {
    Dim before = 1;
    Dim size = 1;
};

/// A run lies in this axis, inside `outer` groups.
struct RunPlace {
    std::size_t axis = 0;
    Dim outer = 1;
};

/// There is no place if the shape cuts the run apart. A run of size 1 may fit several axes. The likeliest come first:
/// one of its own, and then one in which it is outermost.
std::vector<RunPlace> placesOf(Run run, const Shape& shape);

/// A Resizing is a static shape, and what it has become.
struct Resizing {
    Shape before;
    Shape after;
};

/// The SizeMemory knows what has become of neighbouring dimensions so far, such as the rows and columns of an image.
class SizeMemory {
public:
    using Pair = std::pair<Dim, Dim>;

    void note(const Resizing& tensor);
    /// The result is empty if no tensor had these sizes, or if they have not all changed alike.
    std::optional<Pair> recall(Pair before) const;

private:
    std::map<Pair, std::set<Pair>> _changes;
};

/// The result is what a Reshape to `target` should give now that its input has changed, if that can be told. The model
/// may have left the size of one axis to be inferred.
std::optional<Shape> followReshape(const Resizing& input, const Shape& target, std::optional<std::size_t> inferredAxis,
                                   const SizeMemory& memory);

} // namespace gs::edit
