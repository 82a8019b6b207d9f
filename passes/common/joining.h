#pragma once

#include "core/rewrite/builder.h"

namespace gs::passes {

/// TFLite Micro's Concatenation takes no more operands, and keeping to that costs other runtimes little.
constexpr std::size_t widestPortableConcat = 10;

/// This drafts a Concatenation of two or more parts. Where there are more than `widest`, others join groups of them.
Draft joinParts(std::vector<ValueRef> parts, std::int64_t axis, Builder& builder,
                std::size_t widest = widestPortableConcat);

} // namespace gs::passes
