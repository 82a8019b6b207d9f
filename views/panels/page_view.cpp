#include "views/panels/page_view.h"

#include <QResizeEvent>
#include <QScrollBar>

namespace gs::views {

PageView::PageView(const QString& name, Writer write) : _write(std::move(write)) {
    setAccessibleName(name);
    setOpenLinks(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // Its coming and going would change the width of the pictures.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setViewportMargins(12, 2, 2, 0);
    document()->setDocumentMargin(2);
    const auto dimIfIdle = [bar = verticalScrollBar()] { bar->setEnabled(bar->maximum() > 0); };
    dimIfIdle();
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, dimIfIdle);
    _refreshTimer.setSingleShot(true);
    connect(&_refreshTimer, &QTimer::timeout, this, &PageView::refresh);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        if (!isOutdated())
            _page.actionOf(link)();
    });
}

void PageView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        outdate();
}

void PageView::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        outdate();
}

void PageView::showEvent(QShowEvent* event) {
    QTextBrowser::showEvent(event);
    outdate();
}

QVariant PageView::loadResource(int /*type*/, const QUrl& name) {
    return _page.imageOf(name, devicePixelRatio());
}

void PageView::refresh() {
    if (!isVisible())
        return;
    const int scrolled = verticalScrollBar()->value();
    // Only this makes the document forget its images.
    document()->clear();
    _page = Page(viewport()->width() - 4);
    const bool isOnSameSubject = _write(_page);
    setHtml(_page.html());
    verticalScrollBar()->setValue(isOnSameSubject ? scrolled : 0);
}

} // namespace gs::views
