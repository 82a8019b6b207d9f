#pragma once

#include "core/ops/dialect.h"

namespace gs::onnx {

const Dialect& dialect();

inline bool owns(Op op) {
    return info(op).dialect == &dialect();
}

// These two are parts of the dialect that have files of their own.
std::optional<AxisRow> axisRowOf(const Node& node);
std::string_view sentenceOn(Op op);

} // namespace gs::onnx
