#pragma once

#include "core/ir/model.h"

namespace gs::text {

struct PatchLine {
    /// The side of the patch that has the line.
    Side side;
    std::string text;
};

/// The lines of the text form that a patch removes and adds: interfaces, then operators, then constants.
/// `after` is the model as the patch left it.
std::vector<PatchLine> linesOf(const Model& after, const Patch& patch);

} // namespace gs::text
