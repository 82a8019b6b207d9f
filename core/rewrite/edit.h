#pragma once

#include "core/rewrite/step.h"

namespace gs {

enum class EditKind : std::uint8_t {
    Delete,
    Bypass,
    Rewire,
    Insert,
    Duplicate,
    Paste,
    SetAttribute,
    Rename,
    Retype,
    Requantize,
    SetValues,
    SetPorts,
    Cut,
    SetBatch,
};

/// The user's own change. In a run it is one more step, but it is not bound to keep the results.
struct Edit {
    /// It has only a name and a law.
    const Rule* rule = nullptr;
    GraphId graph;
    /// What it is about. Not safe to print as it is.
    std::string subject;
    Patch patch;

    /// With its check pending.
    Step asStep(StepNumber number) const;
};

/// Holds edits in a pipeline.
const Pass& editPass();
/// One for each EditKind.
std::span<const Rule> editRules();

} // namespace gs
