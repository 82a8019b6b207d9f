#pragma once

#include "views/panels/page.h"

#include <QTextBrowser>
#include <QTimer>

namespace gs::views {

/// A PageView shows a Page, and follows its links. It has the page written anew when that is out of date and in view.
class PageView : public QTextBrowser {
    Q_OBJECT

public:
    /// The writer returns false if the page is about something else than before, and so starts at its top.
    using Writer = std::function<bool(Page&)>;

    PageView(const QString& name, Writer write);

    /// Many calls in one turn of the event loop make one page.
    void outdate() { _refreshTimer.start(0); }
    bool isOutdated() const { return _refreshTimer.isActive(); }

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    QVariant loadResource(int type, const QUrl& name) override;

private:
    void refresh();

    Writer _write;
    Page _page;
    QTimer _refreshTimer;
};

} // namespace gs::views
