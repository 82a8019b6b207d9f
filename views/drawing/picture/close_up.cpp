#include "views/drawing/picture/close_up.h"

#include "views/drawing/picture/card_drawer.h"
#include "views/drawing/picture/wires.h"
#include "views/drawing/words.h"

#include <algorithm>

namespace gs::views {
namespace {

using metrics::Type;

QRectF growFrame(const QRectF& frame, qreal margin) {
    return frame.adjusted(-margin, -margin, margin, margin);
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
        for (const ScopeBox& scope : _diagram.scopes)
            if (_scene.shows(scope.frame))
                drawScope(scope);
        for (const BoxId box : _boxes)
            drawHalos(box);
        forEachWire(_scene, [&](const Wire& wire) { drawWire(wire); });
        if (_detail == Detail::Everything)
            drawLabels();
        for (const BoxId box : _boxes)
            drawBox(box);
        for (const PlacedTag& tag : _tags)
            drawTag(tag);
        drawRemark();
    }

private:
    struct PlacedTag {
        const Box& box;
        const Tag& tag;
        QRectF frame;
    };

    const Card& cardOf(const Box& box) const { return _diagram.cards[box.cardOn(_scene.side)]; }

    QRectF frameOf(const Box& box) const { return _diagram.frameOf(box, _scene.side); }

    void drawScope(const ScopeBox& scope) {
        const bool isHovered = scope.block == _scene.hoveredScope;
        // Only the part in view is filled, since a scope may be a thousand screens tall.
        const QRectF frame = growFrame(scope.frame & growFrame(_scene.visible, 16), -0.5);
        const bool isOdd = _diagram.outline.around(scope.block).size() % 2 == 1;
        _surface.box(frame, 7, isOdd ? _theme.panel : _theme.canvas,
                     {isHovered ? _theme.accent.strong : _theme.border});
        if (_detail != Detail::Everything)
            return;
        const QColor& ink = isHovered ? _theme.accent.strong : _theme.muted;
        const QPointF sign = scope.frame.topLeft() + QPointF(11, 11);
        QPainterPath triangle;
        triangle.addPolygon({{sign + QPointF(-3, -2), sign + QPointF(3, -2), sign + QPointF(0, 2.5)}});
        _surface.path(triangle, ink, {});
        _surface.text({scope.frame.topLeft() + QPointF(19, 1), QSizeF(scope.frame.width(), 20)}, scope.label,
                      Type::Label, ink, Qt::AlignLeft);
    }

