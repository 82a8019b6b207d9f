#pragma once

#include "core/diff/matching.h"

namespace gs::diff {

/// One way in which the second model is not the first.
struct Distinction {
    enum class Kind : std::uint8_t { Interface, Removed, Added, Changed, Note };

    /// A note is about what does not make it another model, such as the converter's version.
    Kind kind = Kind::Changed;
    /// Both are safe to print.
    std::string subject;
    std::string detail;
    /// The node in each model, if it is about one.
    NodeId first;
    NodeId second;
};

std::string_view toString(Distinction::Kind kind);
std::vector<Distinction> distinctions(const Model& first, const Model& second, const Matching& matching);

} // namespace gs::diff
