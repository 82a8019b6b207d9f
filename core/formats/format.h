#pragma once

#include "core/base/result.h"
#include "core/ir/model.h"

namespace gs {

enum class Format : std::uint8_t { TFLite, Circle, Text, GraphDef };

/// Things that the user should know although nothing failed, one sentence each.
using Notices = std::vector<std::string>;

struct Opened {
    Model model;
    Format format = Format::Text;
    Notices notices;
};

struct Saved {
    Pieces pieces;
    Notices notices;
};

} // namespace gs
