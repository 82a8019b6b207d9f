#pragma once

#include "core/ops/op.h"

namespace gs {

struct Description {
    Op op;
    std::string_view sentence;
};

/// The result is empty if the table lacks the operator.
std::string_view sentenceFor(Op op, std::span<const Description> table);

/// The result is one sentence on what the operator does.
std::string_view descriptionOf(Op op);

} // namespace gs
