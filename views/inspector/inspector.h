#pragma once

#include "views/inspector/pages.h"

#include <QTextBrowser>

namespace gs::views {

/// The Inspector describes what is selected, or the whole model if nothing is.
class Inspector : public QTextBrowser {
    Q_OBJECT

public:
    Inspector(FindingsCache& findingsCache, Editing& editing);

    bool isWorking() const { return _statistics.isWorking() || _refreshTimer.isActive(); }

Q_SIGNALS:
    void saveWanted(const gs::views::Offer& offer);

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    QVariant loadResource(int type, const QUrl& name) override;

private:
    void outdate();
    void refresh();
    void showValues(const Shared<Value>& constant, ValueId editable);

    Document& _document;
    StatisticsCache _statistics;
    InspectorContext _context;
    Selection _shown;
    Page _page;
    QTimer _refreshTimer;
};

} // namespace gs::views
