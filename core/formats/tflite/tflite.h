#pragma once

#include "core/formats/format.h"

/// This reads and writes TFLite and Circle, which are flavours of one format.
namespace gs::tflite {

Result<Opened> read(const Bytes& file, Format format);
Result<Saved> write(const Model& model, Format format);

} // namespace gs::tflite
