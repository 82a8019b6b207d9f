#include "views/canvas/camera.h"

#include "views/drawing/layout/metrics.h"

#include <algorithm>

namespace gs::views {
namespace {

constexpr qreal closestZoom = 4;
constexpr QSizeF viewMargin(16, 40);

} // namespace

qreal Camera::zoomAcross(qreal zoom) const {
    const qreal narrowestPicture = std::min(320.0, roomIn(_viewSize).width());
    return std::max(zoom,
                    std::min(0.2, narrowestPicture / std::max({_boundsBefore.width(), _boundsAfter.width(), 1.0})));
}

QTransform Camera::transform(Side side) const {
    const qreal across = zoomAcross(_zoom);
    // On whole pixels, lines and text are sharp.
    const qreal left = std::round(_viewSize.width() / 2 - centre(side).x() * across);
    const qreal top = std::round(_viewSize.height() / 2 - centre(side).y() * _zoom);
    return {across, 0, 0, _zoom, left, top};
}

QSizeF Camera::roomIn(QSizeF viewSize) {
    return (viewSize - 2 * viewMargin).expandedTo({1, 1});
}

QPointF Camera::halfRoom(qreal zoom) const {
    const QSizeF room = roomIn(_viewSize);
    return toDiagram({room.width() / 2, room.height() / 2}, zoom);
}

QRectF Camera::clearView(Side side) const {
    return {centre(side) - halfRoom(_zoom), centre(side) + halfRoom(_zoom)};
}

qreal Camera::zoomToFit(const QRectF& area) const {
    const QSizeF room = roomIn(_viewSize);
    return std::min(room.width() / std::max(area.width(), 1.0), room.height() / std::max(area.height(), 1.0));
}

void Camera::setViewSize(QSizeF size) {
    if (size == _viewSize)
        return;
    _viewSize = size;
    Q_EMIT moved();
}

void Camera::setBounds(const QRectF& before, const QRectF& after) {
    _boundsBefore = before;
    _boundsAfter = after;
}

void Camera::closeInOn(QPointF point, Side side) {
    constexpr qreal readable = metrics::leastReadableZoom;
    _chosenZoom = std::max(_zoom, _chosenZoom) < readable ? 1 : _chosenZoom;
    moveTo(_centre + point - centre(side), _zoom < readable ? _chosenZoom : _zoom);
}

void Camera::moveTo(QPointF centre, qreal zoom) {
    _centre = centre;
    _zoom = zoom;
    Q_EMIT moved();
}

void Camera::moveApart(QPointF before, QPointF after, qreal zoom) {
    _parallax = before - after;
    moveTo(after, zoom);
}

void Camera::moveAlone(Side side, QPointF centre) {
    moveApart(side == Side::Before ? centre : _centre + _parallax, side == Side::After ? centre : _centre, _zoom);
}

void Camera::pan(QPointF pixels) {
    // Some of a diagram always stays in view.
    const QPointF slack = toDiagram(QPointF(_viewSize.width(), _viewSize.height()) / 2.2, _zoom);
    const QRectF bounds = _boundsAfter | _boundsBefore.translated(-_parallax);
    const QRectF reach(bounds.topLeft() - slack, bounds.bottomRight() + slack);
    const QPointF wanted = _centre - toDiagram(pixels, _zoom);
    moveTo({std::clamp(wanted.x(), reach.left(), reach.right()), std::clamp(wanted.y(), reach.top(), reach.bottom())},
           _zoom);
}

void Camera::zoomBy(qreal factor, QPointF anchor) {
    const qreal farthestZoom = std::min({zoomToFitAll() / 2, 0.2, _zoom});
    const qreal zoom = std::clamp(_zoom * factor, farthestZoom, closestZoom);
    _centre += toDiagram(anchor, _zoom) - toDiagram(anchor, zoom);
    _zoom = _chosenZoom = zoom;
    pan({});
}

void Camera::fit() {
    _chosenZoom = std::min(zoomToFitAll(), 1.0);
    moveApart(_boundsBefore.center(), _boundsAfter.center(), _chosenZoom);
}

QPointF Camera::centreFor(const QRectF& area, qreal topX, qreal zoom) const {
    const QPointF half = halfRoom(zoom);
    const bool isTooWide = area.left() + half.x() < area.right() - half.x();
    return {isTooWide ? std::clamp(topX, area.left() + half.x(), area.right() - half.x()) : area.center().x(),
            std::min(area.center().y(), area.top() + half.y())};
}

void Camera::bringIntoView(const QRectF& area, Side side) {
    const QPointF half = halfRoom(_zoom);
    const QPointF from = centre(side);
    const QPointF to(std::min(std::max(from.x(), area.right() - half.x()), area.left() + half.x()),
                     std::min(std::max(from.y(), area.bottom() - half.y()), area.top() + half.y()));
    moveTo(_centre + to - from, _zoom);
}

} // namespace gs::views
