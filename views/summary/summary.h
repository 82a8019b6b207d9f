#pragma once

#include "views/canvas/editing/editing.h"
#include "views/inspector/statistics_cache.h"
#include "views/panels/page_view.h"

namespace gs::views {

/// The Summary is where a run ends: its costs, a plot of what it did to the numbers, what is worth a look, and Export.
class Summary : public QWidget {
    Q_OBJECT

public:
    /// The two actions become buttons.
    Summary(Editing& editing, QAction& exporting, QAction& copying);

    bool isWorking() const { return _statistics.isWorking() || _costs->isOutdated() || _remarks->isOutdated(); }

private:
    QWidget* buildPlots();
    void writeCosts(Page& page);

    Editing& _editing;
    Analyses& _analyses;
    StatisticsCache _statistics;
    PageView* _costs;
    PageView* _remarks;
    /// The remarks on another branch are read from their top.
    bool _hasNewBranch = false;
};

} // namespace gs::views
