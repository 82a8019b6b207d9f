#pragma once

#include "core/ir/model.h"

namespace gs::text {

struct PatchLine {
    /// This side of the patch has the line.
    Side side;
    std::string text;
};

/// `linesOf` lists the lines of the text form that a patch removes and adds: interfaces, then operators, then
/// constants. `after` is the model as the patch left it.
std::vector<PatchLine> linesOf(const Model& after, const Patch& patch);

} // namespace gs::text
