#include "views/drawing/picture/painted_surface.h"

#include <QPaintEngine>

namespace gs::views {

PaintedSurface::PaintedSurface(QPainter& painter) : _painter(painter) {
    painter.setRenderHint(QPainter::Antialiasing);
}

void PaintedSurface::setBrushAndPen(const QColor& fill, const Stroke& outline) {
    _painter.setBrush(fill.isValid() ? QBrush(fill) : QBrush());
    const Qt::PenStyle style = outline.isDashed ? Qt::DashLine : Qt::SolidLine;
    _painter.setPen(outline.colour.isValid() ? QPen(outline.colour, outline.width, style, Qt::FlatCap)
                                             : QPen(Qt::NoPen));
}

void PaintedSurface::box(const QRectF& frame, qreal corner, const QColor& fill, const Stroke& outline) {
    setBrushAndPen(fill, outline);
    _painter.drawRoundedRect(frame, corner, corner);
}

void PaintedSurface::path(const QPainterPath& path, const QColor& fill, const Stroke& outline) {
    setBrushAndPen(fill, outline);
    _painter.drawPath(path);
}

void PaintedSurface::text(const QRectF& frame, const QString& words, metrics::Type type, const QColor& colour,
                          Qt::AlignmentFlag alignment) {
    if (_type != type) {
        _type = type;
        _painter.setFont(metrics::fontOf(type));
    }
    const qreal spare = alignment == Qt::AlignLeft ? 0 : frame.width() - metrics::widthOf(words, type);
    _painter.setPen(colour);
    _painter.drawText(
        QPointF(frame.left() + (alignment == Qt::AlignRight ? spare : spare / 2), baselineOf(frame, type)), words);
}

/// From afar there are hundreds of cards, but few looks, and copying an image is many times quicker than drawing.
void PaintedSurface::stamp(const Stamp& stamp, const Drawing& draw) {
    const QTransform transform = _painter.worldTransform();
    if (_painter.paintEngine()->type() != QPaintEngine::Raster || transform.m11() > 1) {
        drawShifted(stamp.frame.topLeft(), draw);
        return;
    }
    const qreal density = _painter.device()->devicePixelRatio();
    const qreal scale = transform.m11() * density;
    const int margin = qCeil(Stamp::cardMargin * scale);
    QImage& image = _stamps[stamp.look];
    if (image.isNull()) {
        image = QImage((stamp.frame.size() * scale).toSize().grownBy({margin, margin, margin, margin}),
                       QImage::Format_ARGB32_Premultiplied);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        painter.translate(margin, margin);
        painter.scale(scale, scale);
        PaintedSurface surface(painter);
        draw(surface);
        painter.end();
        image.setDevicePixelRatio(density);
    }
    _painter.setWorldTransform({});
    _painter.drawImage(
        QPointF((transform.map(stamp.frame.topLeft()) * density).toPoint() - QPoint(margin, margin)) / density, image);
    _painter.setWorldTransform(transform);
}

void PaintedSurface::drawShifted(QPointF origin, const Drawing& draw) {
    const QTransform transform = _painter.worldTransform();
    _painter.translate(origin);
    draw(*this);
    _painter.setWorldTransform(transform);
}

} // namespace gs::views
