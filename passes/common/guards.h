#pragma once

#include "core/rewrite/builder.h"

// Questions that many rules ask, each with its reason for a no.

namespace gs::passes {

/// The elements of a plain float32 constant. `role` names the operand in the reason, as in "filter".
OrMiss<Floats> floatConstant(NodeRef owner, ValueRef value, std::string_view role);

/// That nothing but its one reader needs the node's result.
OrMiss<void> usedOnce(NodeRef node);
OrMiss<void> isFloat32(NodeRef node);
/// That a stored number means the same in both.
OrMiss<void> sameScale(NodeRef culprit, ValueRef a, ValueRef b);

/// Old converters declare a fixed shape even where the data decides it. This looks for such a cause upstream.
OrMiss<void> hasTrueShape(NodeRef reader, ValueRef value, Builder& builder);

/// Whether the two have one shape whenever they have as many elements.
bool sameShapeGivenSize(const Shape& a, const Shape& b);

/// A RESHAPE to a shape with at most one dynamic dimension.
OrMiss<Draft> reshapeTo(Builder& builder, ValueRef input, const Shape& shape);

/// RESHAPE, SQUEEZE or EXPAND_DIMS.
bool onlyReshapes(NodeRef node);

/// Whether PACK and UNPACK take the type in every runtime.
bool isPackable(ElementType element);

} // namespace gs::passes
