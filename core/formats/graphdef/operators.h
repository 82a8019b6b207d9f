#pragma once

#include "core/ir/entities.h"

#include <graphdef.pb.h>

namespace gs::graphdef {

/// The result has the operator and its attributes. It is opaque if either is unknown, since an attribute may change
/// what a node computes. This throws Failure if an attribute without a default is missing.
Node nodeOf(const proto::Node& source);

/// This is the element type that the node's attributes give its results. For an opaque node, it is only a guess.
std::optional<ElementType> declaredElement(const proto::Node& source);

} // namespace gs::graphdef
