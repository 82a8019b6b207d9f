#include "views/canvas/gutter.h"

#include "views/drawing/theme.h"
#include "views/drawing/words.h"

#include <QPainter>

namespace gs::views {

Gutter::Gutter(const Diagram& diagram, const QTransform& transform, const QRectF& area) : _diagram(diagram) {
    constexpr qreal width = 18;
    constexpr qreal pitch = 21;
    constexpr qreal leastHeight = 44;
    constexpr int mostColumns = 3;
    // Outer blocks come first, and so stand further out.
    for (const Stretch& stretch : diagram.stretches) {
        const qreal top = stretch.top * transform.m22() + transform.dy();
        const qreal bottom = stretch.bottom * transform.m22() + transform.dy();
        if (area.isEmpty() || bottom - top < leastHeight || bottom < area.top() || top > area.bottom())
            continue;
        QRectF frame(QPointF(area.left(), std::max(top, area.top())),
                     QPointF(area.left() + width, std::min(bottom, area.bottom())));
        for (const Bracket& earlier : _brackets)
            if (earlier.frame.top() < frame.bottom() && earlier.frame.bottom() > frame.top())
                frame.moveLeft(std::max(frame.left(), earlier.frame.left() + pitch));
        if (frame.left() < area.left() + mostColumns * pitch)
            _brackets.push_back({stretch.block, frame});
    }
}

BlockId Gutter::blockAt(QPointF position) const {
    const auto found =
        std::ranges::find_if(_brackets, [&](const Bracket& one) { return one.frame.contains(position); });
    return found == _brackets.end() ? BlockId() : found->block;
}

qreal Gutter::right() const {
    qreal right = 0;
    for (const Bracket& bracket : _brackets)
        right = std::max(right, bracket.frame.right());
    return right;
}

void Gutter::paint(QPainter& painter, BlockId hovered) const {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(interfaceFont(11));
    for (const auto& [block, frame] : _brackets) {
        const Tone& tone = block == hovered ? theme().accent : theme().neutral;
        painter.setPen(Qt::NoPen);
        painter.setBrush(tone.pale);
        painter.drawRoundedRect(frame, 5, 5);
        painter.save();
        painter.translate(frame.bottomLeft());
        painter.rotate(-90);
        painter.setPen(tone.strong);
        painter.drawText(QRectF({}, frame.size().transposed()), Qt::AlignCenter,
                         painter.fontMetrics().elidedText(qtName(_diagram.outline.blocks[block].label, 60),
                                                          Qt::ElideMiddle, static_cast<int>(frame.height()) - 8));
        painter.restore();
    }
}

} // namespace gs::views
