#pragma once

#include "core/ops/permutation.h"

namespace gs {

/// A Rearrangement is what a chain of Reshapes and Transposes does to a tensor, however the chain spells it. It reads
/// the source in nested loops, each with a count and a stride. One dimension may be dynamic.
class Rearrangement {
public:
    /// The rearrangement leaves the tensor as it is. There is none for an empty or a too dynamic shape.
    static std::optional<Rearrangement> of(const Shape& source);

    /// There is none if the shape cannot be shown to have as many elements.
    std::optional<Rearrangement> reshaped(const Shape& shape) const;
    /// There is none if an axis cuts across the loops, so that no single Transpose could do the whole.
    std::optional<Rearrangement> transposed(const Permutation& order) const;
    Rearrangement inverse() const;

    Shape shape() const;
    bool movesData() const { return _loops.size() > 1; }
    bool movesDataAs(const Rearrangement& other) const { return _loops == other._loops; }

    /// The result is the Transpose that moves the data so, if the source is given this shape. Where that can give the
    /// result's shape too, it does.
    std::optional<Permutation> asTransposeOf(const Shape& source) const;
    /// This is the shape of the lowest rank for which `asTransposeOf` has an answer.
    Shape coarsestSource() const;
    /// If elements move only within each row of this length, the result says from where in its row each one comes.
    std::optional<Ints> positionsWithinRows(Dim length) const;

private:
    struct Loop {
        Dim count = 1;
        Dim stride = 1;
        bool operator==(const Loop&) const = default;
    };
    using Loops = std::vector<Loop>;

    Rearrangement(Shape source, Shape result, const Loops& loops);

    Dim elementCount() const;
    std::optional<Shape> sizesOf(const Shape& shape) const;
    std::optional<std::vector<Loops>> loopsOfAxes(const Shape& sizes) const;

    // In these two, a large prime stands for the dynamic dimension.
    Shape _source;
    Shape _result;
    /// The outermost loop comes first. None runs only once, and no two could be merged.
    Loops _loops;
};

} // namespace gs
