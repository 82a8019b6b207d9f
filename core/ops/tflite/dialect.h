#pragma once

#include "core/ops/dialect.h"

/// This dialect has TFLite's operators, and those that Circle adds to them.
namespace gs::tflite {

const Dialect& dialect();

/// A file may have a code that the table lacks, unless Graphstep uses that number for another dialect.
std::optional<Op> operatorWithCode(std::int64_t code);
/// There is no code for an operator of another dialect. The negative codes are Circle's alone.
std::optional<std::int32_t> codeOf(Op op);

} // namespace gs::tflite
