#include "views/timeline/timeline_delegate.h"

#include "views/drawing/theme.h"
#include "views/drawing/words.h"
#include "views/timeline/timeline_text.h"

#include <QAbstractItemView>
#include <QPainter>

namespace gs::views {
namespace {

using Line = TimelineRow::Kind;

constexpr int lineHeight = 27;
constexpr int rightMargin = 8;

bool isHeading(const TimelineRow& row) {
    return row.kind == Line::Breakpoints || row.kind == Line::Branches;
}

QFont titleFontOf(const TimelineRow& row) {
    if (isHeading(row) || row.kind == Line::Pass)
        return interfaceFont(isHeading(row) ? 11 : 13, QFont::DemiBold);
    return interfaceFont(row.kind == Line::Miss || row.kind == Line::Distinction ? 12 : 13);
}

void paintArrow(QPainter& painter, QPointF centre, bool isOpen, const QColor& colour) {
    const QTransform turn = QTransform::fromTranslate(centre.x(), centre.y()).rotate(isOpen ? 90 : 0);
    painter.setBrush(colour);
    painter.drawPolygon(turn.map(QPolygonF({{-2.5, -3.5}, {3, 0}, {-2.5, 3.5}})));
}

/// The count of misses is a badge at the right end of the line. The result is where it begins.
int paintCount(QPainter& painter, const QRect& line, std::size_t count) {
    const QString words = QString(line.width() > 220 ? "%1 missed" : "%1").arg(count);
    painter.setFont(interfaceFont(11));
    QRect badge(0, 0, std::max(painter.fontMetrics().horizontalAdvance(words) + 10, 17), 17);
    badge.moveCenter(line.center());
    badge.moveRight(line.right());
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().changed.pale);
    painter.drawRoundedRect(badge, 8, 8);
    painter.setPen(theme().changed.strong);
    painter.drawText(badge, Qt::AlignCenter, words);
    return badge.left();
}

} // namespace

TimelineDelegate::TimelineDelegate(QAbstractItemView& view, const TimelineRows& rows, const Document& document)
    : QStyledItemDelegate(&view), _view(view), _rows(rows), _document(document) {}

QSize TimelineDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const {
    const TimelineRow& row = _rows.rowAt(index);
    const QString body = row.mayHaveBody() ? textOf(_document, row).body : QString();
    if (body.isEmpty())
        return {0, lineHeight + (isHeading(row) ? 10 : 0)};
    const QRect room(0, 0, _view.viewport()->width() - indentOf(row) - rightMargin, 0);
    return {0, lineHeight + QFontMetrics(interfaceFont(12)).boundingRect(room, Qt::TextWordWrap, body).height() + 2};
}

void TimelineDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const TimelineRow& row = _rows.rowAt(index);
    const TimelineText text = textOf(_document, row);
    QRect line(option.rect.left() + indentOf(row), option.rect.top() + (isHeading(row) ? 12 : 0),
               option.rect.width() - indentOf(row) - rightMargin, lineHeight);
    const QRect body(line.left(), line.bottom() - 3, line.width(), option.rect.height() - lineHeight + 3);
    painter->save();
    paintGround(*painter, option, row);
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    if (row.kind == Line::Pass || row.kind == Line::Misses)
        paintArrow(*painter, {line.left() - 9.0, line.center().y() + 1.0}, row.isOpen, colourOf(row));
    if (hasBreakpoint(row)) {
        painter->setBrush(theme().found.strong);
        painter->drawEllipse(QPointF(row.kind == Line::Breakpoint ? 20 : 9.5, line.center().y() + 1.0), 4.5, 4.5);
    }

    const auto write = [&](const QString& words, const QFont& font, const QColor& colour, Qt::AlignmentFlag side,
                           Qt::TextElideMode elision = Qt::ElideMiddle) {
        if (words.isEmpty() || line.width() < 24)
            return;
        const QString shown = QFontMetrics(font).elidedText(words, elision, line.width());
        painter->setFont(font);
        painter->setPen(colour);
        painter->drawText(line, static_cast<int>(side | Qt::AlignVCenter), shown);
        const int taken = QFontMetrics(font).horizontalAdvance(shown) + 7;
        line.adjust(side == Qt::AlignLeft ? taken : 0, 0, side == Qt::AlignLeft ? 0 : -taken, 0);
    };
    const QColor& quiet = colourOf(row) == theme().muted ? theme().faint : theme().muted;
    if (text.verdict)
        write(symbolOf(*text.verdict), interfaceFont(13, QFont::Bold), theme().tone(*text.verdict).strong,
              Qt::AlignRight);
    if (row.kind == Line::Pass && text.misses > 0)
        line.setRight(paintCount(*painter, line, text.misses) - 6);
    // In a narrow timeline, the summary of a pass gives way to its name.
    const int wanted = QFontMetrics(titleFontOf(row)).horizontalAdvance(text.title) + 7 +
                       QFontMetrics(interfaceFont(12)).horizontalAdvance(text.summary);
    if (row.kind != Line::Pass || wanted <= line.width())
        write(text.summary, interfaceFont(12), theme().muted, Qt::AlignRight);
    write(text.number, interfaceFont(13), row.kind == Line::Distinction ? colourOf(row) : quiet, Qt::AlignLeft);
    write(text.title, titleFontOf(row), colourOf(row), Qt::AlignLeft);
    write(text.subject, interfaceFont(12), quiet, Qt::AlignLeft, Qt::ElideLeft);
    constexpr int letterWidth = 6;
    constexpr int fewestLetters = 8;
    if (const int letters = line.width() / letterWidth; !text.name.empty() && letters >= fewestLetters)
        write(_document.shortName(text.name, static_cast<std::size_t>(letters)), interfaceFont(12), quiet,
              Qt::AlignLeft);
    else if (std::cmp_less_equal(text.name.size(), letters))
        write(qtName(text.name), interfaceFont(12), quiet, Qt::AlignLeft);
    painter->setFont(interfaceFont(12));
    painter->setPen(theme().muted);
    painter->drawText(body, Qt::TextWordWrap, text.body);
    painter->restore();
}

