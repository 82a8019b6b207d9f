#pragma once

#include "core/ops/op.h"

#include <QPainterPath>
#include <QString>

namespace gs::views {

enum class Mark : std::uint8_t { None, Removed, Added, Changed };

/// What a box shows.
struct Card {
    struct Row {
        QString label;
        QString value;
        bool isChanged = false;
    };

    /// Nothing for an input or an output.
    std::optional<Family> family;
    QString title;
    /// The constants and variables among the operands.
    std::vector<Row> rows;
    /// The fused activation.
    QString footer;
    QString toolTip;
};

/// A node, an input or an output, as it is before and after a step.
struct Box {
    NodeId node;
    ValueId port;
    std::optional<Card> before;
    std::optional<Card> after;
    Mark mark = Mark::None;
    /// Whether the step changed it, or one of its edges.
    bool isInvolved = false;
    /// The size comes with the diagram, and the place with the layout.
    QRectF frame;

    const std::optional<Card>& on(Side side) const { return side == Side::Before ? before : after; }
};

struct Track {
    QPainterPath path;
    /// Empty where the label would be in the way, or stands on another link already.
    QRectF labelFrame;
};

struct Link {
    std::size_t from = 0;
    std::size_t to = 0;
    /// Which of its source's results it carries.
    std::size_t result = 0;
    Mark mark = Mark::None;
    QString label;
    qreal labelWidth = 0;

    // From the layout.
    Track track;
    /// Straight down, if only boxes of the step's other side are in the way.
    std::optional<Track> shortcut;
};

/// A graph before and after a step in one picture, so that what stays has one place on both sides.
struct Diagram {
    std::vector<Box> boxes;
    std::vector<Link> links;
    QRectF bounds;
    /// Why the boxes stand in plain rows, if they do.
    QString plainRowsReason;
};

enum class Sides : std::uint8_t { Both, AfterOnly };

/// `model` is as the patch left it. With `AfterOnly`, the patch only tells which boxes are involved.
Diagram makeDiagram(const Model& model, GraphId graph, const Patch& patch, Sides sides);

} // namespace gs::views
