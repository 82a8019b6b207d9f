#pragma once

#include "core/ops/infer/operation.h"

namespace gs {

/// A Contraction is an Einsum's equation, with one label for each axis. The axes that `...` stands for are labelled
/// from their end.
struct Contraction {
    using Labels = std::string;

    std::vector<Labels> operands;
    Labels result;
    std::map<char, Dim> sizes;

    Shape shapeOf(const Labels& labels) const;
};

Contraction contractionOf(const Operation& op);

} // namespace gs
