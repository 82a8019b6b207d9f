#pragma once

#include "core/diff/matching.h"

namespace gs::diff {

/// A Distinction is one way in which the second model differs from the first.
struct Distinction {
    enum class Kind : std::uint8_t { Interface, Removed, Added, Changed, Note };

    /// A note is a difference that does not make it another model, such as the converter's version.
    Kind kind = Kind::Changed;
    /// The subject and the detail are safe to print.
    std::string subject;
    std::string detail;
    /// If the distinction is about a node, these are its ids in the two models.
    NodeId first;
    NodeId second;
};

std::string_view toString(Distinction::Kind kind);
/// Many changes of precision are summed up as one.
std::vector<Distinction> distinctions(const Model& first, const Model& second, const Matching& matching);
/// This tells whether the models have the same operators and weights, but for rounding and for their names.
bool differOnlyInPrecision(const Model& first, const Model& second, const Matching& matching);

} // namespace gs::diff