int TimelineDelegate::indentOf(const TimelineRow& row) const {
    switch (row.kind) {
    case Line::Pass:
    case Line::Breakpoint: return arrowWidth;
    case Line::Step: return _document.step(row.step).cause == StepNumber::None ? arrowWidth - 9 : arrowWidth - 3;
    case Line::Misses:
    case Line::Miss:
    case Line::Bug:
    case Line::Warning:
    case Line::Note: return arrowWidth + 3;
    default: return 15;
    }
}

QColor TimelineDelegate::colourOf(const TimelineRow& row) const {
    switch (row.kind) {
    case Line::Misses:
    case Line::Bug:
    case Line::Warning:
    case Line::Note: return theme().changed.strong;
    case Line::Pass: return _document.plan().pipeline[row.pass].isEnabled ? theme().text : theme().faint;
    case Line::Step: return row.step > _document.position() ? theme().muted : theme().text;
    case Line::Distinction:
        return std::array{theme().text, theme().removed.strong, theme().added.strong, theme().changed.strong,
                          theme().muted}[static_cast<std::size_t>(_document.comparison()->distinctions[row.item].kind)];
    default: return isHeading(row) || row.kind == Line::AddPass ? theme().muted : theme().text;
    }
}

bool TimelineDelegate::hasBreakpoint(const TimelineRow& row) const {
    if (row.kind == Line::Step)
        return std::ranges::any_of(_document.breakpoints(), [&](const Breakpoint& breakpoint) {
            return !std::holds_alternative<const Pass*>(breakpoint.target) &&
                   breakpoint.stopsAt(_document.step(row.step), nullptr);
        });
    return row.kind == Line::Breakpoint ||
           (row.kind == Line::Pass && _document.hasBreakpoint({_document.plan().pipeline[row.pass].pass()}));
}

void TimelineDelegate::paintGround(QPainter& painter, const QStyleOptionViewItem& option,
                                   const TimelineRow& row) const {
    const Place place = _document.place();
    const bool isCursor = _rows.isAtCursor(row);
    const bool isCurrentBranch = place.comparison ? row.kind == Line::Comparison && row.item == place.comparison.index()
                                                  : row.kind == Line::Branch && row.item == place.branch.index();
    const bool isSelected = row.kind == Line::Pass && row.pass == _document.selection().pass;
    if (isCursor || (row.kind == Line::Step && row.step > _document.base() && row.step < _document.position()))
        painter.fillRect(option.rect, theme().accent.pale);
    else if (isSelected || isCurrentBranch || (!isHeading(row) && (option.state & QStyle::State_MouseOver)))
        painter.fillRect(option.rect, theme().neutral.pale);
    if (isCursor || isCurrentBranch || (option.state & QStyle::State_HasFocus))
        painter.fillRect(option.rect.adjusted(0, 0, 3 - option.rect.width(), 0),
                         isCursor ? theme().accent.strong : theme().faint);
}

} // namespace gs::views
