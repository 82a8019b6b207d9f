#pragma once

#include "core/ir/entities.h"

#include <graphdef.pb.h>

namespace gs::graphdef {

/// Its operator and its attributes. It is opaque if either is unknown, since an attribute may change what it computes.
/// Throws Failure if it lacks one that has no default.
Node nodeOf(const proto::Node& source);

/// What the node's attributes say of its results' element. For an opaque node, this is only a guess.
std::optional<ElementType> declaredElement(const proto::Node& source);

} // namespace gs::graphdef
