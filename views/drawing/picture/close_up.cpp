#include "views/drawing/picture/close_up.h"

#include "views/drawing/picture/wires.h"

#include <algorithm>

namespace gs::views {
namespace {

using metrics::Type;

constexpr qreal cardRadius = 6;

QRectF growFrame(const QRectF& frame, qreal margin) {
    return frame.adjusted(-margin, -margin, margin, margin);
}

QRectF insetByPadding(const QRectF& strip) {
    return strip.adjusted(metrics::padding, 0, -metrics::padding, 0);
}

struct BadgeText {
    const char* sign;
    const char* word;
};

BadgeText badgeTextOf(Mark mark) {
    switch (mark) {
    case Mark::Removed: return {"−", "Removed"};
    case Mark::Added: return {"+", "Added"};
    default: return {"~", "Changed"};
    }
}

qreal cornerOf(const Card& card) {
    return card.kind == Card::Kind::Port ? metrics::headerHeight / 2 : cardRadius;
}

/// A CardDrawer draws one card, with its top left corner at the origin.
class CardDrawer {
public:
    CardDrawer(Surface& surface, const Theme& theme, const Card& card, QSizeF size)
        : _surface(surface), _theme(theme), _card(card), _frame({}, size) {}

    void draw(Detail detail, bool isDimmed) {
        if (_card.kind == Card::Kind::Block)
            for (const qreal offset : {6, 3})
                _surface.box(growFrame(_frame, -0.5).translated(offset, offset), cardRadius, _theme.surface,
                             {_theme.faint});
        if (_card.kind == Card::Kind::Port)
            drawPort();
        else if (detail == Detail::Everything)
            drawInFull();
        else
            drawTitleAlone();
        if (isDimmed) {
            QColor veil = _theme.canvas;
            veil.setAlphaF(0.45F);
            const qreal stack = _card.kind == Card::Kind::Block ? 6 : 0;
            _surface.box(_frame.adjusted(-1, 0, 1 + stack, stack), cornerOf(_card), veil, {});
        }
    }

private:
    void drawPort() {
        _surface.box(growFrame(_frame, -0.5), cornerOf(_card), _theme.neutral.pale, {_theme.faint});
        _surface.text(_frame, _card.title, Type::Row, _theme.text, Qt::AlignHCenter);
    }

    void drawTitleAlone() {
        _surface.box(_frame, cardRadius, _theme.family(_card.family), {});
        _surface.text(_frame, metrics::elideText(_card.title, Type::DistantTitle, _frame.width() - 6, Qt::ElideRight),
                      Type::DistantTitle, Qt::white, Qt::AlignHCenter);
    }

    /// A strip lies at the top or the bottom of the card, and only its outer corners are round.
    void drawStrip(const QRectF& strip, const QColor& colour) {
        _surface.box(strip, cardRadius, colour, {});
        if (strip != _frame)
            _surface.box(strip.top() > 0 ? strip.adjusted(0, 0, 0, -cardRadius) : strip.adjusted(0, cardRadius, 0, 0),
                         0, colour, {});
    }

    void drawInFull() {
        using namespace metrics;
        const QRectF header(0, 0, _frame.width(), headerHeight);
        if (header != _frame)
            _surface.box(growFrame(_frame, -0.5), cardRadius, _theme.surface, {_theme.faint});
        drawStrip(header, _theme.family(_card.family));
        _surface.text(insetByPadding(header), _card.title, Type::Title, Qt::white, Qt::AlignLeft);
        if (_card.kind == Card::Kind::Block)
            drawUnfoldSign(QPointF(header.right() - padding - 5, header.center().y()));
        QRectF line = insetByPadding({0, header.bottom() + rowMargin, _frame.width(), rowHeight});
        for (const Card::Row& row : _card.rows) {
            _surface.text(line, row.label, Type::Row, row.isChanged ? _theme.changed.strong : _theme.text,
                          Qt::AlignLeft);
            if (!row.value.isEmpty())
                _surface.text(line, row.value, Type::Row,
                              row.isChanged && !row.operand ? _theme.changed.strong : _theme.muted, Qt::AlignRight);
            line.translate(0, rowHeight);
        }
        if (_card.footer.isEmpty())
            return;
        const QRectF footer = _frame.adjusted(0, _frame.height() - footerHeight, 0, 0);
        drawStrip(footer, _theme.family(Family::Activation));
        _surface.text(insetByPadding(footer), _card.footer, Type::Row, Qt::white, Qt::AlignLeft);
    }

