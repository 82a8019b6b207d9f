#pragma once

#include "views/canvas/editing/editing.h"

class QPainter;

namespace gs::views {

/// The dot below a card, from which a wire is pulled.
struct Handle {
    ValueId tensor;
    /// In the diagram.
    QPointF place;
};

/// One for each result of an operator, and one for an input.
std::vector<Handle> handlesOf(const Diagram& diagram, const Model& model, BoxId id);

/// A wire on its way from a result to an operand. It knows at each moment what letting go would do.
class WireDrag {
public:
    WireDrag(Editing& editing, Handle source) : _editing(editing), _source(source), _end(source.place) {}

    void moveTo(QPointF point, BoxId box);
    /// The operand that it is over, or why it cannot go there.
    QString note() const;
    void paint(QPainter& painter, const QTransform& transform, const QRect& room) const;
    /// Nothing if it is over no operand.
    std::optional<Result<Edit>> takeEdit() { return std::exchange(_edit, std::nullopt); }

private:
    std::optional<edit::Socket> socketAt(QPointF point, BoxId id) const;

    Editing& _editing;
    Handle _source;
    QPointF _end;
    std::optional<edit::Socket> _socket;
    std::optional<Result<Edit>> _edit;
};

/// Where the link ends. Nothing at a folded block.
std::optional<edit::Socket> socketOf(const Diagram& diagram, const Model& model, const Link& link);

} // namespace gs::views
