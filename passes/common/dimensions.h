#pragma once

#include "core/rewrite/builder.h"

namespace gs::passes {

/// A Dimension is one element of a computed shape.
struct Dimension {
    std::optional<Dim> known;
    /// If its size is not known, this is the tensor whose dimension it is, if that can be told.
    ValueId of;
    std::size_t axis = 0;
};

/// This traces the elements of a small integer tensor through the operators that take shapes apart and together.
/// The result is empty if even their number is unknown.
std::optional<std::vector<Dimension>> traceDimensions(ValueRef value, Builder& builder);

} // namespace gs::passes
