#include "views/canvas/canvas.h"

#include "views/canvas/painter.h"
#include "views/theme.h"
#include "views/words.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace gs::views {

Canvas::Canvas(Stage& stage, Side side) : _stage(stage), _side(side) {
    setObjectName(side == Side::Before ? "before" : "after");
    setAccessibleName(side == Side::Before ? "Graph before the step" : "Graph");
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&stage, &Stage::diagramChanged, this, qOverload<>(&Canvas::update));
    connect(&stage, &Stage::cameraChanged, this, qOverload<>(&Canvas::update));
    connect(&stage, &Stage::marksChanged, this, qOverload<>(&Canvas::update));
}

QTransform Canvas::transform() const {
    const QPoint origin = (middle() - _stage.centre() * _stage.zoom()).toPoint();
    return QTransform::fromTranslate(origin.x(), origin.y()).scale(_stage.zoom(), _stage.zoom());
}

const Box* Canvas::boxAt(QPointF position) const {
    const QPointF point = transform().inverted().map(position);
    for (const Box& box : _stage.diagram().boxes)
        if (box.frame.contains(point) && cardShown(box, shownSide()))
            return &box;
    return nullptr;
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().canvas);
    painter.setTransform(transform());
    paintDiagram(painter, _stage.diagram(),
                 {shownSide(), transform().inverted().mapRect(QRectF(rect())), _stage.zoom(), _stage.selectedBox(),
                  _stage.tags(shownSide())});
    painter.resetTransform();
    if (_stage.isSplit())
        paintNote(painter, _side == Side::Before ? "Before" : "After", Qt::AlignTop);
    if (const QString& reason = _stage.diagram().plainRowsReason; !reason.isEmpty() && _side == Side::After)
        paintNote(painter, "In plain rows: " + reason, Qt::AlignBottom);
    if (_stage.diagram().boxes.empty()) {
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
        const Box* box = boxAt(help->pos());
        QToolTip::showText(help->globalPos(), box ? toolTipFor(cardShown(*box, shownSide())->toolTip) : QString(),
                           this);
        return true;
    }
    if (event->type() == QEvent::NativeGesture) {
        const auto* gesture = static_cast<QNativeGestureEvent*>(event);
        if (gesture->gestureType() == Qt::ZoomNativeGesture)
            _stage.zoomBy(1 + gesture->value(), gesture->position() - middle());
        return true;
    }
    return QWidget::event(event);
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    _grabbed = event->position();
    _hasDragged = false;
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    if (!_grabbed ||
        (!_hasDragged && (event->position() - *_grabbed).manhattanLength() < QApplication::startDragDistance()))
        return;
    _hasDragged = true;
    setCursor(Qt::ClosedHandCursor);
    _stage.pan(event->position() - *std::exchange(_grabbed, event->position()));
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    unsetCursor();
    // While a layout is under way, the boxes are those of another state.
    if (!std::exchange(_grabbed, std::nullopt) || _hasDragged || event->button() != Qt::LeftButton ||
        _stage.isLayingOut())
        return;
    const Box* box = boxAt(event->position());
    Document& document = _stage.document();
    // A node that the step left alone is the same on both sides, and the rules can be asked about it.
    const bool isOfBefore = box && (!box->after || (shownSide() == Side::Before && box->mark != Mark::None));
    document.select(box ? Selection{box->node, box->port, isOfBefore ? Side::Before : Side::After} : Selection{});
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    Document& document = _stage.document();
    const Box* box = boxAt(event->position());
    if (const Shared<Node> node = box && !_stage.isLayingOut() ? document.model().find(box->node) : nullptr)
        if (const std::vector<GraphId> called = calledGraphs(*node); !called.empty())
            document.showGraph(called.front());
}

void Canvas::wheelEvent(QWheelEvent* event) {
    constexpr qreal zoomPerNotch = 1.2;
    const qreal notches = event->angleDelta().y() / 120.0;
    if (event->modifiers() & Qt::ShiftModifier)
        _stage.pan({0, notches * 120});
    else
        _stage.zoomBy(std::pow(zoomPerNotch, notches), event->position() - middle());
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    constexpr qreal stride = 60;
    switch (event->key()) {
    case Qt::Key_Left: return _stage.pan({stride, 0});
    case Qt::Key_Right: return _stage.pan({-stride, 0});
    case Qt::Key_Up: return _stage.pan({0, stride});
    case Qt::Key_Down: return _stage.pan({0, -stride});
    case Qt::Key_PageUp: return _stage.pan({0, height() - stride});
    case Qt::Key_PageDown: return _stage.pan({0, stride - height()});
    case Qt::Key_Escape: return _stage.document().select({});
    default: QWidget::keyPressEvent(event);
    }
}

GraphView::GraphView(Stage& stage)
    : _stage(stage), _before(new Canvas(stage, Side::Before)), _after(new Canvas(stage, Side::After)) {
    _before->setParent(this);
    _after->setParent(this);
    setFocusProxy(_after);
    setMinimumSize(240, 160);
    connect(&stage, &Stage::diagramChanged, this, &GraphView::arrange);
}

void GraphView::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void GraphView::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).fillRect(rect(), theme().border);
}

/// By hand, since the camera must know the canvases' size before a layout manager would have set it.
void GraphView::arrange() {
    const int half = _stage.isSplit() ? width() / 2 : 0;
    _before->setVisible(_stage.isSplit());
    _before->setGeometry(0, 0, std::max(half - 1, 0), height());
    _after->setGeometry(half, 0, width() - half, height());
    _stage.setViewSize(_after->size());
}

} // namespace gs::views
