#pragma once

#include "core/ir/model.h"

namespace gs::text {

struct PatchLine {
    enum class Kind : std::uint8_t { Interface, Operator, Tensor };
    /// This side of the patch has the line.
    Side side;
    std::string text;
    Kind kind;
    /// This is the tensor, or the operator's first result.
    ValueId defines;
    NodeId node;
};

/// `linesOf` lists the lines of the text form that a patch removes and adds: interfaces, then operators, then
/// constants. `after` is the model as the patch left it.
std::vector<PatchLine> linesOf(const Model& after, const Patch& patch);

} // namespace gs::text
