#pragma once

#include "core/ir/model.h"

namespace gs::onnx {

/// A file need declare no type but those of its inputs, and what it declares may be stale. So all others are inferred,
/// and the declared ones count only where inference finds none.
void inferAllTypes(Model& model);

/// An integer port has no scale of its own in ONNX. It gets the one that it is quantized or dequantized with.
void giveScalesToPorts(Model& model);

} // namespace gs::onnx
