#pragma once

#include "core/rewrite/builder.h"

namespace gs::passes {

/// This checks that no Slice is about to look through the Concatenation, and no other one about to take in its parts.
/// Rewriting an accumulator from the inside out would copy its growing list again and again.
OrMiss<void> isOutermostConcat(NodeRef concat, Builder& builder);

/// This drafts a Pack that joins what the parts were before each got the axis that the Concatenation joins along.
OrMiss<Draft> packOfRows(NodeRef concat, const std::vector<ValueRef>& parts, Builder& builder);

} // namespace gs::passes
