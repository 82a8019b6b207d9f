#include "views/inspector/inspector.h"

#include "views/drawing/words.h"
#include "views/inspector/advice.h"
#include "views/inspector/values_dialog.h"

#include <QResizeEvent>
#include <QScrollBar>

namespace gs::views {

Inspector::Inspector(FindingsCache& findingsCache, Editing& editing)
    : _document(findingsCache.document()), _context{findingsCache,
                                                    editing.diagramModel(),
                                                    editing,
                                                    _statistics,
                                                    [this](const Offer& offer) { Q_EMIT saveWanted(offer); },
                                                    std::bind_front(&Inspector::showValues, this)} {
    setAccessibleName("Inspector");
    setOpenLinks(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // Its coming and going would change the width of the histograms.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setViewportMargins(12, 2, 4, 0);
    document()->setDocumentMargin(2);
    const auto dimIfIdle = [bar = verticalScrollBar()] { bar->setEnabled(bar->maximum() > 0); };
    dimIfIdle();
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, dimIfIdle);
    // Many changes in one turn of the event loop make one page.
    _refreshTimer.setSingleShot(true);
    connect(&_refreshTimer, &QTimer::timeout, this, &Inspector::refresh);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        if (!_refreshTimer.isActive())
            _page.actionOf(link)();
    });
    connect(&findingsCache, &FindingsCache::changed, this, &Inspector::outdate);
    connect(&_statistics, &StatisticsCache::finished, this, &Inspector::outdate);
    connect(&_document.selectionModel(), &SelectionModel::graphChanged, this, &Inspector::outdate);
    connect(&_document, &Document::breakpointsChanged, this, &Inspector::outdate);
    connect(&_document, &Document::progressed, this, [this] {
        if (_document.hasAllSteps() && _document.selection())
            outdate();
    });
    connect(&editing.diagramModel().problems(), &Problems::changed, this, &Inspector::outdate);
    connect(&editing.diagramModel(), &DiagramModel::diagramChanged, this, [this] {
        if (_document.selection().block)
            outdate();
    });
}

void Inspector::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        outdate();
}

void Inspector::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        outdate();
}

QVariant Inspector::loadResource(int /*type*/, const QUrl& name) {
    return _page.imageOf(name, devicePixelRatio());
}

void Inspector::outdate() {
    if (_document.isLoaded())
        _refreshTimer.start(0);
}

void Inspector::refresh() {
    const Selection& selection = _document.selection();
    const int scrolled = std::exchange(_shown, selection) == selection ? verticalScrollBar()->value() : 0;
    // Only this makes the document forget its images.
    document()->clear();
    _page = Page(viewport()->width() - 4);
    if (selection.pass)
        describePass(_page, _context.findingsCache);
    else
        (!selection.others.empty() ? describeNodes
         : selection.node          ? describeNode
         : selection.tensor        ? describeTensor
         : selection.block         ? describeBlock
                                   : describeModel)(_page, _context);
    setHtml(_page.html());
    verticalScrollBar()->setValue(scrolled);
}

void Inspector::showValues(const Shared<Value>& constant, ValueId editable) {
    Result<Weights> weights = weightsOf(*constant);
    if (!weights)
        return;
    ValuesDialog::Apply apply;
    if (editable && weights->stored.type == constant->type)
        apply = [&editing = _context.editing, constant, editable](const Bytes& data) {
            if (!editing.isPossible() || editing.model().find(editable) != constant)
                return Result<void>(error("the constant has changed since this window was opened"));
            return editing.make(edit::setValues(editing.model(), editable, constant->type, data));
        };
    (new ValuesDialog(qtName(constant->name), std::move(*weights), apply, window()))->show();
}

} // namespace gs::views
