#pragma once

#include "core/base/result.h"
#include "core/ir/model.h"

namespace gs {

/// Workspaces store these numbers, so new formats go at the end.
enum class Format : std::uint8_t { TFLite, Circle, Text, GraphDef, CArray, Onnx };

/// Notices are things that the user should know although nothing failed, one sentence each.
using Notices = std::vector<std::string>;

struct Opened {
    Model model;
    Format format = Format::Text;
    Notices notices;
};

struct Saved {
    Pieces pieces;
    Notices notices;
    /// Only a C array has this second file.
    std::optional<Bytes> header;
    /// This is the size of the model in a C array, whose text is several times as long.
    std::optional<std::size_t> arraySize;
};

} // namespace gs
