#pragma once

#include "views/drawing/layout/outline.h"

#include <QRectF>
#include <QString>

namespace gs::views {

struct Box;
struct Card;
struct Label;
struct Lane;
struct Link;

using BoxId = Id<Box>;
using CardId = Id<Card>;
using LabelId = Id<Label>;
using LaneId = Id<Lane>;
using LinkId = Id<Link>;

enum class Mark : std::uint8_t { None, Removed, Added, Changed };

/// What a box shows. Boxes that look alike share one, and its texts fit its size.
struct Card {
    enum class Kind : std::uint8_t { Operator, Port, Block };

    struct Row {
        QString label;
        QString value;
        bool isChanged = false;
        std::optional<std::size_t> operand;
    };

    Kind kind = Kind::Operator;
    Family family = Family::Opaque;
    QString title;
    /// Of an operator: the constants and variables among its operands.
    std::vector<Row> rows;
    /// The fused activation.
    QString footer;
    QSizeF size;
};

struct Label {
    QString text;
    qreal width = 0;
};

/// A node, an input, an output or a folded block, as it is before and after a step.
struct Box {
    NodeId node;
    ValueId port;
    BlockId block;
    CardId before;
    CardId after;
    Mark mark = Mark::None;
    /// Whether the step changed it, or one of its edges.
    bool isInvolved = false;
    /// The port, or the node's first result.
    Shared<Value> namesake;
    /// The size comes with the diagram, and the place with the layout.
    QRectF frame;

    /// Without a side, the newest. Empty if the box is not on that side.
    CardId cardOn(std::optional<Side> side) const { return side == Side::Before || (!side && !after) ? before : after; }
};

/// Points that are level or plumb with each other are joined by a line, and others by an S-curve.
struct Track {
    std::vector<QPointF> points;
    /// Empty where the label would be in the way, or stands on another link already.
    QRectF labelFrame;
};

struct Link {
    BoxId from;
    BoxId to;
    /// Which of its source's results it carries, and the first operand of its target that reads that.
    std::uint32_t result = 0;
    std::uint32_t operand = 0;
    /// At a folded block, the first of all that it carries.
    ValueId value;
    Mark mark = Mark::None;
    LabelId label;
    /// Where the step changes the shape that it carries.
    LabelId labelBefore;
    Shared<Value> tensor;

    // From the layout.
    /// If it has one, its track has six points: down, across, along the lane, across and down.
    LaneId lane;
    Track track;
    /// Straight down, if only boxes of the step's other side are in the way.
    Shared<Track> shortcut;
    /// Of the track and its label.
    QRectF bounds;

    bool isOn(std::optional<Side> side) const {
        return !side || mark != (side == Side::Before ? Mark::Added : Mark::Removed);
    }
    LabelId labelOn(std::optional<Side> side) const {
        return side == Side::Before && labelBefore ? labelBefore : label;
    }
    const Track& trackOn(std::optional<Side> side) const { return side && shortcut ? *shortcut : track; }
};

/// Where long links run, beside the rows that they pass.
struct Lane {
    qreal x = 0;
    /// Whether it stands for more lanes than an eye could follow. Its links then name their tensors as they leave.
    bool isCable = false;
};

/// The height over which an open block makes up much of the picture.
struct Stretch {
    BlockId block;
    qreal top = 0;
    qreal bottom = 0;
};

/// A graph before and after a step in one picture, so that what stays has one place on both sides.
struct Diagram {
    GraphId graph;
    bool hasBothSides = false;
    bool hasMarks = false;
    Indexed<CardId, Card> cards;
    Indexed<LabelId, Label> labels;
    Indexed<BoxId, Box> boxes;
    Indexed<LinkId, Link> links;
    /// In the order of the operands.
    Grouped<BoxId, LinkId> incoming;
    Grouped<BoxId, LinkId> outgoing;
    Outline outline;
    /// Its own, or that of the folded block around it. A node that only unpacks weights has that of their reader.
    Indexed<NodeId, BoxId> boxOfNode;

    // From the layout.
    Indexed<LaneId, Lane> lanes;
    std::vector<Stretch> stretches;
    QRectF bounds;
    /// Why some boxes stand as they came, if they do.
    QString trouble;

    /// Empty unless the value is an input or an output.
    BoxId boxOfPort(ValueId port) const;
    /// What the box stands for, in a few lines of plain text.
    QString describe(BoxId id, std::optional<Side> side) const;
};

enum class Sides : std::uint8_t { Both, AfterOnly };

/// What a diagram is to show.
struct Subject {
    /// As the patch left it.
    const Model& model;
    GraphId graph;
    const Patch& patch;
    /// With `AfterOnly`, the patch only tells which boxes are involved.
    Sides sides = Sides::AfterOnly;
    Unrollings unrollings;
    Folding folding{.others = Folding::Others::Open};
    /// Whether blocks that the user left alone open to show the patch.
    bool opensForPatch = true;
};

Diagram makeDiagram(const Subject& subject);

} // namespace gs::views
