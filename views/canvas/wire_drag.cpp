#include "views/canvas/wire_drag.h"

#include "views/drawing/layout/metrics.h"
#include "views/drawing/picture/close_up.h"
#include "views/drawing/words.h"

#include <QPainter>

namespace gs::views {
namespace {

std::optional<edit::Socket> outputSocket(const Model& model, GraphId graph, ValueId port) {
    const std::vector<ValueId>& outputs = model[graph].outputs;
    const auto position = static_cast<std::size_t>(std::ranges::find(outputs, port) - outputs.begin());
    return position < outputs.size() ? std::optional(edit::Socket{{}, position}) : std::nullopt;
}

} // namespace

std::vector<Handle> handlesOf(const Diagram& diagram, const Model& model, BoxId id) {
    constexpr std::size_t mostHandles = 8;
    if (!id || !diagram.boxes[id].after || diagram.boxes[id].block ||
        (diagram.boxes[id].port && !diagram.incoming[id].empty()))
        return {};
    const Box& box = diagram.boxes[id];
    const std::vector<ValueId> tensors = box.port ? std::vector{box.port} : model[box.node].results;
    const auto count = static_cast<qreal>(std::min(tensors.size(), mostHandles));
    std::vector<Handle> handles;
    for (qreal offset = (1 - count) / 2; offset < count / 2; ++offset)
        handles.push_back({tensors[handles.size()], {box.frame.center().x() + 15 * offset, box.frame.bottom()}});
    return handles;
}

std::optional<edit::Socket> socketOf(const Diagram& diagram, const Model& model, const Link& link) {
    const Box& box = diagram.boxes[link.to];
    if (box.block || !link.isOn(Side::After))
        return std::nullopt;
    return box.node ? edit::Socket{box.node, link.operand} : outputSocket(model, diagram.graph, box.port);
}

/// A constant's row stands for that operand. Elsewhere it is one that is missing, or that of the nearest arrow.
std::optional<edit::Socket> WireDrag::socketAt(QPointF point, BoxId id) const {
    const Diagram& diagram = _editing.diagramModel().diagram();
    const Model& model = _editing.model();
    if (!id || !diagram.boxes[id].after || diagram.boxes[id].block)
        return std::nullopt;
    const Box& box = diagram.boxes[id];
    if (box.port)
        return diagram.incoming[id].empty() ? std::nullopt : outputSocket(model, diagram.graph, box.port);
    const std::vector<Card::Row>& rows = diagram.cards[box.after].rows;
    const qreal row = (point.y() - box.frame.top() - metrics::headerHeight - metrics::rowMargin) / metrics::rowHeight;
    if (row >= 0 && row < static_cast<qreal>(rows.size()) && rows[static_cast<std::size_t>(row)].operand)
        return edit::Socket{box.node, *rows[static_cast<std::size_t>(row)].operand};
    const Node& node = model[box.node];
    const std::vector<Parameter>& parameters = info(node.op).operands;
    for (std::size_t position = 0; position < parameters.size(); ++position)
        if (parameters[position].arity == Parameter::Arity::One &&
            (position >= node.operands.size() || !node.operands[position]))
            return edit::Socket{box.node, position};
    const Link* nearest = nullptr;
    const auto distanceOf = [&](const Link& link) { return std::abs(link.track.points.back().x() - point.x()); };
    for (const LinkId link : diagram.incoming[id])
        if (diagram.links[link].isOn(Side::After) &&
            (!nearest || distanceOf(diagram.links[link]) < distanceOf(*nearest)))
            nearest = &diagram.links[link];
    return nearest                 ? socketOf(diagram, model, *nearest)
           : node.operands.empty() ? std::nullopt
                                   : std::optional(edit::Socket{box.node, 0});
}

void WireDrag::moveTo(QPointF point, BoxId box) {
    _end = point;
    if (const auto socket = socketAt(point, box); std::exchange(_socket, socket) != socket)
        _edit = socket ? std::optional(edit::rewire(_editing.model(), *socket, _source.tensor)) : std::nullopt;
}

QString WireDrag::note() const {
    if (!_edit)
        return "Drop it on an operator, on a constant’s row, or on an output.";
    if (!*_edit)
        return sentence(_edit->error().message);
    const Shared<Node>& node = _editing.model().find(_socket->node);
    return node ? qt(fmt::format("Becomes the {} of this {}", parameterName(info(node->op).operands, _socket->position),
                                 titleOf(*node)))
                : "Becomes this output";
}

void WireDrag::paint(QPainter& painter, const QTransform& transform, const QRect& room) const {
    const Tone& tone = !_edit ? theme().accent : *_edit ? theme().added : theme().removed;
    const std::array ends{transform.map(_source.place), transform.map(_end)};
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(pathThrough(ends), QPen(tone.strong, 2, _edit && *_edit ? Qt::SolidLine : Qt::DashLine));
    painter.setFont(interfaceFont(12));
    QRect frame = painter.fontMetrics().boundingRect({0, 0, 240, 0}, Qt::TextWordWrap, note()).adjusted(-8, -5, 8, 5);
    frame.moveTo(std::min(static_cast<int>(ends[1].x()) + 16, room.right() - frame.width() - 4),
                 std::min(static_cast<int>(ends[1].y()) + 18, room.bottom() - frame.height() - 4));
    painter.setPen(tone.strong);
    painter.setBrush(tone.pale);
    painter.drawRoundedRect(QRectF(frame).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    painter.drawText(frame.adjusted(8, 5, -7, -5), Qt::TextWordWrap, note());
}

} // namespace gs::views
