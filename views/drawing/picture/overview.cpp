#include "views/drawing/picture/overview.h"

#include "views/drawing/picture/close_up.h"
#include "views/drawing/picture/painted_surface.h"
#include "views/drawing/picture/wires.h"

namespace gs::views {
namespace {

/// From far enough, thousands of shapes fall on the same pixels. RecentShapes remembers the latest ones, so that each
/// is drawn once.
class RecentShapes {
public:
    /// The result is false if the shape with these two corners or ends is remembered already.
    bool insert(QPoint one, QPoint other) {
        const std::array key{one.x(), one.y(), other.x(), other.y()};
        const auto slot = static_cast<unsigned>(key[0] * 31 + key[1] * 131 + key[2] * 17 + key[3] * 7);
        std::array<int, 4>& latest = _latest[slot % _latest.size()];
        const bool isNew = latest != key;
        latest = key;
        return isNew;
    }

private:
    std::vector<std::array<int, 4>> _latest = std::vector<std::array<int, 4>>(8191, {-1});
};

class OverviewDrawer {
public:
    OverviewDrawer(QPainter& painter, const Scene& scene, Tint tint)
        : _painter(painter), _scene(scene), _tint(tint), _transform(painter.worldTransform()) {}

    void draw() {
        _painter.save();
        _painter.setWorldTransform({});
        _painter.setRenderHint(QPainter::Antialiasing, false);
        drawWires();
        drawBoxes();
        _painter.restore();
    }

private:
    QPoint map(QPointF point) const {
        return {qRound(point.x() * _transform.m11() + _transform.dx()),
                qRound(point.y() * _transform.m22() + _transform.dy())};
    }

    QRect map(const QRectF& frame) const {
        const QPoint corner = map(frame.topLeft());
        const QPoint size = map(frame.bottomRight()) - corner;
        return {corner, QSize(std::max(size.x(), 1), std::max(size.y(), 1))};
    }

    void drawWires() {
        // Where a row is less than a pixel, the boxes alone show the shape.
        const bool showsShortLinks = _transform.m22() * metrics::headerHeight > 0.5;
        std::map<QRgb, std::pair<RecentShapes, std::vector<QLine>>> byColour;
        forEachWire(_scene, [&](const Wire& wire) {
            if (!showsShortLinks && (wire.hasHead || wire.points.size() > 2))
                return;
            const bool isPlain = wire.mark == Mark::None && !wire.isLit;
            auto& [drawn, lines] = byColour[isPlain ? 0 : wire.colourIn(_scene).rgb()];
            for (std::size_t index = 1; index < wire.points.size(); ++index) {
                const QLine line(map(wire.points[index - 1]), map(wire.points[index]));
                if (line.isNull())
                    continue;
                const bool isNew = drawn.insert(line.p1(), line.p2());
                if (isNew)
                    lines.push_back(line);
            }
        });
        const QColor& plainColour = _transform.m22() > 0.1 ? _scene.theme.faint : _scene.theme.border;
        for (const auto& [colour, entry] : byColour) {
            _painter.setPen(QPen(colour == 0 ? plainColour : QColor(colour), 0));
            _painter.drawLines(entry.second.data(), static_cast<int>(entry.second.size()));
        }
    }

    /// The result is the colour of the box's ring, or null if it has none.
    const QColor* accentOf(BoxId id) const {
        const Emphasis& emphasis = _scene.emphasis;
        if (emphasis.isSelected.valueAt(id) || emphasis.isLit.valueAt(id))
            return &_scene.theme.accent.strong;
        if (emphasis.isFound.valueAt(id))
            return &_scene.theme.found.strong;
        if (const auto tag = emphasis.tags.find(id); tag != emphasis.tags.end())
            return &_scene.toneOf(tag->second.kind).strong;
        // Under a colouring, the canvas shows the shades and leaves the marks to the minimap.
        if (_tint == Tint::Coloured && _scene.diagram.shadeOf(id, _scene.side))
            return nullptr;
        const Mark mark = _scene.diagram.boxes[id].markOn(_scene.side);
        return mark == Mark::None ? nullptr : &_scene.toneOf(mark).strong;
    }

    void fillOnce(std::span<const QRect> patches, const QColor& colour) {
        for (std::size_t index = 0; index < patches.size(); ++index)
            if (index == 0 || patches[index] != patches[index - 1])
                _painter.fillRect(patches[index], colour);
    }

    void drawBoxes() {
        Indexed<CardId, QColor> colours(_scene.diagram.cards.size());
        std::vector<std::pair<QRect, const QColor*>> accents;
        // The darker shades are drawn later, so that none is lost under its neighbours.
        std::map<std::uint8_t, std::vector<QRect>> shaded;
        RecentShapes drawn;
        for (const BoxId id : _scene.diagram.boxes.ids()) {
            const Box& box = _scene.diagram.boxes[id];
            const CardId card = box.cardOn(_scene.side);
            if (!card || !_scene.shows(box.frame))
                continue;
            const QRect patch = map(box.frame);
            if (const QColor* accent = accentOf(id)) {
                accents.emplace_back(patch.adjusted(-1, -1, 1, 1), accent);
                continue;
            }
            if (const Shade* shade = _scene.diagram.shadeOf(id, _scene.side); shade && !shade->figure.isEmpty()) {
                shaded[shade->level].push_back(patch);
                continue;
            }
            const bool isNew = drawn.insert(patch.topLeft(), patch.bottomRight());
            if (!isNew)
                continue;
            if (!colours[card].isValid()) {
                const bool isGrey = box.port || _tint == Tint::Grey || _scene.diagram.shadeOf(id, _scene.side);
                colours[card] = isGrey ? _scene.theme.faint : _scene.colourOf(id);
            }
            _painter.fillRect(patch, colours[card]);
        }
        for (const auto& [level, patches] : shaded)
            fillOnce(patches, _scene.theme.shade(_scene.diagram.legend.colouring, level));
        for (const auto& [patch, colour] : accents) {
            const bool isNew = drawn.insert(patch.topLeft(), patch.bottomRight());
            if (isNew)
                _painter.fillRect(patch, *colour);
        }
    }

    QPainter& _painter;
    const Scene& _scene;
    Tint _tint;
    QTransform _transform;
};

} // namespace

void drawOverview(QPainter& painter, const Scene& scene, Tint tint) {
    OverviewDrawer(painter, scene, tint).draw();
}

void drawScene(QPainter& painter, const Scene& scene) {
    const Detail detail = detailAt(painter.worldTransform().m22());
    if (detail == Detail::Colours) {
        drawOverview(painter, scene);
        return;
    }
    // Another surface on this painter relies on the font that it has set.
    painter.save();
    PaintedSurface surface(painter);
    drawCloseUp(surface, scene, detail);
    painter.restore();
}

} // namespace gs::views
