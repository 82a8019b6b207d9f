#include "views/canvas/camera.h"

#include <algorithm>

namespace gs::views {
namespace {

constexpr qreal closestZoom = 4;
constexpr qreal viewMargin = 36;

} // namespace

qreal Camera::zoomAcross(qreal zoom) const {
    const qreal narrowestPicture = std::min(320.0, room().width());
    return std::max(zoom, std::min(0.2, narrowestPicture / std::max(_bounds.width(), 1.0)));
}

QTransform Camera::transform(Side side) const {
    const qreal middle = _centre.x() + (side == Side::Before ? _parallax : 0);
    const qreal across = zoomAcross(_zoom);
    // On whole pixels, lines and text are sharp.
    return {across,
            0,
            0,
            _zoom,
            std::round(_viewSize.width() / 2 - middle * across),
            std::round(_viewSize.height() / 2 - _centre.y() * _zoom)};
}

QSizeF Camera::room() const {
    return (_viewSize - QSizeF(2 * viewMargin, 2 * viewMargin)).expandedTo({1, 1});
}

qreal Camera::zoomToFit(const QRectF& area) const {
    return std::min(room().width() / std::max(area.width(), 1.0), room().height() / std::max(area.height(), 1.0));
}

void Camera::setViewSize(QSizeF size) {
    if (std::exchange(_viewSize, size) != size)
        Q_EMIT moved();
}

void Camera::closeInOn(QPointF point, Side side) {
    _chosenZoom = std::max(_zoom, _chosenZoom) < leastReadableZoom ? 1 : _chosenZoom;
    moveTo(point - QPointF(side == Side::Before ? _parallax : 0, 0), _zoom < leastReadableZoom ? _chosenZoom : _zoom);
}

void Camera::moveTo(QPointF centre, qreal zoom) {
    _centre = centre;
    _zoom = zoom;
    Q_EMIT moved();
}

void Camera::pan(QPointF pixels) {
    // Some of the diagram always stays in view.
    const QPointF slack = toDiagram(QPointF(_viewSize.width(), _viewSize.height()) / 2.2, _zoom);
    const QRectF reach(_bounds.topLeft() - slack, _bounds.bottomRight() + slack);
    const QPointF wanted = _centre - toDiagram(pixels, _zoom);
    moveTo({std::clamp(wanted.x(), reach.left(), reach.right()), std::clamp(wanted.y(), reach.top(), reach.bottom())},
           _zoom);
}

void Camera::zoomBy(qreal factor, QPointF anchor) {
    const qreal farthestZoom = std::min({zoomToFit(_bounds) / 2, 0.2, _zoom});
    const qreal zoom = std::clamp(_zoom * factor, farthestZoom, closestZoom);
    _centre += toDiagram(anchor, _zoom) - toDiagram(anchor, zoom);
    _zoom = _chosenZoom = zoom;
    pan({});
}

void Camera::fit() {
    _chosenZoom = std::min(zoomToFit(_bounds), 1.0);
    _parallax = 0;
    moveTo(_bounds.center(), _chosenZoom);
}

void Camera::frame(const QRectF& area, qreal topX, qreal leastZoom, qreal mostZoom) {
    const qreal zoom = std::clamp(zoomToFit(area), leastZoom, mostZoom);
    const QPointF half = toDiagram({room().width() / 2, room().height() / 2}, zoom);
    moveTo({area.width() > 2 * half.x() ? std::clamp(topX, area.left() + half.x(), area.right() - half.x())
                                        : area.center().x(),
            std::min(area.center().y(), area.top() + half.y())},
           zoom);
}

void Camera::bringIntoView(QRectF area, Side side) {
    area.translate(side == Side::Before ? -_parallax : 0, 0);
    const QPointF half = toDiagram({room().width() / 2, room().height() / 2}, _zoom);
    moveTo({std::min(std::max(_centre.x(), area.right() - half.x()), area.left() + half.x()),
            std::min(std::max(_centre.y(), area.bottom() - half.y()), area.top() + half.y())},
           _zoom);
}

} // namespace gs::views
