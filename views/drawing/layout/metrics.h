#pragma once

#include <QFont>
#include <QRectF>

/// The layout and the painter share these measures.
namespace gs::views::metrics {

constexpr qreal headerHeight = 26;
constexpr qreal rowHeight = 18;
constexpr qreal rowMargin = 3;
constexpr qreal footerHeight = 22;
constexpr qreal padding = 10;
constexpr qreal narrowestCard = 132;
constexpr qreal widestCard = 280;
constexpr qreal labelHeight = 14;
constexpr qreal arrowLength = 9;
constexpr qreal cornerRadius = 8;
constexpr qreal figureWidth = 60;
/// A scope box has its label in a strip of this height.
constexpr qreal scopeHeader = 24;
constexpr qreal scopeFooter = 8;

/// Down to the first zoom, all text on a card can be read. Down to the second, its title can, which then fills it.
constexpr qreal leastReadableZoom = 0.6;
constexpr qreal leastZoomForTitles = 0.4;

enum class Type : std::uint8_t { Title, Row, Label, DistantTitle };

/// The size is in pixels.
constexpr qreal sizeOf(Type type) {
    switch (type) {
    case Type::Title: return 13;
    case Type::Row: return 12;
    case Type::Label: return 11;
    default: return 20;
    }
}

constexpr bool isBold(Type type) {
    return type == Type::Title || type == Type::DistantTitle;
}

QFont fontOf(Type type);
/// Any thread may call `widthOf`.
qreal widthOf(const QString& text, Type type);
QString elideText(const QString& text, Type type, qreal width, Qt::TextElideMode mode = Qt::ElideMiddle);

constexpr qreal bodyHeight(std::size_t rows) {
    return rows == 0 ? 0 : static_cast<qreal>(rows) * rowHeight + 2 * rowMargin;
}

inline QRectF insetByPadding(const QRectF& strip) {
    return strip.adjusted(padding, 0, -padding, 0);
}

inline QRectF firstRowOf(const QRectF& card) {
    return insetByPadding({card.left(), card.top() + headerHeight + rowMargin, card.width(), rowHeight});
}

} // namespace gs::views::metrics
