#pragma once

#include "core/ir/patch.h"

#include <QObject>
#include <QTransform>

namespace gs::views {

/// The Camera decides which part of a diagram the canvases show.
class Camera : public QObject {
    Q_OBJECT

public:
    static constexpr qreal leastReadableZoom = 0.6;

    QPointF centre() const { return _centre; }
    qreal zoom() const { return _zoom; }
    /// The user chose this zoom. The camera returns to it whenever a change fits.
    qreal chosenZoom() const { return _chosenZoom; }
    /// The transform maps diagram coordinates to those of a canvas.
    QTransform transform(Side side = Side::After) const;
    QRectF visible(Side side = Side::After) const { return transform(side).inverted().mapRect(QRectF({}, _viewSize)); }
    qreal zoomToFit(const QRectF& area) const;

    /// The size is that of one canvas.
    void setViewSize(QSizeF size);
    void setBounds(const QRectF& bounds) { _bounds = bounds; }

    /// The Before canvas looks this much further to the right, for a change that is too wide for one view.
    void setParallax(qreal distance) { _parallax = distance; }
    qreal parallax() const { return _parallax; }
    void resetZoom() { _chosenZoom = 1; }

    void moveTo(QPointF centre, qreal zoom);
    void restore(QPointF centre, qreal zoom) { moveTo(centre, _chosenZoom = zoom); }
    /// This goes to the point, at a zoom at which text can be read.
    void closeInOn(QPointF point, Side side);
    void pan(QPointF pixels);
    /// The anchor is measured from the canvas's middle. What is under it stays in place.
    void zoomBy(qreal factor, QPointF anchor = {});
    void fit();
    /// This fits the area into the view. If it is too large at the least zoom, its top is shown, around `topX`.
    void frame(const QRectF& area, qreal topX, qreal leastZoom, qreal mostZoom);
    /// The camera moves no further than it must.
    void bringIntoView(QRectF area, Side side = Side::After);

Q_SIGNALS:
    void moved();

private:
    /// This is the horizontal zoom. From afar it is larger than `zoom`, or a tall graph would shrink to a hairline.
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
