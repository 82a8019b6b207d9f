#pragma once

#include "core/ir/patch.h"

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
    /// The user's own, to which it returns where a change lets it.
    qreal chosenZoom() const { return _chosenZoom; }
    /// From the diagram to a canvas.
    QTransform transform(Side side = Side::After) const;
    QRectF visible(Side side = Side::After) const { return transform(side).inverted().mapRect(QRectF({}, _viewSize)); }
    qreal zoomToFit(const QRectF& area) const;

    /// Of one canvas.
    void setViewSize(QSizeF size);
    void setBounds(const QRectF& bounds) { _bounds = bounds; }

    /// Lets the Before canvas look that much further to the right, for a change that is too wide for one view.
    void setParallax(qreal distance) { _parallax = distance; }
    qreal parallax() const { return _parallax; }
    void resetZoom() { _chosenZoom = 1; }

    void moveTo(QPointF centre, qreal zoom);
    void restore(QPointF centre, qreal zoom) { moveTo(centre, _chosenZoom = zoom); }
    /// At a zoom that can be read.
    void closeInOn(QPointF point, Side side);
    void pan(QPointF pixels);
    /// What is under the anchor, given from the canvas's middle, stays there.
    void zoomBy(qreal factor, QPointF anchor = {});
    void fit();
    /// Of what does not fit at the least zoom, this shows the top, around `topX`.
    void frame(const QRectF& area, qreal topX, qreal leastZoom, qreal mostZoom);
    /// Moves no further than it must.
    void bringIntoView(QRectF area, Side side = Side::After);

Q_SIGNALS:
    void moved();

private:
    /// A tall graph would shrink to a hairline, so from afar it stays wider than it is.
    qreal zoomAcross(qreal zoom) const;
    QPointF toDiagram(QPointF pixels, qreal zoom) const { return {pixels.x() / zoomAcross(zoom), pixels.y() / zoom}; }
    QSizeF room() const;

    QRectF _bounds;
    QPointF _centre;
    qreal _zoom = 1;
    qreal _chosenZoom = 1;
    qreal _parallax = 0;
    QSizeF _viewSize{600, 400};
};

} // namespace gs::views
