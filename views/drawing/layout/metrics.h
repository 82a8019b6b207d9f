#pragma once

#include <QFont>

/// The measures that the layout and the painter share.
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

enum class Type : std::uint8_t { Title, Row, Label, DistantTitle };

/// In pixels.
constexpr qreal sizeOf(Type type) {
    return type == Type::Title ? 13 : type == Type::Row ? 12 : type == Type::Label ? 11 : 20;
}

constexpr bool isBold(Type type) {
    return type == Type::Title || type == Type::DistantTitle;
}

QFont fontOf(Type type);
/// Safe to call from any thread.
qreal widthOf(const QString& text, Type type);
QString elideText(const QString& text, Type type, qreal width, Qt::TextElideMode mode = Qt::ElideMiddle);

constexpr qreal bodyHeight(std::size_t rows) {
    return rows == 0 ? 0 : static_cast<qreal>(rows) * rowHeight + 2 * rowMargin;
}

} // namespace gs::views::metrics
