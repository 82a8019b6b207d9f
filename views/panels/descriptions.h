#pragma once

#include "views/document.h"
#include "views/panels/page.h"

namespace gs::views {

// The inspector's pages. Their links act on the document.

Page describeNode(Document& document);
Page describePort(Document& document);
Page describeModel(Document& document);

} // namespace gs::views
