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

/// A value that has this type already is returned as it is.
ValueRef castTo(ElementType element, ValueRef value, Builder& builder);

/// The result has sizes, axes or their like as int32. It is empty unless all follow from constants and fixed shapes.
std::optional<Tensor> knownIndices(ValueRef value, Builder& builder);
/// This gives them as int32 in any case, and as a constant where they are known.
ValueRef asIndices(ValueRef value, Builder& builder);

/// This tells whether the value is computed from shapes and small constants alone, and so fits int32.
bool comesFromShapes(ValueRef value, const Model& model);

} // namespace gs::passes
