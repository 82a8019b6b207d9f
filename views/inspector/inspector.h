#pragma once

#include "views/inspector/pages.h"
#include "views/panels/page_view.h"

namespace gs::views {

/// The Inspector describes what is selected, or the whole model if nothing is.
class Inspector : public PageView {
    Q_OBJECT

public:
    Inspector(FindingsCache& findingsCache, Editing& editing);

    bool isWorking() const { return _statistics.isWorking() || isOutdated(); }

Q_SIGNALS:
    void saveWanted(const gs::views::Offer& offer);
    void dataWanted();

private:
    bool write(Page& page);
    void showValues(const Shared<Value>& constant, ValueId editable);
    void showScales(const Shared<Value>& tensor, ValueId editable);

    Document& _document;
    StatisticsCache _statistics;
    InspectorContext _context;
    Selection _shown;
};

} // namespace gs::views
