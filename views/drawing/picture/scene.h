#pragma once

#include "views/drawing/layout/diagram.h"
#include "views/drawing/theme.h"

namespace gs::views {

/// A Tag is a few words beside a card.
struct Tag {
    enum class Kind : std::uint8_t { Role, Applies, Missed, Breakpoint, Problem };

    Kind kind = Kind::Role;
    QString text;
};

/// Emphasis is what stands out in a diagram because of what the user does. Each list is empty, or has an entry for
/// everything.
struct Emphasis {
    Indexed<BoxId, bool> isSelected;
    /// The producer and the users of the selected tensor are lit.
    Indexed<BoxId, bool> isLit;
    Indexed<LinkId, bool> isLinkLit;
    /// The search found these boxes.
    Indexed<BoxId, bool> isFound;
    std::map<BoxId, Tag> tags;
    /// While a trace is shown, all that is not lit is dimmed.
    bool dimsTheRest = false;
};

/// A Scene holds all that decides how a diagram is drawn.
struct Scene {
    const Diagram& diagram;
    const Theme& theme;
    const Emphasis& emphasis;
    /// If no side is set, both are drawn, one over the other.
    std::optional<Side> side;
    /// This part of the diagram can be seen.
    QRectF visible;
    /// The label of this block's scope boxes is under the mouse.
    BlockId hoveredScope;

    /// QRectF's own test is too slow to be asked of everything in every frame.
    bool shows(const QRectF& frame) const {
        return frame.top() < visible.bottom() && frame.bottom() > visible.top() && frame.left() < visible.right() &&
               frame.right() > visible.left();
    }
    QColor colourOf(BoxId id) const {
        const Card& card = diagram.cards[diagram.boxes[id].cardOn(side)];
        const Shade* shade = diagram.shadeOf(id, side);
        if (card.isContext || (shade && shade->figure.isEmpty()))
            return theme.shade(Colouring::Weights, 0);
        return shade ? theme.shade(diagram.legend.colouring, shade->level) : theme.family(card.family);
    }
    const Tone& toneOf(Mark mark) const {
        switch (mark) {
        case Mark::Removed: return theme.removed;
        case Mark::Added: return theme.added;
        default: return theme.changed;
        }
    }
    const Tone& toneOf(Tag::Kind kind) const {
        return *std::array{&theme.accent, &theme.added, &theme.changed, &theme.found,
                           &theme.removed}[static_cast<std::size_t>(kind)];
    }
};

/// The Detail says how much of a card there is room to show.
enum class Detail : std::uint8_t { Colours, Titles, Everything };

constexpr Detail detailAt(qreal zoom) {
    if (zoom < 0.24)
        return Detail::Colours;
    return zoom < 0.54 ? Detail::Titles : Detail::Everything;
}

} // namespace gs::views
