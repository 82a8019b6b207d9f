#include "views/panels/inspector.h"

#include "views/panels/descriptions.h"

#include <QEvent>

namespace gs::views {

Inspector::Inspector(Document& document) : _document(document) {
    setAccessibleName("Inspector");
    setOpenLinks(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setViewportMargins(12, 2, 12, 0);
    this->document()->setDocumentMargin(2);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) { _page.actionOf(link)(); });
    connect(&document, &Document::selectionChanged, this, &Inspector::refresh);
    connect(&document, &Document::graphChanged, this, &Inspector::refresh);
}

void Inspector::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && _document.isLoaded())
        refresh();
}

void Inspector::refresh() {
    const Selection& selection = _document.selection();
    _page = selection.node   ? describeNode(_document)
            : selection.port ? describePort(_document)
                             : describeModel(_document);
    setHtml(_page.html());
}

} // namespace gs::views
