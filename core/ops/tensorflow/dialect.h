#pragma once

#include "core/ops/dialect.h"

/// This dialect has the operators of a frozen TensorFlow graph.
namespace gs::tf {

const Dialect& dialect();

} // namespace gs::tf