    /// A ring around the card, and around the stack behind a block's.
    void drawRing(const Box& box, qreal margin, const QColor& fill, const Stroke& outline) {
        const qreal stack = box.block ? 6 : 0;
        _surface.box(growFrame(frameOf(box), margin).adjusted(0, 0, stack, stack), cornerOf(cardOf(box)) + margin, fill,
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
        if (const Mark mark = box.markOn(_scene.side); mark != Mark::None)
            drawRing(box, 4, _scene.toneOf(mark).pale, {_scene.toneOf(mark).strong, 1.5});
        // A card that is shorter than its box reaches down to its links.
        if (const qreal bottom = frameOf(box).bottom(); bottom < box.frame.bottom())
            for (const LinkId link : _diagram.outgoing[id])
                if (const QPointF start = _diagram.links[link].track.points[0]; _diagram.links[link].isOn(_scene.side))
                    drawWire({std::array{QPointF(start.x(), bottom), start}, _diagram.links[link].mark,
                              emphasis.isLinkLit.valueAt(link)});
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
        const Shade* shade = _diagram.shadeOf(id, _scene.side);
        const bool isBystander =
            emphasis.dimsTheRest || (_diagram.hasMarks && !box.isInvolved && !shade && !cardOf(box).isContext);
        const bool isDimmed = isBystander && !emphasis.isSelected.valueAt(id) && !emphasis.isLit.valueAt(id) &&
                              !emphasis.isFound.valueAt(id) && !emphasis.tags.contains(id);
        const QRectF frame = frameOf(box);
        const CardLook look{frame.size(), _scene.colourOf(id),
                            shade ? _theme.shade(Colouring::Weights, 0) : _theme.family(Family::Activation), _detail,
                            isDimmed};
        const std::uint64_t level = shade && !shade->figure.isEmpty() ? shade->level + 1 : 0;
        const std::uint64_t number = box.cardOn(_scene.side).index() << 32 | level << 16 |
                                     static_cast<std::uint64_t>(frame.width()) << 1 | (isDimmed ? 1 : 0);
        _surface.stamp({frame, number, [&] { return _diagram.describe(id, _scene.side); }},
                       [&](Surface& surface) { drawCard(surface, _theme, cardOf(box), look); });
        if (_detail == Detail::Everything && !box.port)
            drawOwnTexts(box, shade, look);
        if (box.mark != Mark::None)
            drawBadge(box);
    }

    /// Boxes that share a card differ in these.
    void drawOwnTexts(const Box& box, const Shade* shade, const CardLook& look) {
        if (shade && !shade->figure.isEmpty()) {
            const QRectF header(box.frame.topLeft(),
                                QSizeF(box.frame.width() - (box.block ? 16 : 0), metrics::headerHeight));
            _surface.text(metrics::insetByPadding(header), shade->figure, Type::Row, inkOn(look.header),
                          Qt::AlignRight);
        }
        if (const Shared<Value>& namesake = box.namesakeOn(_scene.side); _diagram.names && namesake) {
            constexpr qreal letterWidth = 6.3;
            const QRectF row = metrics::firstRowOf(box.frame);
            const QString name =
                qt(_diagram.names->shorten(namesake->name, static_cast<std::size_t>(row.width() / letterWidth)));
            _surface.text(row, metrics::elideText(name, Type::Row, row.width()), Type::Row,
                          look.isDimmed ? _theme.faint : _theme.muted, Qt::AlignLeft);
        }
    }

    void drawRemark() {
        const auto& [id, words] = _diagram.remark;
        if (!id || _detail != Detail::Everything || _scene.side == Side::Before)
            return;
        const QRectF& card = _diagram.boxes[id].frame;
        QRectF frame(card.right() + 16, card.top() + 3, metrics::widthOf(words, Type::Label) + 16, 20);
        if (frame.right() > _scene.visible.right() || coversABox(frame))
            frame.moveBottomRight({card.center().x() - 8, card.top() - 8});
        const QColor ground = _theme.shade(Colouring::Noise, 1);
        _surface.box(frame, frame.height() / 2, ground, {});
        _surface.text(frame, words, Type::Label, inkOn(ground), Qt::AlignHCenter);
    }

    bool coversABox(const QRectF& frame) const {
        return std::ranges::any_of(_boxes, [&](BoxId other) { return _diagram.boxes[other].frame.intersects(frame); });
    }

    void drawBadge(const Box& box) {
        constexpr qreal size = 18;
        const QRectF badge(box.frame.right() - size / 2 + 2, box.frame.top() - size / 2 - 2, size, size);
        // The inverted bits keep a badge's look apart from that of any card.
        const Mark mark = box.markOn(_scene.side);
        const std::uint64_t look = ~static_cast<std::uint64_t>(mark);
        const BadgeText text = badgeTextOf(mark);
        _surface.stamp({badge, look, [&] { return QString(text.word); }}, [&](Surface& surface) {
            surface.box({0, 0, size, size}, size / 2, _scene.toneOf(mark).strong, {});
            surface.text({0, -1, size, size}, text.sign, Type::Title, _theme.canvas, Qt::AlignHCenter);
        });
    }

    /// A tag stands to the left of the card, or above it where a neighbour or the edge is in the way.
    QRectF frameOf(const Tag& tag, const Box& box) const {
        QRectF frame(0, 0, metrics::widthOf(tag.text, Type::Label) + 16, 20);
        frame.moveTopRight(box.frame.topLeft() + QPointF(-10, 3));
        if (frame.left() < _scene.visible.left() || coversABox(frame))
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
