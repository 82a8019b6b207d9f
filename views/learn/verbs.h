#pragma once

#include "views/document/document.h"
#include "views/learn/lesson.h"

// These functions carry out a lesson's checks and actions on the document.

namespace gs::learn {

// Errors suggest the nearest word.
Result<Sentence> checkFrom(const QString& line);
Result<Sentence> actionFrom(const QString& line);

bool holds(const Sentence& check, views::Document& document);
/// The result is false if the action names something that the document does not have.
bool perform(const Sentence& action, views::Document& document);

} // namespace gs::learn
