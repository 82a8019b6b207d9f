#pragma once

#include "views/document/selection.h"

#include "core/ir/model.h"

#include <QString>

#include <stop_token>

namespace gs::views {

/// This finds the operators, inputs and outputs of all graphs that every word of the query fits, in the order of the
/// file. A word is part of a name or of an operator's title, a run of dimensions such as `24x24`, an element type such
/// as `i8`, or `op:` and a whole title.
std::vector<Selection> findAll(const Model& model, const QString& query, const std::stop_token& stop = {});

} // namespace gs::views
