#include "views/canvas/painter.h"

#include "views/layout/metrics.h"

#include <QPainter>

#include <algorithm>

namespace gs::views {
namespace {

constexpr qreal radius = 6;
/// Below these zooms, text and then all detail is too small to be of use.
constexpr qreal textZoom = 0.36;
constexpr qreal detailZoom = 0.12;

const Tone& toneOf(Mark mark) {
    return mark == Mark::Removed ? theme().removed : mark == Mark::Added ? theme().added : theme().changed;
}

qreal cornerOf(const Box& box) {
    return box.node ? radius : box.frame.height() / 2;
}

class DiagramPainter {
public:
    DiagramPainter(QPainter& painter, const Diagram& diagram, const PaintOptions& options)
        : _painter(painter), _diagram(diagram), _options(options), _visible(options.visible.adjusted(-20, -20, 20, 20)),
          _dimsTheRest(std::ranges::any_of(diagram.boxes, [](const Box& box) { return box.mark != Mark::None; })) {}

    void run() {
        _painter.setRenderHint(QPainter::Antialiasing, _options.zoom > detailZoom);
        for (const Box& box : _diagram.boxes)
            if (box.mark != Mark::None && cardShown(box, _options.side) && box.frame.intersects(_visible))
                rounded(box.frame.adjusted(-4, -4, 4, 4), cornerOf(box) + 3, toneOf(box.mark).pale,
                        QPen(toneOf(box.mark).strong, 1.5));
        for (const bool isProminent : {false, true})
            for (const Link& link : _diagram.links)
                if ((link.mark != Mark::None || touchesSelection(link)) == isProminent)
                    paintLink(link);
        for (std::size_t index = 0; index < _diagram.boxes.size(); ++index)
            if (const Card* card = cardShown(_diagram.boxes[index], _options.side);
                card && _diagram.boxes[index].frame.intersects(_visible))
                paintBox(_diagram.boxes[index], *card, index == _options.selected);
        for (const Box& box : _diagram.boxes)
            if (_options.tags.contains(box.node) && cardShown(box, _options.side) &&
                box.frame.adjusted(-200, 0, 0, 0).intersects(_visible))
                paintTag(box, _options.tags.at(box.node));
    }

private:
    bool touchesSelection(const Link& link) const {
        return link.from == _options.selected || link.to == _options.selected;
    }

    void paintLink(const Link& link) {
        const Track& track = _options.side && link.shortcut ? *link.shortcut : link.track;
        const bool isHidden =
            _options.side && link.mark == (_options.side == Side::Before ? Mark::Added : Mark::Removed);
        if (isHidden || !(track.path.controlPointRect().adjusted(-1, 0, 1, 0) | track.labelFrame).intersects(_visible))
            return;
        const QColor colour = link.mark != Mark::None  ? toneOf(link.mark).strong
                              : touchesSelection(link) ? theme().accent.strong
                                                       : theme().edge;
        const bool isDashed = link.mark == Mark::Removed && !_options.side && _options.zoom > textZoom;
        const qreal width = link.mark != Mark::None || touchesSelection(link) ? 1.6 : 1.2;
        _painter.strokePath(track.path, QPen(colour, _options.zoom > textZoom ? width : 0,
                                             isDashed ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap));
        if (_options.zoom <= textZoom)
            return;
        const QPointF tip = track.path.currentPosition();
        _painter.setPen(Qt::NoPen);
        _painter.setBrush(colour);
        _painter.drawPolygon(QPolygonF({tip, tip + QPointF(-4.5, -9), tip + QPointF(4.5, -9)}));
        if (!track.labelFrame.isEmpty())
            text(track.labelFrame, link.label, _labelFont, theme().muted, Qt::AlignLeft);
    }

    void text(const QRectF& frame, const QString& words, const QFont& font, const QColor& colour,
              Qt::Alignment alignment) {
        if (_options.zoom <= textZoom)
            return;
        _painter.setFont(font);
        _painter.setPen(colour);
        _painter.drawText(frame, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextDontClip,
                          QFontMetricsF(font).elidedText(words, Qt::ElideMiddle, frame.width() + 2));
    }

    void rounded(const QRectF& frame, qreal corner, const QBrush& fill, const QPen& outline = Qt::NoPen) {
        _painter.setPen(outline);
        _painter.setBrush(fill);
        _painter.drawRoundedRect(frame, corner, corner);
    }

    void paintBox(const Box& box, const Card& card, bool isSelected) {
        if (_options.zoom <= detailZoom) {
            _painter.fillRect(box.frame, isSelected               ? theme().accent.strong
                                         : box.mark != Mark::None ? toneOf(box.mark).strong
                                         : card.family            ? theme().family(*card.family)
                                                                  : theme().faint);
            return;
        }
        const qreal corner = cornerOf(box);
        if (isSelected) {
            const qreal margin = box.mark == Mark::None ? 3 : 7;
            rounded(box.frame.adjusted(-margin, -margin, margin, margin), corner + margin, Qt::NoBrush,
                    QPen(theme().accent.strong, 2));
        }
        if (card.family) {
            paintCard(box.frame, card);
        } else {
            rounded(box.frame, corner, theme().neutral.pale, QPen(theme().faint, 1));
            text(box.frame.adjusted(metrics::padding, 0, -metrics::padding, 0), card.title, _rowFont, theme().text,
                 Qt::AlignHCenter);
        }
        if (_dimsTheRest && !box.isInvolved && !isSelected && !_options.tags.contains(box.node)) {
            QColor veil = theme().canvas;
            veil.setAlphaF(0.45F);
            rounded(box.frame.adjusted(-1, -1, 1, 1), corner, veil);
        }
        if (box.mark != Mark::None)
            paintBadge(box);
    }

