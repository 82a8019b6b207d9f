#pragma once

#include "core/formats/tflite/flavour.h"

// An operator's options, which a file keeps in one of two unions.

namespace gs::tflite {

/// Moves the options from the node's details to its attributes. Absent or foreign options stay where they are.
void liftOptions(Node& node);
/// The node's details, with its attributes put back.
Record lowerOptions(const Node& node, const Flavour& flavour);

} // namespace gs::tflite
