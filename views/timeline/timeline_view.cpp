#include "views/timeline/timeline_view.h"

#include "core/debugger/replanning.h"
#include "core/rewrite/findings.h"
#include "views/document/places.h"
#include "views/timeline/timeline_delegate.h"
#include "views/timeline/timeline_menus.h"

#include <QKeyEvent>
#include <QMenu>
#include <QScrollBar>

namespace gs::views {

TimelineView::TimelineView(Document& document) : _document(document), _rows(new TimelineRows(_document, this)) {
    setAccessibleName("Timeline");
    setModel(_rows);
    setItemDelegate(new TimelineDelegate(*this, *_rows, _document));
    setSelectionMode(NoSelection);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setResizeMode(Adjust);
    setWordWrap(true);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(&_document, &Document::moved, this, [this] {
        setCurrentIndex(_rows->cursorIndex());
        scrollTo(_rows->cursorIndex());
    });
    connect(&_document.selectionModel(), &SelectionModel::selectionChanged, viewport(), qOverload<>(&QWidget::update));
}

QMenu& TimelineView::newMenu() {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    // Its items hold places in this branch.
    connect(&_document, &Document::replanned, menu, &QMenu::close);
    return *menu;
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
    QListView::mouseReleaseEvent(event);
    const QModelIndex index = indexAt(event->pos());
    if (!index.isValid() || event->button() != Qt::LeftButton)
        return;
    using enum TimelineRow::Kind;
    const TimelineRow row = _rows->rowAt(index);
    // The user is looking at this row, and it must not scroll away to follow the cursor.
    const int scrolled = verticalScrollBar()->value();
    if (event->pos().x() < TimelineDelegate::gutterWidth && (row.kind == Step || row.kind == Pass))
        _document.toggleBreakpoint(row.kind == Step ? gs::Breakpoint{row.step}
                                                    : gs::Breakpoint{_document.plan().pipeline[row.pass].pass()});
    else if (event->pos().x() < TimelineDelegate::arrowWidth && row.kind == Pass)
        _rows->toggle(row);
    else if ((event->modifiers() & Qt::ShiftModifier) && (row.isPoint() || row.kind == Result))
        _document.showSpan(_document.showsSpan() ? _document.base() : _document.position(), row.step);
    else
        activate(index);
    verticalScrollBar()->setValue(scrolled);
}

void TimelineView::activate(const QModelIndex& index) {
    using Kind = TimelineRow::Kind;
    const TimelineRow row = _rows->rowAt(index);
    switch (row.kind) {
    case Kind::Pass:
    case Kind::Misses:
        if (row.kind == Kind::Misses || !row.isOpen || _document.selection().pass == row.pass)
            _rows->toggle(row);
        if (row.kind == Kind::Pass)
            _document.selectionModel().select({.pass = row.pass});
        return setCurrentIndex(_rows->index(index.row()));
    case Kind::AddPass: {
        QMenu& menu = newMenu();
        fillWithCatalog(menu, _document);
        return menu.popup(viewport()->mapToGlobal(visualRect(index).bottomLeft() + QPoint(12, 0)));
    }
    case Kind::Breakpoint: return _document.toggleBreakpoint(_document.breakpoints()[row.item]);
    case Kind::Branch: return _document.switchTo(BranchId(row.item));
    case Kind::Comparison: return _document.switchTo(ComparisonId(row.item));
    case Kind::Miss: return showNextPlace(row);
    case Kind::Distinction: return showDistinction(_document.comparison()->distinctions[row.item]);
    case Kind::OtherModel:
    case Kind::Breakpoints:
    case Kind::Branches: return;
    default:
        if (_document.selection().pass || row.kind == Kind::Result)
            _document.selectionModel().select({});
        if (row.kind == Kind::Result)
            goToResult(_document);
        else
            _document.seek(row.step);
    }
}

void TimelineView::showNextPlace(const TimelineRow& missRow) {
    const std::vector<Missed>& misses = _document.results()[missRow.pass].misses;
    const auto groups = groupsOf(misses);
    const auto& group = *std::ranges::find(groups, &misses[missRow.item], [](const auto& one) { return one[0]; });
    const auto shown = std::ranges::find(group, _document.selection().node, &Missed::culprit);
    const NodeId culprit = (group.end() - shown > 1 ? shown[1] : group[0])->culprit;
    // Once the run has ended, its misses are those of its result.
    if (_document.hasAllSteps())
        _document.showResult();
    else
        _document.seek(missRow.step);
    _document.selectionModel().reveal({culprit});
}

void TimelineView::showDistinction(const diff::Distinction& distinction) {

    _document.selectionModel().reveal(distinction.second ? Selection{distinction.second}
                                                         : Selection{distinction.first, {}, Side::Before});
}

bool TimelineView::editSelectedPass(const QKeyEvent& event) {
    const std::optional<std::size_t> pass = _document.selection().pass;
    const QKeyCombination keys = event.keyCombination();
    if (pass && keys == QKeyCombination(Qt::Key_Delete))
        replan::removePass(_document, *pass);
    else if (pass > 0U && keys == (Qt::AltModifier | Qt::Key_Up))
        movePass(_document, *pass, *pass - 1);
    else if (pass && *pass + 1 < _document.plan().pipeline.size() && keys == (Qt::AltModifier | Qt::Key_Down))
        movePass(_document, *pass, *pass + 1);
    else
        return false;
    return true;
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    if (editSelectedPass(*event))
        return;
    const QModelIndex before = currentIndex();
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Space) && before.isValid())
        return activate(before);
    QListView::keyPressEvent(event);
    if (currentIndex().isValid() && currentIndex() != before && _rows->rowAt(currentIndex()).isPoint())
        activate(currentIndex());
}

void TimelineView::contextMenuEvent(QContextMenuEvent* event) {
    const QModelIndex index = event->reason() == QContextMenuEvent::Keyboard ? currentIndex() : indexAt(event->pos());
    if (!index.isValid() || _document.comparison())
        return;
    const TimelineRow row = _rows->rowAt(index);
    if (row.kind != TimelineRow::Kind::Pass && !row.isPoint())
        return;
    QMenu& menu = newMenu();
    row.isPoint() ? fillForStep(menu, _document, row.step) : fillForPass(menu, _document, row.pass);
    menu.popup(event->globalPos());
}

} // namespace gs::views
