// The part of Canvas that paints, and that knows what is where.
#include "views/canvas/canvas.h"

#include "views/canvas/picking.h"
#include "views/drawing/picture/overview.h"
#include "views/drawing/words.h"

#include <QPainter>

namespace gs::views {

Canvas::Canvas(Editing& editing, Side side, QWidget* parent)
    : QWidget(parent), _editing(editing), _diagramModel(editing.diagramModel()), _camera(_diagramModel.camera()),
      _side(side) {
    setObjectName(side == Side::Before ? "before" : "after");
    setAccessibleName(side == Side::Before ? "Graph before the step" : "Graph");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&_diagramModel, &DiagramModel::diagramChanged, this, [this] {
        _fork = {};
        hover({});
        _wire ? dropGesture() : update();
    });
    connect(&_diagramModel.document(), &Document::moved, this, &Canvas::dropGesture);
    connect(&editing, &Editing::placeWanted, this, [this](QPoint& place) {
        if (hasFocus())
            place = mapToGlobal(placeOfSelection());
    });
    connect(&_diagramModel, &DiagramModel::emphasisChanged, this, qOverload<>(&Canvas::update));
    connect(&_camera, &Camera::moved, this, qOverload<>(&Canvas::update));
}

/// Of two canvases, the left one has it, below its caption.
Gutter Canvas::gutter() const {
    const QRectF area = QRectF(rect()).adjusted(8, _diagramModel.isSplit() ? 36 : 8, 0, -8);
    return {_diagramModel.diagram(), transform(), shownSide() == Side::After ? QRectF() : area};
}

BoxId Canvas::boxUnder(QPointF position) const {
    return boxAt(_diagramModel.diagram(), transform().inverted().map(position), shownSide());
}

LinkId Canvas::linkUnder(QPointF position) const {
    if (detailAt(_camera.zoom()) == Detail::Colours)
        return {};
    return linkAt(_diagramModel.diagram(), transform().inverted().map(position), 5 / _camera.zoom(), shownSide());
}

Selection Canvas::selectionUnder(QPointF position) const {
    if (const BoxId box = boxUnder(position))
        return selectionOf(_diagramModel.diagram(), box, shownSide());
    const LinkId id = linkUnder(position);
    if (!id)
        return {};
    const Link& link = _diagramModel.diagram().links[id];
    return {{}, link.value, link.mark == Mark::Removed ? Side::Before : Side::After,  {},
            {}, {},         socketOf(_diagramModel.diagram(), _editing.model(), link)};
}

QPoint Canvas::placeOfSelection() const {
    const BoxId box = _diagramModel.selectedBox();
    const QPointF place =
        box ? transform().map(_diagramModel.diagram().boxes[box].frame.bottomLeft()) + QPointF(0, 10) : middle();
    return (QRectF(rect()).contains(place) ? place : middle()).toPoint();
}

QString Canvas::toolTipAt(QPointF position) const {
    const Diagram& diagram = _diagramModel.diagram();
    if (const BlockId block = gutter().blockAt(position))
        return toolTipFor("Fold " + qtName(diagram.outline.blocks[block].label) + '\n' +
                          qt(formatCount(diagram.outline.blocks[block].size, "operator")));
    if (const BoxId box = boxUnder(position))
        return toolTipFor(diagram.describe(box, shownSide()) +
                          (diagram.boxes[box].block ? "\nDouble-click to unfold." : ""));
    const LinkId link = linkUnder(position);
    return link ? toolTipFor(qt(toString(diagram.links[link].tensor->type)) + '\n' +
                             qtName(diagram.links[link].tensor->name))
                : QString();
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    const Diagram& diagram = _diagramModel.diagram();
    const Gutter brackets = gutter();
    QPainter painter(this);
    painter.fillRect(rect(), theme().canvas);
    painter.setTransform(transform());
    drawScene(painter, {diagram, theme(), _diagramModel.emphasis(shownSide()), shownSide(), _camera.visible(_side),
                        brackets.right() / _camera.zoom()});
    painter.resetTransform();
    brackets.paint(painter, _hoveredBlock);
    paintGesture(painter);
    if (_diagramModel.isSplit())
        paintNote(painter, _side == Side::Before ? "Before" : "After", Qt::AlignTop);
    if (!diagram.trouble.isEmpty() && _side == Side::After)
        paintNote(painter, "Roughly placed: " + diagram.trouble, Qt::AlignBottom);
    if (diagram.boxes.empty()) {
        painter.setPen(theme().muted);
        painter.drawText(rect(), Qt::AlignCenter,
                         _diagramModel.isLayingOut() ? "Laying out the graph…" : "This graph is empty.");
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

/// Those of the box under the mouse, and of the selected one.
std::vector<Handle> Canvas::handles() const {
    if (!canEdit() || detailAt(_camera.zoom()) != Detail::Everything)
        return {};
    std::vector<Handle> all = handlesOf(_diagramModel.diagram(), _editing.model(), _hoveredBox);
    std::ranges::copy(handlesOf(_diagramModel.diagram(), _editing.model(), _diagramModel.selectedBox()),
                      std::back_inserter(all));
    return all;
}

std::optional<Handle> Canvas::handleUnder(QPointF position) const {
    for (const Handle& handle : handles())
        if (QLineF(transform().map(handle.place), position).length() <= 7)
            return handle;
    return std::nullopt;
}

void Canvas::paintGesture(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().accent.strong, 1.5));
    painter.setBrush(theme().surface);
    for (const Handle& handle : handles())
        painter.drawEllipse(transform().map(handle.place), 4.5, 4.5);
    if (_wire)
        _wire->paint(painter, transform(), rect());
    if (!_band)
        return;
    QColor wash = theme().accent.strong;
    wash.setAlphaF(0.1F);
    painter.setPen(theme().accent.strong);
    painter.setBrush(wash);
    painter.drawRect(_band->normalized());
}

} // namespace gs::views