    /// A strip at the top or the bottom of a card, round on the outer side alone.
    void paintStrip(const QRectF& strip, const QRectF& frame, const QColor& colour) {
        rounded(strip, radius, colour);
        _painter.drawRect(strip.adjusted(0, strip.top() > frame.top() ? 0 : radius, 0,
                                         strip.bottom() < frame.bottom() ? 0 : -radius));
    }

    void paintCard(const QRectF& frame, const Card& card) {
        using namespace metrics;
        const auto inset = [](const QRectF& strip) { return strip.adjusted(padding, 0, -padding, 0); };
        rounded(frame.adjusted(0.5, 0.5, -0.5, -0.5), radius, theme().surface, QPen(theme().faint, 1));
        const QRectF header(frame.topLeft(), QSizeF(frame.width(), headerHeight));
        paintStrip(header, frame, theme().family(*card.family));
        text(inset(header), card.title, _titleFont, Qt::white, Qt::AlignLeft);

        QRectF line = inset({frame.left(), header.bottom() + rowMargin, frame.width(), rowHeight});
        for (const Card::Row& row : card.rows) {
            const qreal valueWidth = std::min(QFontMetricsF(_rowFont).horizontalAdvance(row.value), line.width() * 0.7);
            text(line.adjusted(0, 0, -valueWidth - 8, 0), row.isChanged ? "~ " + row.label : row.label, _rowFont,
                 row.isChanged ? theme().changed.strong : theme().text, Qt::AlignLeft);
            text(line.adjusted(line.width() - valueWidth, 0, 0, 0), row.value, _rowFont, theme().muted, Qt::AlignRight);
            line.translate(0, rowHeight);
        }
        if (card.footer.isEmpty())
            return;
        const QRectF footer = frame.adjusted(0, frame.height() - footerHeight, 0, 0);
        paintStrip(footer, frame, theme().family(Family::Activation));
        text(inset(footer), card.footer, _rowFont, Qt::white, Qt::AlignLeft);
    }

    /// To the left of the card, or above it where a neighbour is in the way. From afar, it is a frame around the card.
    void paintTag(const Box& box, const Tag& tag) {
        const Tone& tone = *std::array{&theme().accent, &theme().added, &theme().changed,
                                       &theme().removed}[static_cast<std::size_t>(tag.kind)];
        if (_options.zoom <= textZoom) {
            const qreal margin = 3 / _options.zoom;
            return rounded(box.frame.adjusted(-margin, -margin, margin, margin), margin, Qt::NoBrush,
                           QPen(tone.strong, margin * 0.7));
        }
        QRectF frame(0, 0, QFontMetricsF(_labelFont).horizontalAdvance(tag.text) + 16, 20);
        frame.moveTopRight(box.frame.topLeft() + QPointF(-10, 3));
        if (std::ranges::any_of(_diagram.boxes, [&](const Box& other) {
                return cardShown(other, _options.side) && other.frame.intersects(frame);
            }))
            frame.moveBottomRight({box.frame.center().x() - 8, box.frame.top() - 6});
        rounded(frame, frame.height() / 2, tone.pale, QPen(tone.strong, 1));
        text(frame, tag.text, _labelFont, tone.strong, Qt::AlignHCenter);
    }

    void paintBadge(const Box& box) {
        constexpr qreal size = 18;
        const QRectF badge(box.frame.right() - size / 2 + 2, box.frame.top() - size / 2 - 2, size, size);
        rounded(badge, size / 2, toneOf(box.mark).strong);
        text(badge,
             box.mark == Mark::Removed ? "−"
             : box.mark == Mark::Added ? "+"
                                       : "~",
             _titleFont, theme().canvas, Qt::AlignHCenter);
    }

    QPainter& _painter;
    const Diagram& _diagram;
    const PaintOptions& _options;
    QRectF _visible;
    bool _dimsTheRest;
    QFont _titleFont = metrics::titleFont();
    QFont _rowFont = metrics::rowFont();
    QFont _labelFont = metrics::labelFont();
};

} // namespace

const Card* cardShown(const Box& box, std::optional<Side> side) {
    const std::optional<Card>& card = box.on(side.value_or(box.after ? Side::After : Side::Before));
    return card ? &*card : nullptr;
}

void paintDiagram(QPainter& painter, const Diagram& diagram, const PaintOptions& options) {
    DiagramPainter(painter, diagram, options).run();
}

} // namespace gs::views
