#pragma once

#include "views/drawing/layout/diagram.h"

class QPainter;
class QTransform;

namespace gs::views {

/// The Gutter draws the brackets at a canvas's left edge, which name the open blocks beside them. A click on one folds
/// its block.
class Gutter {
public:
    /// `area` is the part of the canvas that the gutter may use.
    Gutter(const Diagram& diagram, const QTransform& transform, const QRectF& area);

    BlockId blockAt(QPointF position) const;
    /// The result is where the brackets end, or 0 if there are none.
    qreal right() const;
    void paint(QPainter& painter, BlockId hovered) const;

private:
    struct Bracket {
        BlockId block;
        QRectF frame;
    };

    const Diagram& _diagram;
    std::vector<Bracket> _brackets;
};

} // namespace gs::views
