#pragma once

#include "core/formats/format.h"
#include "core/ir/model.h"

namespace gs::tflite {

/// The schema lets a layer go without its bias, but TFLite refuses such a CONV_2D, and ONE a FULLY_CONNECTED with two
/// operands. The patch gives the first a bias of zeros, and the second an absent third operand.
Patch addRequiredOperands(const Model& model, Format format);

} // namespace gs::tflite
