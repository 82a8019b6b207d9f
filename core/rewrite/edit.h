#pragma once

#include "core/ir/patch.h"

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
    ChannelsLast,
    KeepSignature,
    Pin,
};

/// The name, such as "set-attribute", stands where a rule's name would: in the timeline, reports and workspaces.
std::string_view toString(EditKind kind);
std::optional<EditKind> editKindNamed(std::string_view name);
/// The result is a sentence on what such an edit does.
std::string_view summaryOf(EditKind kind);

// These stand where the name and the summary of a pass would.
constexpr std::string_view editsName = "edit";
constexpr std::string_view editsSummary =
    "Your own changes. They may change the results, and do not fail an export for that.";

/// An Edit is the user's own change. In a run it is one more step, but it is not bound to keep the results.
struct Edit {
    EditKind kind = EditKind::Delete;
    GraphId graph;
    /// The subject is what the edit is about. It is not safe to print as it is.
    std::string subject;
    Patch patch;
};

} // namespace gs
