#pragma once

#include "views/advisor.h"
#include "views/panels/page.h"

namespace gs::views {

// The inspector's pages. Their links act on the document.

Page describeNode(Advisor& advisor);
Page describePort(Document& document);
Page describeModel(Document& document);

} // namespace gs::views
