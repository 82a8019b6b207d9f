#pragma once

#include "core/expressions/evaluation.h"
#include "core/language/applying.h"

namespace gs::language {

/// The index counts in the lists that the expression asks about.
Result<Evaluation> evaluate(const Expression& expression, const Bindings& bindings, std::size_t index,
                            const Model& model);

} // namespace gs::language
