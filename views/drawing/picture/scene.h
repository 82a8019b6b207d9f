#pragma once

#include "views/drawing/layout/diagram.h"
#include "views/drawing/theme.h"

namespace gs::views {

/// A few words beside a card.
struct Tag {
    enum class Kind : std::uint8_t { Role, Applies, Missed, Breakpoint, Problem };

    Kind kind = Kind::Role;
    QString text;
};

/// What stands out in a diagram because of what the user does. Each list is empty, or has an entry for everything.
struct Emphasis {
    Indexed<BoxId, bool> isSelected;
    /// The producer and the users of the selected tensor.
    Indexed<BoxId, bool> isLit;
    Indexed<LinkId, bool> isLinkLit;
    /// By the search.
    Indexed<BoxId, bool> isFound;
    std::map<BoxId, Tag> tags;
};

/// All that decides how a diagram is drawn.
struct Scene {
    const Diagram& diagram;
    const Theme& theme;
    const Emphasis& emphasis;
    /// Nothing for both sides, one over the other.
    std::optional<Side> side;
    /// The part of the diagram that can be seen.
    QRectF visible;
    /// How much of that, from its left edge on, is painted over.
    qreal coveredWidth = 0;

    /// QRectF's own test is too slow to be asked of everything in every frame.
    bool shows(const QRectF& frame) const {
        return frame.top() < visible.bottom() && frame.bottom() > visible.top() && frame.left() < visible.right() &&
               frame.right() > visible.left();
    }
    const Tone& toneOf(Mark mark) const {
        return mark == Mark::Removed ? theme.removed : mark == Mark::Added ? theme.added : theme.changed;
    }
    const Tone& toneOf(Tag::Kind kind) const {
        return *std::array{&theme.accent, &theme.added, &theme.changed, &theme.removed,
                           &theme.removed}[static_cast<std::size_t>(kind)];
    }
};

/// How much there is room for.
enum class Detail : std::uint8_t { Colours, Titles, Everything };

constexpr Detail detailAt(qreal zoom) {
    return zoom < 0.24 ? Detail::Colours : zoom < 0.48 ? Detail::Titles : Detail::Everything;
}

} // namespace gs::views
