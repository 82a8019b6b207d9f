#include "views/canvas/canvas.h"

#include "views/canvas/canvas_menu.h"
#include "views/canvas/picking.h"
#include "views/picture/overview.h"
#include "views/places.h"
#include "views/words.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace gs::views {

Canvas::Canvas(Stage& stage, Side side, QWidget* parent)
    : QWidget(parent), _stage(stage), _camera(stage.camera()), _side(side) {
    setObjectName(side == Side::Before ? "before" : "after");
    setAccessibleName(side == Side::Before ? "Graph before the step" : "Graph");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&stage, &Stage::diagramChanged, this, [this] {
        _fork = {};
        hover({});
        update();
    });
    connect(&stage, &Stage::emphasisChanged, this, qOverload<>(&Canvas::update));
    connect(&_camera, &Camera::moved, this, qOverload<>(&Canvas::update));
}

/// Of two canvases, the left one has it, below its caption.
Gutter Canvas::gutter() const {
    const QRectF area = QRectF(rect()).adjusted(8, _stage.isSplit() ? 36 : 8, 0, -8);
    return {_stage.diagram(), transform(), shownSide() == Side::After ? QRectF() : area};
}

BoxId Canvas::boxUnder(QPointF position) const {
    return boxAt(_stage.diagram(), transform().inverted().map(position), shownSide());
}

LinkId Canvas::linkUnder(QPointF position) const {
    if (detailAt(_camera.zoom()) == Detail::Colours)
        return {};
    return linkAt(_stage.diagram(), transform().inverted().map(position), 5 / _camera.zoom(), shownSide());
}

Selection Canvas::selectionUnder(QPointF position) const {
    if (const BoxId box = boxUnder(position))
        return selectionOf(_stage.diagram(), box, shownSide());
    const LinkId id = linkUnder(position);
    if (!id)
        return {};
    const Link& link = _stage.diagram().links[id];
    return {{}, link.value, link.mark == Mark::Removed ? Side::Before : Side::After};
}

QString Canvas::toolTipAt(QPointF position) const {
    const Diagram& diagram = _stage.diagram();
    if (const BlockId block = gutter().blockAt(position))
        return toolTipFor("Fold " + qtName(diagram.outline.blocks[block].label) + '\n' +
                          qt(counted(diagram.outline.blocks[block].size, "operator")));
    if (const BoxId box = boxUnder(position))
        return toolTipFor(diagram.describe(box, shownSide()) +
                          (diagram.boxes[box].block ? "\nDouble-click to unfold." : ""));
    const LinkId link = linkUnder(position);
    return link ? toolTipFor(qt(toString(diagram.links[link].tensor->type)) + '\n' +
                             qtName(diagram.links[link].tensor->name))
                : QString();
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    const Diagram& diagram = _stage.diagram();
    QPainter painter(this);
    painter.fillRect(rect(), theme().canvas);
    painter.setTransform(transform());
    drawScene(painter, {diagram, theme(), _stage.emphasis(shownSide()), shownSide(), _camera.visible(_side)});
    painter.resetTransform();
    gutter().paint(painter, _hovered);
    if (_stage.isSplit())
        paintNote(painter, _side == Side::Before ? "Before" : "After", Qt::AlignTop);
    if (!diagram.trouble.isEmpty() && _side == Side::After)
        paintNote(painter, "Roughly placed: " + diagram.trouble, Qt::AlignBottom);
    if (diagram.boxes.empty()) {
        painter.setPen(theme().muted);
        painter.drawText(rect(), Qt::AlignCenter,
                         _stage.isLayingOut() ? "Laying out the graph…" : "This graph is empty.");
    }
}

void Canvas::paintNote(QPainter& painter, const QString& note, Qt::Alignment corner) const {
    painter.setFont(interfaceFont(13, corner == Qt::AlignTop ? QFont::DemiBold : QFont::Normal));
    const QRect frame = painter.fontMetrics().boundingRect(rect().adjusted(14, 10, -14, -10),
                                                           static_cast<int>(corner | Qt::AlignLeft), note);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(corner == Qt::AlignTop ? theme().canvas : theme().changed.pale);
    painter.drawRoundedRect(frame.adjusted(-6, -3, 6, 3), 5, 5);
    painter.setPen(corner == Qt::AlignTop ? theme().muted : theme().changed.strong);
    painter.drawText(frame, Qt::AlignCenter, note);
}

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), toolTipAt(help->pos()), this);
        return true;
    }
    if (event->type() == QEvent::NativeGesture) {
        const auto* gesture = static_cast<QNativeGestureEvent*>(event);
        if (gesture->gestureType() == Qt::ZoomNativeGesture)
            _camera.zoomBy(1 + gesture->value(), gesture->position() - middle());
        return true;
    }
    return QWidget::event(event);
}

