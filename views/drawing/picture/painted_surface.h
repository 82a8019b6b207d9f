#pragma once

#include "views/drawing/picture/surface.h"

#include <QPainter>

namespace gs::views {

/// A PaintedSurface draws on a widget, an image or a PDF.
class PaintedSurface : public Surface {
public:
    explicit PaintedSurface(QPainter& painter);

    void box(const QRectF& frame, qreal corner, const QColor& fill, const Stroke& outline) override;
    void path(const QPainterPath& path, const QColor& fill, const Stroke& outline) override;
    void text(const QRectF& frame, const QString& words, metrics::Type type, const QColor& colour,
              Qt::AlignmentFlag alignment) override;
    void stamp(const Stamp& stamp, const Drawing& draw) override;
    void drawShifted(QPointF origin, const Drawing& draw) override;

private:
    void setBrushAndPen(const QColor& fill, const Stroke& outline);

    QPainter& _painter;
    std::optional<metrics::Type> _type;
    std::unordered_map<std::uint64_t, QImage> _stamps;
};

} // namespace gs::views
