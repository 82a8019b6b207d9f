#pragma once

#include "core/formats/tflite/flavour.h"
#include "core/formats/tflite/numbering.h"

namespace gs::tflite {

/// A Placement has the offsets that the tables must hold. They are known only once the tables have been measured.
struct Placement {
    std::optional<std::size_t> outsideStart;
    std::size_t trailerStart = 0;
};

struct Lowered {
    Pieces flatbuffer;
    /// This data goes behind the flatbuffer, from `outsideStart` on.
    Pieces outside;
};

/// This fails on what the flavour cannot hold, and names the tensor or the operator.
Lowered lower(const Model& model, const Numbering& numbering, const std::vector<Metadata>& metadata,
              const Flavour& flavour, Placement placement);

} // namespace gs::tflite