    void drawUnfoldSign(QPointF middle) {
        QPainterPath chevrons;
        for (const qreal way : {-1, 1})
            chevrons.addPolygon(
                {{middle + QPointF(-3.5, 2 * way), middle + QPointF(0, 5.5 * way), middle + QPointF(3.5, 2 * way)}});
        _surface.path(chevrons, {}, {Qt::white, 1.4});
    }

    Surface& _surface;
    const Theme& _theme;
    const Card& _card;
    QRectF _frame;
};

class CloseUpDrawer {
public:
    CloseUpDrawer(Surface& surface, const Scene& scene, Detail detail)
        : _surface(surface), _scene(scene), _diagram(scene.diagram), _theme(scene.theme), _detail(detail) {
        for (const BoxId id : _diagram.boxes.ids())
            if (scene.shows(_diagram.boxes[id].frame.adjusted(-12, -32, 12, 12)) &&
                _diagram.boxes[id].cardOn(scene.side))
                _boxes.push_back(id);
        for (const auto& [id, tag] : scene.emphasis.tags)
            if (const Box& box = _diagram.boxes[id];
                scene.shows(box.frame.adjusted(-240, -32, 0, 0)) && box.cardOn(scene.side))
                _tags.push_back({box, tag, detail == Detail::Everything ? frameOf(tag, box) : QRectF()});
    }

    void draw() {
        for (const BoxId box : _boxes)
            drawHalos(box);
        forEachWire(_scene, [&](const Wire& wire) { drawWire(wire); });
        if (_detail == Detail::Everything)
            drawLabels();
        for (const BoxId box : _boxes)
            drawBox(box);
        for (const PlacedTag& tag : _tags)
            drawTag(tag);
    }

private:
    struct PlacedTag {
        const Box& box;
        const Tag& tag;
        QRectF frame;
    };

    const Card& cardOf(const Box& box) const { return _diagram.cards[box.cardOn(_scene.side)]; }

    /// A ring around the card, and around the stack behind a block's.
    void drawRing(const Box& box, qreal margin, const QColor& fill, const Stroke& outline) {
        const qreal stack = box.block ? 6 : 0;
        _surface.box(growFrame(box.frame, margin).adjusted(0, 0, stack, stack), cornerOf(cardOf(box)) + margin, fill,
                     outline);
    }

    void drawHalos(BoxId id) {
        const Box& box = _diagram.boxes[id];
        const Emphasis& emphasis = _scene.emphasis;
        const qreal beyondMark = box.mark == Mark::None ? 0 : 4;
        // Thin lines are quicker, and from afar a thick one would be no easier to see.
        const qreal thick = _detail == Detail::Everything ? 1 : 2;
        if (emphasis.isFound.valueAt(id))
            drawRing(box, 7 + beyondMark, _theme.found.pale, {_theme.found.strong, 1});
        if (emphasis.isSelected.valueAt(id))
            drawRing(box, 3 + beyondMark, {}, {_theme.accent.strong, 2 * thick});
        else if (emphasis.isLit.valueAt(id))
            drawRing(box, 4 + beyondMark, _theme.accent.pale, {_theme.accent.strong, 1});
        if (box.mark != Mark::None)
            drawRing(box, 4, _scene.toneOf(box.mark).pale, {_scene.toneOf(box.mark).strong, 1.5});
    }

    void drawWire(const Wire& wire) {
        const bool isProminent = wire.mark != Mark::None || wire.isLit;
        const qreal singleWidth = isProminent ? 1.6 : 1;
        const qreal width = wire.isCable ? 4 : singleWidth;
        _surface.path(pathThrough(wire.points), {},
                      {wire.colourIn(_scene), _detail == Detail::Everything ? width : std::max(width, 2.0),
                       wire.mark == Mark::Removed && !_scene.side});
        if (!wire.hasHead || _detail != Detail::Everything)
            return;
        const QPointF tip = wire.points.back();
        QPainterPath head;
        head.addPolygon({{tip, tip - QPointF(4, metrics::arrowLength), tip - QPointF(-4, metrics::arrowLength), tip}});
        _surface.path(head, wire.colourIn(_scene), {});
    }

    void drawLabels() {
        for (const LinkId id : _diagram.links.ids()) {
            const Link& link = _diagram.links[id];
            if (!_scene.shows(link.bounds) || !link.isOn(_scene.side))
                continue;
            const QRectF& frame = link.trackOn(_scene.side).labelFrame;
            const auto covers = [&](const PlacedTag& tag) { return tag.frame.intersects(frame); };
            if (!frame.isEmpty() && _scene.shows(frame) && std::ranges::none_of(_tags, covers))
                _surface.text(frame, _diagram.labels[link.labelOn(_scene.side)].text, Type::Label,
                              _scene.emphasis.isLinkLit.valueAt(id) ? _theme.accent.strong : _theme.muted,
                              Qt::AlignLeft);
        }
    }

