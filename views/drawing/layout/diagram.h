#pragma once

#include "core/base/short_names.h"
#include "core/debugger/colouring.h"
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

/// A Card is what a box shows. Boxes that look alike share one, and its texts fit its size.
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
    /// An operator's rows are the constants and variables among its operands, and some of its attributes. If names are
    /// shown, the first row is left blank for the name.
    std::vector<Row> rows;
    /// The footer names the fused activation.
    QString footer;
    QSizeF size;
    /// The card of what an excerpt leaves out has no family.
    bool isContext = false;
};

struct Label {
    QString text;
    qreal width = 0;
};

/// A Box is a node, an input, an output or a folded block, as it is before and after a step.
struct Box {
    NodeId node;
    ValueId port;
    BlockId block;
    CardId before;
    CardId after;
    Mark mark = Mark::None;
    /// A box is involved if the step changed it, or one of its edges.
    bool isInvolved = false;
    /// The box takes its name from this value, which is the port or the node's first result.
    Shared<Value> namesake;
    /// `makeDiagram` sets the frame's size, and the layout sets its place.
    QRectF frame;
    /// If the node stands where a removed one stood, the box shows that one before the step.
    NodeId replaced;
    Shared<Value> replacedNamesake;

    NodeId nodeOn(std::optional<Side> side) const { return replaced && side == Side::Before ? replaced : node; }
    Mark markOn(std::optional<Side> side) const { return replaced && side == Side::Before ? Mark::Removed : mark; }
    const Shared<Value>& namesakeOn(std::optional<Side> side) const {
        return replaced && side == Side::Before ? replacedNamesake : namesake;
    }
    /// Without a side, the result is the newest card. It is empty if the box is not on the given side.
    CardId cardOn(std::optional<Side> side) const { return side == Side::Before || (!side && !after) ? before : after; }
};

/// A Track is the way that a link takes. Points with the same x or the same y are joined by a line, and others by an
/// S-curve.
struct Track {
    std::vector<QPointF> points;
    /// The frame is empty where the label would be in the way, or already stands on another link.
    QRectF labelFrame;
};

struct Link {
    BoxId from;
    BoxId to;
    /// The link carries this result of its source. `operand` is the first operand of its target that reads it.
    std::uint32_t result = 0;
    std::uint32_t operand = 0;
    /// At a folded block, this is the first of all the values that the link carries.
    ValueId value;
    Mark mark = Mark::None;
    LabelId label;
    /// This label is set where the step changes the shape that the link carries.
    LabelId labelBefore;
    Shared<Value> tensor;

    // The layout fills in the rest.

    /// If the link has a lane, its track has six points: it goes down, across, along the lane, across and down.
    LaneId lane;
    Track track;
    /// The shortcut goes straight down. It exists if only boxes of the step's other side are in the way.
    Shared<Track> shortcut;
    /// The bounds enclose the track and its label.
    QRectF bounds;

    bool isOn(std::optional<Side> side) const {
        return !side || mark != (side == Side::Before ? Mark::Added : Mark::Removed);
    }
    LabelId labelOn(std::optional<Side> side) const {
        return side == Side::Before && labelBefore ? labelBefore : label;
    }
    const Track& trackOn(std::optional<Side> side) const { return side && shortcut ? *shortcut : track; }
};

/// A Lane is where long links run, beside the rows that they pass.
struct Lane {
    qreal x = 0;
    /// A cable stands for more lanes than an eye could follow. Its links name their tensors as they leave it.
    bool isCable = false;
};

/// A ScopeBox encloses operators of one open block, and no others.
struct ScopeBox {
    BlockId block;
    QRectF frame;
    QString label;
};

/// A Shade is a box's colour under a colouring, with the figure that it stands for.
struct Shade {
    std::uint8_t level = 0;
    QString figure;
};

struct Legend {
    Colouring colouring = Colouring::Family;
    QString title;
    /// Each level has a label.
    std::map<std::uint8_t, QString> entries;
};

/// A Diagram shows a graph before and after a step in one picture, so that what stays has one place on both sides.
struct Diagram {
    GraphId graph;
    bool hasBothSides = false;
    bool hasMarks = false;
    /// An excerpt is laid out tightly.
    bool isExcerpt = false;
    /// This is null unless the cards show names.
    Shared<ShortNames> names;
    Indexed<CardId, Card> cards;
    Indexed<LabelId, Label> labels;
    Indexed<BoxId, Box> boxes;
    Indexed<LinkId, Link> links;
    /// A box's incoming links are in the order of its operands.
    Grouped<BoxId, LinkId> incoming;
    Grouped<BoxId, LinkId> outgoing;
    Outline outline;
    /// A node has its own box, or that of the folded block around it. A node that only unpacks weights has the box of
    /// their reader.
    Indexed<NodeId, BoxId> boxOfNode;

    // The layout fills in the rest.
    Indexed<LaneId, Lane> lanes;
    /// A scope box comes before those inside it.
    std::vector<ScopeBox> scopes;
    QRectF bounds;
    /// If some boxes could not be placed and stand in their plain order, this says why.
    QString trouble;

    // A Shading fills these in. There are no shades while the cards have the colours of their families.
    Legend legend;
    Indexed<BoxId, Shade> shadesBefore;
    Indexed<BoxId, Shade> shadesAfter;
    /// The remark points out the box that matters most.
    std::pair<BoxId, QString> remark;

    /// The result is null if there are no shades.
    const Shade* shadeOf(BoxId id, std::optional<Side> side) const;
    /// The frame is as tall as the card of that side.
    QRectF frameOf(const Box& box, std::optional<Side> side) const;
    /// This finds the innermost block that the box is a part of.
    BlockId blockAround(BoxId id) const;

    /// The result is empty unless the value is an input or an output.
    BoxId boxOfPort(ValueId port) const;
    /// `describe` says what the box stands for, in a few lines of plain text.
    QString describe(BoxId id, std::optional<Side> side) const;
};

enum class Sides : std::uint8_t { Both, AfterOnly };

/// A Subject is what a diagram is to show.
struct Subject {
    /// The model is as the patch left it.
    const Model& model;
    GraphId graph;
    const Patch& patch;
    /// With `AfterOnly`, the patch only tells which boxes are involved.
    Sides sides = Sides::AfterOnly;
    Unrollings unrollings;
    Folding folding{.others = Folding::Others::Open};
    /// If this is true, blocks that the user left alone open to show the patch.
    bool opensForPatch = true;
    /// With both sides, this leaves out what only the other side has.
    std::optional<Side> only;
    /// If this is true, a removed node and the one that takes its place share a box.
    bool joinsReplacements = false;
    /// If this is true, each card has room for a figure beside its title.
    bool hasRoomForFigures = false;
    /// If this is set, the cards show names.
    Shared<ShortNames> names;
    const ExcerptPlan* excerpt = nullptr;
};

Diagram makeDiagram(const Subject& subject);

} // namespace gs::views
