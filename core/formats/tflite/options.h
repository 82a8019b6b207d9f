#pragma once

#include "core/formats/tflite/flavour.h"

// A file keeps an operator's options in one of two unions.

namespace gs::tflite {

/// This moves the options from the node's details to its attributes. Absent or foreign options stay where they are.
void liftOptions(Node& node);
/// The result is the node's details, with its attributes put back.
Record lowerOptions(const Node& node, const Flavour& flavour);

} // namespace gs::tflite
