#include "views/canvas/minimap.h"

#include "views/drawing/picture/overview.h"

#include <QMouseEvent>
#include <QPainter>

namespace gs::views {
namespace {

constexpr int mapPadding = 7;

} // namespace

Minimap::Minimap(DiagramModel& diagramModel, QWidget* parent) : QWidget(parent), _diagramModel(diagramModel) {
    setAccessibleName("Minimap");
    setCursor(Qt::PointingHandCursor);
    hide();
    connect(&diagramModel, &DiagramModel::diagramChanged, this, &Minimap::outdate);
    connect(&diagramModel, &DiagramModel::emphasisChanged, this, &Minimap::outdate);
    connect(&diagramModel.camera(), &Camera::moved, this, &Minimap::follow);
}

void Minimap::outdate() {
    _picture = {};
    follow();
}

void Minimap::follow() {
    constexpr int margin = 12;
    const QRectF& bounds = _diagramModel.diagram().bounds;
    const QRect room = parentWidget()->rect().adjusted(margin, margin, -margin, -margin);
    const QSizeF largest(std::min(130, room.width() / 3), std::min(200, room.height() / 3));
    QRect frame(
        {},
        bounds.size().scaled(largest.boundedTo(bounds.size() / 7), Qt::KeepAspectRatio).toSize().expandedTo({64, 64}));
    frame.moveBottomRight(room.bottomRight());
    if (frame.size() != size())
        _picture = {};
    setGeometry(frame);
    setVisible(!bounds.isEmpty() && !_diagramModel.camera().visible().contains(bounds) && !isInTheWay());
    update();
}

/// What a step changed matters more than the map. A long run has changed too much to step aside for.
bool Minimap::isInTheWay() const {
    const Diagram& diagram = _diagramModel.diagram();
    const Document& document = _diagramModel.document();
    if (diagram.isExcerpt || !diagram.hasMarks || document.showsSpan() || document.comparison())
        return diagram.isExcerpt;
    const QRectF covered =
        _diagramModel.camera().transform().inverted().mapRect(QRectF(geometry())).adjusted(-12, -12, 12, 12);
    return !underMouse() && std::ranges::any_of(diagram.boxes, [&](const Box& box) {
        return box.mark != Mark::None && box.after && box.frame.intersects(covered);
    });
}

QTransform Minimap::transform() const {
    const QRectF& bounds = _diagramModel.diagram().bounds;
    const QSizeF room = size().shrunkBy({mapPadding, mapPadding, mapPadding, mapPadding});
    const qreal down = room.height() / bounds.height();
    // A card is never more than a dash, however narrow the graph is.
    const qreal across = std::min(room.width() / bounds.width(), std::max(down, 0.1));
    return QTransform::fromTranslate(width() / 2.0, height() / 2.0)
        .scale(across, down)
        .translate(-bounds.center().x(), -bounds.center().y());
}

void Minimap::drawPicture() {
    _picture = QImage(size() * devicePixelRatio(), QImage::Format_ARGB32_Premultiplied);
    _picture.setDevicePixelRatio(devicePixelRatio());
    _picture.fill(Qt::transparent);
    QPainter painter(&_picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().border);
    painter.setBrush(theme().surface);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    painter.setWorldTransform(transform());
    const Emphasis& emphasis =
        _diagramModel.emphasis(_diagramModel.isSplit() ? std::optional(Side::After) : std::nullopt);
    drawOverview(painter, {_diagramModel.diagram(), theme(), emphasis, {}, _diagramModel.diagram().bounds}, Tint::Grey);
}

void Minimap::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        _picture = {};
}

void Minimap::paintEvent(QPaintEvent* /*event*/) {
    if (_picture.isNull())
        drawPicture();
    QPainter painter(this);
    painter.drawImage(0, 0, _picture);
    QColor wash = theme().accent.strong;
    wash.setAlphaF(0.12F);
    painter.setPen(theme().accent.strong);
    painter.setBrush(wash);
    const QRect seen = transform().mapRect(_diagramModel.camera().visible()).toAlignedRect().adjusted(0, -1, 0, 0);
    painter.drawRect(seen & rect().adjusted(3, 3, -4, -4));
}

void Minimap::mousePressEvent(QMouseEvent* event) {
    const QRectF& bounds = _diagramModel.diagram().bounds;
    const QPointF point = transform().inverted().map(event->position());
    _diagramModel.camera().moveTo(
        {std::clamp(point.x(), bounds.left(), bounds.right()), std::clamp(point.y(), bounds.top(), bounds.bottom())},
        _diagramModel.camera().zoom());
}

void Minimap::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons())
        mousePressEvent(event);
}

} // namespace gs::views
