#pragma once

#include <QObject>
#include <QTransform>

namespace gs::views {

/// Which part of a diagram the canvases show.
class Camera : public QObject {
    Q_OBJECT

public:
    static constexpr qreal leastReadableZoom = 0.6;

    QPointF centre() const { return _centre; }
    qreal zoom() const { return _zoom; }
    /// From the diagram to a canvas.
    QTransform transform() const;
    QRectF visible() const { return transform().inverted().mapRect(QRectF({}, _viewSize)); }

    /// Of one canvas.
    void setViewSize(QSizeF size);
    void setBounds(const QRectF& bounds) { _bounds = bounds; }

    void moveTo(QPointF centre, qreal zoom);
    void pan(QPointF pixels);
    /// What is under the anchor, given from the canvas's middle, stays there.
    void zoomBy(qreal factor, QPointF anchor = {});
    void fit();
    /// Of what does not fit at the least zoom, this shows the top, around `topX`.
    void frame(const QRectF& area, qreal topX, qreal leastZoom, qreal mostZoom);
    /// Moves no further than it must.
    void bringIntoView(const QRectF& area);

Q_SIGNALS:
    void moved();

private:
    /// A tall graph would shrink to a hairline, so from afar it stays wider than it is.
    qreal zoomAcross(qreal zoom) const;
    QPointF toDiagram(QPointF pixels, qreal zoom) const { return {pixels.x() / zoomAcross(zoom), pixels.y() / zoom}; }
    QSizeF room() const;
    qreal zoomToFit(const QRectF& area) const;

    QRectF _bounds;
    QPointF _centre;
    qreal _zoom = 1;
    QSizeF _viewSize{600, 400};
};

} // namespace gs::views
