// The part of Canvas that takes the mouse and the keys.
#include "views/canvas/canvas.h"
#include "views/canvas/canvas_menu.h"
#include "views/canvas/picking.h"
#include "views/document/places.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QToolTip>

#include <cmath>

namespace gs::views {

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

void Canvas::hover(std::optional<QPointF> position) {
    const bool isOnHandle = position && handleUnder(*position);
    const BlockId block = position ? scopeLabelUnder(*position) : BlockId();
    const BoxId box = isOnHandle ? _hoveredBox : position ? boxUnder(*position) : BoxId();
    setCursor(isOnHandle ? Qt::CrossCursor : block ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (block != _hoveredBlock || box != _hoveredBox)
        update();
    _hoveredBlock = block;
    _hoveredBox = box;
}

void Canvas::dropGesture() {
    _grabbed.reset();
    _wire.reset();
    _band.reset();
    update();
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    dropGesture();
    _hasDragged = false;
    if (event->button() == Qt::RightButton)
        return;
    _grabbed = event->position();
    if (const auto handle = handleUnder(event->position()); handle && event->button() == Qt::LeftButton)
        _wire.emplace(_editing, *handle);
    else if (event->modifiers() & Qt::ShiftModifier)
        _band = QRectF(event->position(), QSizeF());
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF position = event->position();
    if (!_grabbed)
        return hover(position);
    if (!_hasDragged && (position - *_grabbed).manhattanLength() < QApplication::startDragDistance())
        return;
    _hasDragged = true;
    if (_wire) {
        // Past the edge, the view follows.
        const QPointF inside(std::clamp<qreal>(position.x(), 0, width()), std::clamp<qreal>(position.y(), 0, height()));
        if (inside != position)
            _camera.pan((inside - position) / 2);
        _wire->moveTo(transform().inverted().map(inside), boxUnder(inside));
        setAccessibleDescription(_wire->note());
    } else if (_band) {
        _band->setBottomRight(position);
    } else {
        setCursor(Qt::ClosedHandCursor);
        _camera.pan(position - *std::exchange(_grabbed, position));
    }
    update();
}

void Canvas::selectWithin(const QRectF& area) {
    std::set<BoxId> boxes;
    for (const BoxId box : diagram().boxes.ids())
        if (diagram().boxes[box].frame.intersects(area))
            boxes.insert(box);
    _diagramModel.document().selectionModel().select(selectionOf(_diagramModel.nodesIn(boxes, _side)));
}

void Canvas::toggleSelection(BoxId box) {
    std::set<NodeId> nodes;
    std::ranges::set_symmetric_difference(_diagramModel.selectedNodes(), _diagramModel.nodesIn({box}, _side),
                                          std::inserter(nodes, nodes.end()));
    _diagramModel.document().selectionModel().select(selectionOf(nodes));
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    // While a layout is under way, the boxes are those of another state.
    const bool counts = _grabbed && event->button() == Qt::LeftButton && !_diagramModel.isLayingOut();
    std::optional<Result<Edit>> rewiring = _wire ? _wire->takeEdit() : std::nullopt;
    const std::optional<QRectF> band = _band;
    dropGesture();
    hover(event->position());
    if (!counts)
        return;
    if (rewiring)
        _editing.attempt(std::move(*rewiring));
    else if (_hasDragged && band)
        selectWithin(transform().inverted().mapRect(band->normalized()));
    else if (!_hasDragged)
        click(event->position(), event->modifiers());
}

void Canvas::click(QPointF position, Qt::KeyboardModifiers modifiers) {
    if (_hoveredBlock)
        _diagramModel.setFold(_hoveredBlock, Fold::Closed, _side);
    else if (!(modifiers & (Qt::ControlModifier | Qt::ShiftModifier)))
        _diagramModel.document().selectionModel().select(selectionUnder(position));
    else if (const BoxId box = boxUnder(position))
        toggleSelection(box);
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    _diagramModel.enter(boxUnder(event->position()), _side);
}

void Canvas::leaveEvent(QEvent* /*event*/) {
    hover({});
}

void Canvas::contextMenuEvent(QContextMenuEvent* event) {
    if (_diagramModel.isLayingOut())
        return;
    QPoint place = event->pos();
    if (event->reason() != QContextMenuEvent::Mouse)
        place = placeOfSelection();
    else if (!_diagramModel.emphasis(shownSide()).isSelected.valueAt(boxUnder(place)))
        _diagramModel.document().selectionModel().select(selectionUnder(place));
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    // Its items hold places in this diagram.
    connect(&_diagramModel, &DiagramModel::diagramChanged, menu, &QMenu::close);
    fillForSelection(*menu, _editing);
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
    if (_diagramModel.isLayingOut())
        return;
    const Diagram& diagram = _diagramModel.diagram(_side);
    const BoxId from = _diagramModel.selectedBox(_side);
    const ValueId tensor = _diagramModel.document().selection().tensor;
    const auto link = tensor ? std::ranges::find(diagram.links, tensor, &Link::value) : diagram.links.end();
    BoxId to;
    if (from)
        to = walk(diagram, from, heading, _fork, shownSide());
    else if (link != diagram.links.end())
        to = heading == Heading::Up ? link->from : link->to;
    else
        to = boxNearest(diagram, _camera.centre(_side),
                        [&](BoxId id) { return bool(diagram.boxes[id].cardOn(shownSide())); });
    if (!to)
        return;
    if (heading == Heading::Up || heading == Heading::Down)
        _fork = from;
    _diagramModel.document().selectionModel().select(selectionOf(diagram, to, shownSide()));
    _camera.bringIntoView(diagram.boxes[to].frame.adjusted(0, -40, 0, 40), _side);
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    constexpr qreal stride = 60;
    const auto go = [&](Heading heading, QPointF pixels) {
        event->modifiers() & Qt::ShiftModifier ? _camera.pan(pixels) : followEdge(heading);
    };
    const auto goToEnd = [&](qreal y) {
        if (const BoxId box = boxNearest(diagram(), {_camera.centre(_side).x(), y}, [](BoxId) { return true; }))
            _camera.bringIntoView(diagram().boxes[box].frame, _side);
    };
    switch (event->key()) {
    case Qt::Key_Left: return go(Heading::Left, {stride, 0});
    case Qt::Key_Right: return go(Heading::Right, {-stride, 0});
    case Qt::Key_Up: return go(Heading::Up, {0, stride});
    case Qt::Key_Down: return go(Heading::Down, {0, -stride});
    case Qt::Key_PageUp: return _camera.pan({0, height() - stride});
    case Qt::Key_PageDown: return _camera.pan({0, stride - height()});
    case Qt::Key_Home: return goToEnd(diagram().bounds.top());
    case Qt::Key_End: return goToEnd(diagram().bounds.bottom());
    case Qt::Key_Return:
    case Qt::Key_Enter: return _diagramModel.enter(_diagramModel.selectedBox(_side), _side);
    case Qt::Key_Backspace: return leaveGraph(_diagramModel.document());
    case Qt::Key_Escape: return _grabbed ? dropGesture() : _diagramModel.document().selectionModel().select({});
    default: QWidget::keyPressEvent(event);
    }
}

} // namespace gs::views
