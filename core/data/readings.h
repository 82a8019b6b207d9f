#pragma once

#include "core/ir/type.h"

namespace gs {

/// A Reading is one way to take an array as samples for an input.
struct Reading {
    std::size_t samples = 1;
    /// This is the shape of each sample.
    Shape shape;
};

/// The likeliest reading comes first, and no two have the same number of samples. An array may have a leading axis for
/// its samples, may have them in the place of the batch, and may lack axes of size 1.
std::vector<Reading> readingsOf(const Shape& array, const std::optional<Shape>& input);

} // namespace gs
