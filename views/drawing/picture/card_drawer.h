#pragma once

#include "views/drawing/picture/scene.h"
#include "views/drawing/picture/surface.h"

namespace gs::views {

/// A CardLook is how one card is drawn, beyond what it says.
struct CardLook {
    QSizeF size;
    QColor header;
    /// The footer has its family's colour only while the headers have theirs.
    QColor footer;
    Detail detail = Detail::Everything;
    bool isDimmed = false;
};

/// The card's top left corner is at the origin.
void drawCard(Surface& surface, const Theme& theme, const Card& card, const CardLook& look);

qreal cornerOf(const Card& card);

} // namespace gs::views
