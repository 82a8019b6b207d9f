#pragma once

#include "views/document/problems.h"

#include <QTabWidget>

namespace gs::views {

/// StepDetails holds the tabs below the graph.
class StepDetails : public QTabWidget {
    Q_OBJECT

public:
    StepDetails(Document& document, Problems& problems, QWidget* rulePage);
};

} // namespace gs::views
