#pragma once

#include "views/document.h"

#include <QTabWidget>

namespace gs::views {

/// The tabs below the graph.
class StepDetails : public QTabWidget {
    Q_OBJECT

public:
    explicit StepDetails(Document& document);
};

} // namespace gs::views