void Canvas::hover(BlockId block) {
    if (std::exchange(_hovered, block) == block)
        return;
    block ? setCursor(Qt::PointingHandCursor) : unsetCursor();
    update();
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    _grabbed = event->button() == Qt::RightButton ? std::nullopt : std::optional(event->position());
    _hasDragged = false;
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    if (!_grabbed)
        return hover(gutter().blockAt(event->position()));
    if (!_hasDragged && (event->position() - *_grabbed).manhattanLength() < QApplication::startDragDistance())
        return;
    _hasDragged = true;
    setCursor(Qt::ClosedHandCursor);
    _camera.pan(event->position() - *std::exchange(_grabbed, event->position()));
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    unsetCursor();
    // While a layout is under way, the boxes are those of another state.
    if (!std::exchange(_grabbed, std::nullopt) || _hasDragged || event->button() != Qt::LeftButton ||
        _stage.isLayingOut())
        return;
    if (const BlockId block = gutter().blockAt(event->position()))
        _stage.setFold(block, Fold::Closed);
    else
        _stage.document().select(selectionUnder(event->position()));
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    _stage.enter(boxUnder(event->position()));
}

void Canvas::leaveEvent(QEvent* /*event*/) {
    hover({});
}

void Canvas::contextMenuEvent(QContextMenuEvent* event) {
    if (_stage.isLayingOut())
        return;
    QPoint place = event->pos();
    if (event->reason() == QContextMenuEvent::Mouse)
        _stage.document().select(selectionUnder(place));
    else if (const BoxId box = _stage.selectedBox())
        place = transform().map(_stage.diagram().boxes[box].frame.center()).toPoint();
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    // Its items hold places in this diagram.
    connect(&_stage, &Stage::diagramChanged, menu, &QMenu::close);
    fillForSelection(*menu, _stage);
    menu->popup(mapToGlobal(place));
}

void Canvas::wheelEvent(QWheelEvent* event) {
    constexpr qreal zoomPerNotch = 1.2;
    const qreal notches = event->angleDelta().y() / 120.0;
    if (event->modifiers() & Qt::ShiftModifier)
        _camera.pan({0, notches * 120});
    else
        _camera.zoomBy(std::pow(zoomPerNotch, notches), event->position() - middle());
}

/// With nothing selected, it begins in the middle of the view, or at either end of the selected edge.
void Canvas::followEdge(Heading heading) {
    if (_stage.isLayingOut())
        return;
    const Diagram& diagram = _stage.diagram();
    const BoxId from = _stage.selectedBox();
    const ValueId tensor = _stage.document().selection().tensor;
    const auto link = tensor ? std::ranges::find(diagram.links, tensor, &Link::value) : diagram.links.end();
    BoxId to;
    if (from)
        to = walk(diagram, from, heading, _fork, shownSide());
    else if (link != diagram.links.end())
        to = heading == Heading::Up ? link->from : link->to;
    else
        to = boxNearest(diagram, _camera.centre(),
                        [&](BoxId id) { return bool(diagram.boxes[id].cardOn(shownSide())); });
    if (!to)
        return;
    if (heading == Heading::Up || heading == Heading::Down)
        _fork = from;
    _stage.document().select(selectionOf(diagram, to, shownSide()));
    _camera.bringIntoView(diagram.boxes[to].frame.adjusted(0, -40, 0, 40), _side);
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    constexpr qreal stride = 60;
    const auto go = [&](Heading heading, QPointF pixels) {
        event->modifiers() & Qt::ShiftModifier ? _camera.pan(pixels) : followEdge(heading);
    };
    const auto goToEnd = [&](qreal y) {
        if (const BoxId box = boxNearest(_stage.diagram(), {_camera.centre().x(), y}, [](BoxId) { return true; }))
            _camera.bringIntoView(_stage.diagram().boxes[box].frame);
    };
    switch (event->key()) {
    case Qt::Key_Left: return go(Heading::Left, {stride, 0});
    case Qt::Key_Right: return go(Heading::Right, {-stride, 0});
    case Qt::Key_Up: return go(Heading::Up, {0, stride});
    case Qt::Key_Down: return go(Heading::Down, {0, -stride});
    case Qt::Key_PageUp: return _camera.pan({0, height() - stride});
    case Qt::Key_PageDown: return _camera.pan({0, stride - height()});
    case Qt::Key_Home: return goToEnd(_stage.diagram().bounds.top());
    case Qt::Key_End: return goToEnd(_stage.diagram().bounds.bottom());
    case Qt::Key_Return:
    case Qt::Key_Enter: return _stage.enter(_stage.selectedBox());
    case Qt::Key_Backspace: return leaveGraph(_stage.document());
    case Qt::Key_Escape: return _stage.document().select({});
    default: QWidget::keyPressEvent(event);
    }
}

} // namespace gs::views