    void drawBox(BoxId id) {
        const Box& box = _diagram.boxes[id];
        const Emphasis& emphasis = _scene.emphasis;
        const bool isDimmed = _diagram.hasMarks && !box.isInvolved && !emphasis.isSelected.valueAt(id) &&
                              !emphasis.isLit.valueAt(id) && !emphasis.isFound.valueAt(id) &&
                              !emphasis.tags.contains(id);
        const auto bits = [](qreal length) { return static_cast<std::uint64_t>(length); };
        const std::uint64_t look = box.cardOn(_scene.side).index() << 32 | bits(box.frame.width()) << 17 |
                                   bits(box.frame.height()) << 1 | (isDimmed ? 1 : 0);
        _surface.stamp({box.frame, look, [&] { return _diagram.describe(id, _scene.side); }}, [&](Surface& surface) {
            CardDrawer(surface, _theme, cardOf(box), box.frame.size()).draw(_detail, isDimmed);
        });
        if (box.mark != Mark::None)
            drawBadge(box);
    }

    void drawBadge(const Box& box) {
        constexpr qreal size = 18;
        const QRectF badge(box.frame.right() - size / 2 + 2, box.frame.top() - size / 2 - 2, size, size);
        // The inverted bits keep a badge's look apart from that of any card.
        const std::uint64_t look = ~static_cast<std::uint64_t>(box.mark);
        const BadgeText text = badgeTextOf(box.mark);
        _surface.stamp({badge, look, [&] { return QString(text.word); }}, [&](Surface& surface) {
            surface.box({0, 0, size, size}, size / 2, _scene.toneOf(box.mark).strong, {});
            surface.text({0, -1, size, size}, text.sign, Type::Title, _theme.canvas, Qt::AlignHCenter);
        });
    }

    /// A tag stands to the left of the card, or above it where a neighbour or the edge is in the way.
    QRectF frameOf(const Tag& tag, const Box& box) const {
        QRectF frame(0, 0, metrics::widthOf(tag.text, Type::Label) + 16, 20);
        frame.moveTopRight(box.frame.topLeft() + QPointF(-10, 3));
        if (frame.left() < _scene.visible.left() + _scene.coveredWidth ||
            std::ranges::any_of(_boxes, [&](BoxId other) { return _diagram.boxes[other].frame.intersects(frame); }))
            frame.moveBottomRight({box.frame.center().x() - 8, box.frame.top() - 6});
        return frame;
    }

    /// From afar, a tag is drawn as a ring.
    void drawTag(const PlacedTag& placed) {
        const auto& [box, tag, frame] = placed;
        const Tone& tone = _scene.toneOf(tag.kind);
        if (_detail != Detail::Everything) {
            drawRing(box, 9, {}, {tone.strong, 5});
            return;
        }
        _surface.box(frame, frame.height() / 2, tone.pale, {tone.strong});
        _surface.text(frame, tag.text, Type::Label, tone.strong, Qt::AlignHCenter);
    }

    Surface& _surface;
    const Scene& _scene;
    const Diagram& _diagram;
    const Theme& _theme;
    Detail _detail;
    /// These are the boxes that can be seen.
    std::vector<BoxId> _boxes;
    std::vector<PlacedTag> _tags;
};

} // namespace

QPainterPath pathThrough(std::span<const QPointF> points) {
    QPainterPath path(points[0]);
    for (std::size_t index = 1; index < points.size(); ++index) {
        const QPointF from = points[index - 1];
        const QPointF to = points[index];
        const QPointF next = points[std::min(index + 1, points.size() - 1)];
        const auto towards = [&](QPointF neighbour) {
            const QLineF side(to, neighbour);
            return side.pointAt(std::min(0.5, metrics::cornerRadius / std::max(side.length(), 1.0)));
        };
        if (from.x() != to.x() && from.y() != to.y()) {
            const qreal middle = (from.y() + to.y()) / 2;
            path.cubicTo({from.x(), middle}, {to.x(), middle}, to);
        } else if (next != to && (from.y() == to.y() || to.y() == next.y())) {
            path.lineTo(towards(from));
            path.quadTo(to, towards(next));
        } else {
            path.lineTo(to);
        }
    }
    return path;
}

void drawCloseUp(Surface& surface, const Scene& scene, Detail detail) {
    CloseUpDrawer(surface, scene, detail).draw();
}

} // namespace gs::views
