#pragma once

#include "views/canvas/editing/editing.h"

// Each asks for what an edit needs, in a control that fits, and then makes it.

namespace gs::views {

void askForOperator(Editing& editing, ValueId tensor, std::optional<edit::Socket> reader);
/// Then for its source.
void askForOperand(Editing& editing, NodeId id);
void askForSource(Editing& editing, edit::Socket socket);

/// A flag is turned over at once.
void askForAttribute(Editing& editing, NodeId node, const FieldSpec& field);
void askForCustomOptions(Editing& editing, NodeId node);

void askForName(Editing& editing, ValueId tensor);
void askForType(Editing& editing, ValueId tensor);
/// For each input of which more than the batch size is unknown, in turn.
void askForUnknownShapes(Editing& editing, std::size_t firstInput = 0);
void askForScale(Editing& editing, ValueId tensor);
void askForZeroPoint(Editing& editing, ValueId tensor);
void askForQuantizedAxis(Editing& editing, ValueId tensor);
void askForValues(Editing& editing, ValueId constant);
void askForBatchSize(Editing& editing);

/// "filter", and "values 2" for one more than a node has.
std::vector<std::string> operandNamesOf(const Node& node);

} // namespace gs::views
