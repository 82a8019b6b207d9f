#include "views/panels/timeline_view.h"

#include "views/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace gs::views {
namespace {

class TimelineDelegate : public QStyledItemDelegate {
public:
    TimelineDelegate(TimelineView& view, const Document& document)
        : QStyledItemDelegate(&view), _view(view), _document(document) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        const TimelineRow& row = _view.rows().rowAt(index);
        const QString body = row.kind < Kind::Miss ? QString() : _view.rows().textOf(row).body;
        const QRect room(0, 0, _view.viewport()->width() - indentOf(row) - rightMargin, 0);
        return {0, lineHeight +
                       (body.isEmpty()
                            ? 0
                            : QFontMetrics(interfaceFont(12)).boundingRect(room, Qt::TextWordWrap, body).height() + 2)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const TimelineRow& row = _view.rows().rowAt(index);
        const TimelineText text = _view.rows().textOf(row);
        painter->save();
        paintGround(*painter, option, row);
        QRect line(option.rect.left() + indentOf(row), option.rect.top(),
                   option.rect.width() - indentOf(row) - rightMargin, lineHeight);
        const QRect body(line.left(), line.bottom() - 3, line.width(), option.rect.height() - lineHeight + 3);
        const auto write = [&](const QString& words, const QFont& font, const QColor& colour, Qt::AlignmentFlag side,
                               Qt::TextElideMode elision = Qt::ElideRight) {
            if (words.isEmpty() || line.width() < 24)
                return;
            const QString shown = QFontMetrics(font).elidedText(words, elision, line.width());
            painter->setFont(font);
            painter->setPen(colour);
            painter->drawText(line, static_cast<int>(side | Qt::AlignVCenter), shown);
            const int taken = QFontMetrics(font).horizontalAdvance(shown) + 7;
            line.adjust(side == Qt::AlignLeft ? taken : 0, 0, side == Qt::AlignLeft ? 0 : -taken, 0);
        };
        const bool isAhead = toCount(row.step) - (row.kind == Kind::Pass && row.count > 0 ? row.count - 1 : 0) >
                             toCount(_document.position());
        const QColor colour = row.kind == Kind::Misses || row.kind == Kind::Note ? theme().changed.strong
                              : isAhead && row.kind == Kind::Step                ? theme().muted
                                                                                 : theme().text;
        if (row.kind == Kind::Pass || row.kind == Kind::Misses)
            paintArrow(*painter, {line.left() - 9.0, line.center().y() + 1.0}, row.isOpen, colour);
        if (text.verdict)
            write(symbolOf(*text.verdict), interfaceFont(13, QFont::Bold), theme().tone(*text.verdict).strong,
                  Qt::AlignRight);
        write(text.summary, interfaceFont(12), theme().muted, Qt::AlignRight);
        write(text.number, interfaceFont(13), isAhead ? theme().faint : theme().muted, Qt::AlignLeft);
        write(text.title,
              interfaceFont(row.kind == Kind::Miss ? 12 : 13, row.kind == Kind::Pass ? QFont::DemiBold : QFont::Normal),
              colour, Qt::AlignLeft);
        write(text.subject, interfaceFont(12), isAhead && row.kind == Kind::Step ? theme().faint : theme().muted,
              Qt::AlignLeft, Qt::ElideLeft);
        painter->setFont(interfaceFont(12));
        painter->setPen(theme().muted);
        painter->drawText(body, Qt::TextWordWrap, text.body);
        painter->restore();
    }

private:
    using Kind = TimelineRow::Kind;
    static constexpr int lineHeight = 27;
    static constexpr int rightMargin = 12;

    int indentOf(const TimelineRow& row) const {
        switch (row.kind) {
        case Kind::Original:
        case Kind::Result: return 16;
        case Kind::Pass: return 29;
        case Kind::Step: return _document.step(row.step).cause == StepNumber::None ? 29 : 42;
        default: return 42;
        }
    }

    void paintGround(QPainter& painter, const QStyleOptionViewItem& option, const TimelineRow& row) const {
        if ((row.kind == Kind::Step || row.kind == Kind::Original) && row.step == _document.position()) {
            painter.fillRect(option.rect, theme().accent.pale);
            painter.fillRect(option.rect.adjusted(0, 0, 3 - option.rect.width(), 0), theme().accent.strong);
        } else if (option.state & (QStyle::State_MouseOver | QStyle::State_HasFocus)) {
            painter.fillRect(option.rect, theme().neutral.pale);
        }
    }

    static void paintArrow(QPainter& painter, QPointF centre, bool isOpen, const QColor& colour) {
        const QTransform turn = QTransform::fromTranslate(centre.x(), centre.y()).rotate(isOpen ? 90 : 0);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawPolygon(turn.map(QPolygonF({{-2.5, -3.5}, {3, 0}, {-2.5, 3.5}})));
    }

    const TimelineView& _view;
    const Document& _document;
};

} // namespace

TimelineView::TimelineView(Document& document) : _document(document), _rows(new TimelineRows(document, this)) {
    setAccessibleName("Timeline");
    setModel(_rows);
    setItemDelegate(new TimelineDelegate(*this, document));
    setSelectionMode(NoSelection);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setResizeMode(Adjust);
    setWordWrap(true);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListView::clicked, this, &TimelineView::activate);
    connect(&document, &Document::moved, this, [this] {
        setCurrentIndex(_rows->cursorIndex());
        scrollTo(_rows->cursorIndex());
        viewport()->update();
    });
}

void TimelineView::activate(const QModelIndex& index) {
    const TimelineRow row = _rows->rowAt(index);
    if (row.kind == TimelineRow::Kind::Pass || row.kind == TimelineRow::Kind::Misses) {
        _rows->toggle(row);
        setCurrentIndex(_rows->index(index.row()));
        return;
    }
    // The user is looking at this row, and it must not scroll away to follow the cursor.
    const int scrolled = verticalScrollBar()->value();
    _document.seek(row.step);
    if (row.kind == TimelineRow::Kind::Miss)
        _document.reveal({_document.results()[row.pass].misses[row.miss].culprit});
    if (row.kind != TimelineRow::Kind::Result)
        verticalScrollBar()->setValue(scrolled);
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Space) && currentIndex().isValid())
        return activate(currentIndex());
    QListView::keyPressEvent(event);
    if (currentIndex().isValid())
        if (const TimelineRow row = _rows->rowAt(currentIndex());
            row.kind == TimelineRow::Kind::Step || row.kind == TimelineRow::Kind::Original)
            _document.seek(row.step);
}

} // namespace gs::views
