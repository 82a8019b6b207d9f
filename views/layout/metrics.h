#pragma once

#include "views/theme.h"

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

inline QFont titleFont() {
    return interfaceFont(13, QFont::DemiBold);
}

inline QFont rowFont() {
    return interfaceFont(12);
}

inline QFont labelFont() {
    return interfaceFont(11);
}

constexpr qreal bodyHeight(std::size_t rows) {
    return rows == 0 ? 0 : static_cast<qreal>(rows) * rowHeight + 2 * rowMargin;
}

} // namespace gs::views::metrics
