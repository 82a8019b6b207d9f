#pragma once

#include "views/document/document.h"

class QMenu;

namespace gs::views {

// These functions offer changes to the pipeline, in the timeline's context menus and in the menu bar.

void fillWithCatalog(QMenu& menu, Document& document);
void fillWithPortTypes(QMenu& menu, Document& document);
void fillForPass(QMenu& menu, Document& document, std::size_t index);
void fillForStep(QMenu& menu, Document& document, StepNumber number);

} // namespace gs::views
