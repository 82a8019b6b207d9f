#include "views/panels/inspector.h"

#include "views/panels/advice.h"
#include "views/panels/descriptions.h"

#include <QEvent>
#include <QScrollBar>

namespace gs::views {

Inspector::Inspector(Advisor& advisor) : _advisor(advisor), _document(advisor.document()) {
    setAccessibleName("Inspector");
    setOpenLinks(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setViewportMargins(12, 2, 12, 0);
    document()->setDocumentMargin(2);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) { _page.actionOf(link)(); });
    connect(&advisor, &Advisor::changed, this, &Inspector::refresh);
    connect(&_document, &Document::graphChanged, this, &Inspector::refresh);
    connect(&_document, &Document::breakpointsChanged, this, &Inspector::refresh);
    connect(&_document, &Document::progressed, this, [this] {
        if (_document.hasAllSteps() && _document.selection())
            refresh();
    });
}

void Inspector::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && _document.isLoaded())
        refresh();
}

void Inspector::refresh() {
    const Selection& selection = _document.selection();
    const int scrolled = std::exchange(_shown, selection) == selection ? verticalScrollBar()->value() : 0;
    _page = selection.pass   ? describePass(_advisor)
            : selection.node ? describeNode(_advisor)
            : selection.port ? describePort(_document)
                             : describeModel(_document);
    setHtml(_page.html());
    verticalScrollBar()->setValue(scrolled);
}

} // namespace gs::views
