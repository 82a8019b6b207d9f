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

BlockId Canvas::scopeLabelUnder(QPointF position) const {
    if (detailAt(_camera.zoom()) != Detail::Everything)
        return {};
    return scopeLabelAt(diagram(), transform().inverted().map(position));
}

BoxId Canvas::boxUnder(QPointF position) const {
    return boxAt(diagram(), transform().inverted().map(position), shownSide());
}

LinkId Canvas::linkUnder(QPointF position) const {
    if (detailAt(_camera.zoom()) == Detail::Colours)
        return {};
    return linkAt(diagram(), transform().inverted().map(position), 5 / _camera.zoom(), shownSide());
}

Selection Canvas::selectionUnder(QPointF position) const {
    if (const BoxId box = boxUnder(position))
        return selectionOf(diagram(), box, shownSide());
    const LinkId id = linkUnder(position);
    if (!id)
        return {};
    const Link& link = diagram().links[id];
    return {{},
            link.value,
            link.mark == Mark::Removed ? Side::Before : Side::After,
            {},
            {},
            {},
            socketOf(diagram(), _editing.model(), link)};
}

QPoint Canvas::placeOfSelection() const {
    const BoxId box = _diagramModel.selectedBox(_side);
    const QPointF place = box ? transform().map(diagram().boxes[box].frame.bottomLeft()) + QPointF(0, 10) : middle();
    return (QRectF(rect()).contains(place) ? place : middle()).toPoint();
}

QString Canvas::toolTipAt(QPointF position) const {
    const Diagram& diagram = _diagramModel.diagram(_side);
    if (const BlockId block = scopeLabelUnder(position))
        return toolTipFor("Fold " + qtName(diagram.outline.blocks[block].label) + '\n' +
                          qt(formatCount(diagram.outline.blocks[block].size, "operator")));
    if (const BoxId box = boxUnder(position)) {
        QStringList lines{diagram.describe(box, shownSide())};
        if (const Shade* shade = diagram.shadeOf(box, shownSide()); shade && !shade->figure.isEmpty())
            lines.append(shade->figure);
        if (const BlockId block = diagram.boxes[box].block)
            lines.append(diagram.outline.blocks[block].isAside ? "Double-click to see the whole graph."
                                                               : "Double-click to unfold.");
        return toolTipFor(lines.join('\n'));
    }
    const LinkId link = linkUnder(position);
    return link ? toolTipFor(qt(toString(diagram.links[link].tensor->type)) + '\n' +
                             qtName(diagram.links[link].tensor->name))
                : QString();
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    const Diagram& diagram = _diagramModel.diagram(_side);

    QPainter painter(this);
    painter.fillRect(rect(), theme().canvas);
    painter.setTransform(transform());
    drawScene(painter, {diagram, theme(), _diagramModel.emphasis(shownSide()), shownSide(), _camera.visible(_side),
                        _hoveredBlock});
    painter.resetTransform();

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
    const QRect frame = painter.fontMetrics().boundingRect(rect().adjusted(14, 10, -14, -40),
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
    std::vector<Handle> all = handlesOf(diagram(), _editing.model(), _hoveredBox);
    std::ranges::copy(handlesOf(diagram(), _editing.model(), _diagramModel.selectedBox(_side)),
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
