#pragma once

#include "views/drawing/layout/diagram.h"

// These functions write the rows of an operator's card.

namespace gs::views {

/// The result is true of a constant that is shown by its numbers, and not by its shape.
bool isShownByValue(const Value& value);

/// The result reads "0.5" or "[0, 3, 1, 2]" for a short constant, and "i8 ⟨8×3×3×1⟩" for any other.
QString constantLabel(const Value& value);

/// The rows have the attributes that matter at a glance. If the node has a counterpart on the other side of a step,
/// they also have each attribute in which the two differ, with `isChanged` set.
std::vector<Card::Row> attributeRowsOf(const Overlay& view, const Node& node, const Node* counterpart);

} // namespace gs::views
