#pragma once

#include "views/canvas/editing/editing.h"

class QPainter;

namespace gs::views {

/// A Handle is the dot below a card, from which a wire is pulled.
struct Handle {
    ValueId tensor;
    /// The place is in diagram coordinates.
    QPointF place;
};

/// An operator has one handle for each result, and an input has one.
std::vector<Handle> handlesOf(const Diagram& diagram, const Model& model, BoxId id);

/// A WireDrag is a wire being pulled from a result to an operand. It always knows what letting go would do.
class WireDrag {
public:
    WireDrag(Editing& editing, Handle source) : _editing(editing), _source(source), _end(source.place) {}

    void moveTo(QPointF point, BoxId box);
    /// The note names the operand under the wire, or says why the wire cannot go there.
    QString note() const;
    void paint(QPainter& painter, const QTransform& transform, const QRect& room) const;
    /// The result is empty if the wire is over no operand.
    std::optional<Result<Edit>> takeEdit() { return std::exchange(_edit, std::nullopt); }

private:
    std::optional<edit::Socket> socketAt(QPointF point, BoxId id) const;

    Editing& _editing;
    Handle _source;
    QPointF _end;
    std::optional<edit::Socket> _socket;
    std::optional<Result<Edit>> _edit;
};

/// The result is where the link ends. It is empty at a folded block.
std::optional<edit::Socket> socketOf(const Diagram& diagram, const Model& model, const Link& link);

} // namespace gs::views
