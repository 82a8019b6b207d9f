#pragma once

#include "core/edit/problems.h"
#include "core/formats/format.h"

namespace gs {

/// The result has the operators that no runtime's file can hold beside the others, with the reason.
std::vector<edit::Problem> findUnloweredOperators(const Model& model);

/// An Outlook is what exporting a model would give.
struct Outlook {
    /// A size is missing if that model cannot be written as it is.
    std::optional<std::size_t> originalBytes;
    std::optional<std::size_t> bytes;
    /// This says why the export would be refused. It is empty if it would not.
    std::string refusal;
    /// Nothing reads what these operators give, though the original needed all of its own.
    std::vector<NodeId> unused;
};

Outlook outlookOf(const Model& original, const Model& model, Format format);

/// The result is a sentence. It is empty unless the file has grown by more than a converter's padding.
std::optional<std::string> describeGrowth(std::size_t originalBytes, std::size_t bytes);

} // namespace gs
