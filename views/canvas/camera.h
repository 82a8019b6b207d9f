#pragma once

#include "core/ir/patch.h"

#include <QObject>
#include <QTransform>

namespace gs::views {

/// The Camera decides which part of their diagrams the canvases show. Both have one zoom, and move together.
class Camera : public QObject {
    Q_OBJECT

public:
    QPointF centre(Side side = Side::After) const { return side == Side::Before ? _centre + _parallax : _centre; }
    qreal zoom() const { return _zoom; }
    /// The user chose this zoom. The camera returns to it whenever a change fits.
    qreal chosenZoom() const { return _chosenZoom; }
    /// The transform maps diagram coordinates to those of a canvas.
    QTransform transform(Side side = Side::After) const;
    QRectF visible(Side side = Side::After) const { return transform(side).inverted().mapRect(QRectF({}, _viewSize)); }
    /// This is what is visible, without the margins in which the captions and the legend stand.
    QRectF clearView(Side side = Side::After) const;
    qreal zoomToFit(const QRectF& area) const;
    /// A canvas of that size has this many pixels inside its margins.
    static QSizeF roomIn(QSizeF viewSize);

    /// The size is that of one canvas.
    void setViewSize(QSizeF size);
    void setBounds(const QRectF& before, const QRectF& after);
    void resetZoom() { _chosenZoom = 1; }

    void moveTo(QPointF centre, qreal zoom);
    /// Where the sides have layouts of their own, each canvas looks at a point of its own.
    void moveApart(QPointF before, QPointF after, qreal zoom);
    /// The other canvas stays as it is.
    void moveAlone(Side side, QPointF centre);
    void restore(QPointF centre, qreal zoom) { moveTo(centre, _chosenZoom = zoom); }
    /// This goes to the point, at a zoom at which text can be read.
    void closeInOn(QPointF point, Side side);
    void pan(QPointF pixels);
    /// The anchor is measured from the canvas's middle. What is under it stays in place.
    void zoomBy(qreal factor, QPointF anchor = {});
    void fit();
    /// From this centre, the area is in view. If it is too large, its top is, around `topX`.
    QPointF centreFor(const QRectF& area, qreal topX, qreal zoom) const;
    /// The camera moves no further than it must.
    void bringIntoView(const QRectF& area, Side side = Side::After);

Q_SIGNALS:
    void moved();

private:
    /// This is the horizontal zoom. From afar it is larger than `zoom`, or a tall graph would shrink to a hairline.
    qreal zoomAcross(qreal zoom) const;
    QPointF toDiagram(QPointF pixels, qreal zoom) const { return {pixels.x() / zoomAcross(zoom), pixels.y() / zoom}; }
    QPointF halfRoom(qreal zoom) const;
    qreal zoomToFitAll() const { return std::min(zoomToFit(_boundsBefore), zoomToFit(_boundsAfter)); }

    QRectF _boundsBefore;
    QRectF _boundsAfter;
    QPointF _centre;
    /// The Before canvas looks this much further on.
    QPointF _parallax;
    qreal _zoom = 1;
    qreal _chosenZoom = 1;
    QSizeF _viewSize{600, 400};
};

} // namespace gs::views
