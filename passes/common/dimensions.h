#pragma once

#include "core/rewrite/builder.h"

namespace gs::passes {

/// One element of a computed shape.
struct Dimension {
    std::optional<Dim> known;
    /// Otherwise, the tensor whose dimension it is, if that can be told.
    ValueId of;
    std::size_t axis = 0;
};

/// The elements of a small integer tensor, traced through the operators that take shapes apart and together.
/// Nothing if even their number is unknown.
std::optional<std::vector<Dimension>> traceDimensions(ValueRef value, Builder& builder);

} // namespace gs::passes
