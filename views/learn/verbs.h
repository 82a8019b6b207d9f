#pragma once

#include "views/document/document.h"
#include "views/learn/lesson.h"

// What a lesson can ask of the document, and do to it.

namespace gs::learn {

// Errors suggest the nearest word.
Result<Sentence> checkFrom(const QString& line);
Result<Sentence> actionFrom(const QString& line);

bool holds(const Sentence& check, views::Document& document);
/// False if it names something that the document does not have.
bool perform(const Sentence& action, views::Document& document);

} // namespace gs::learn
