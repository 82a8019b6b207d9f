#pragma once

#include "core/edit/custom_options.h"
#include "views/canvas/editing/editing.h"

// Each of these functions asks the user for what an edit needs, and then makes the edit.

namespace gs::views {

void askForOperator(Editing& editing, ValueId tensor, std::optional<edit::Socket> reader);
/// This asks which operand to change, and then what it should read.
void askForOperand(Editing& editing, NodeId id);
void askForSource(Editing& editing, edit::Socket socket);

/// A boolean attribute is toggled at once, without a question.
void askForAttribute(Editing& editing, NodeId node, const FieldSpec& field);
void askForCustomOptions(Editing& editing, NodeId node);

void askForCustomOption(Editing& editing, NodeId node, const edit::CustomOption& option);
void askForName(Editing& editing, ValueId tensor);
void askForType(Editing& editing, ValueId tensor);
/// This asks in turn about each input of which more than the batch size is unknown. The result is false if there is
/// none.
bool askForUnknownShapes(Editing& editing, std::size_t firstInput = 0);
void askForScale(Editing& editing, ValueId tensor);
void askForZeroPoint(Editing& editing, ValueId tensor);
void askForQuantizedAxis(Editing& editing, ValueId tensor);
void askForValues(Editing& editing, ValueId constant);
void askForPinnedValue(Editing& editing, ValueId input);
void askForBatchSize(Editing& editing);

/// The names read like "filter". If the node can take one more operand, that is named too, as in "values 2".
std::vector<std::string> operandNamesOf(const Node& node);

} // namespace gs::views
