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
    /// This much of the visible part, from its left edge on, is painted over.
    qreal coveredWidth = 0;

    /// QRectF's own test is too slow to be asked of everything in every frame.
    bool shows(const QRectF& frame) const {
        return frame.top() < visible.bottom() && frame.bottom() > visible.top() && frame.left() < visible.right() &&
               frame.right() > visible.left();
    }
    const Tone& toneOf(Mark mark) const {
        switch (mark) {
        case Mark::Removed: return theme.removed;
        case Mark::Added: return theme.added;
        default: return theme.changed;
        }
    }
    const Tone& toneOf(Tag::Kind kind) const {
        return *std::array{&theme.accent, &theme.added, &theme.changed, &theme.removed,
                           &theme.removed}[static_cast<std::size_t>(kind)];
    }
};

/// The Detail says how much of a card there is room to show.
enum class Detail : std::uint8_t { Colours, Titles, Everything };

constexpr Detail detailAt(qreal zoom) {
    if (zoom < 0.24)
        return Detail::Colours;
    return zoom < 0.48 ? Detail::Titles : Detail::Everything;
}

} // namespace gs::views
