#pragma once

#include "views/drawing/layout/diagram.h"
#include "views/drawing/layout/metrics.h"

#include <QColor>
#include <QPainterPath>

#include <functional>

namespace gs::views {

struct Stroke {
    /// An invalid colour draws nothing.
    QColor colour;
    qreal width = 1;
    bool isDashed = false;
};

/// A diagram is drawn on a Surface. The screen and all picture files get the same calls, and so have the same look.
class Surface {
public:
    using Drawing = std::function<void(Surface&)>;

    virtual ~Surface() = default;

    /// An invalid `fill` leaves the inside alone.
    virtual void box(const QRectF& frame, qreal corner, const QColor& fill, const Stroke& outline) = 0;
    virtual void path(const QPainterPath& path, const QColor& fill, const Stroke& outline) = 0;
    /// The text is one line, in the middle of the frame's height.
    virtual void text(const QRectF& frame, const QString& words, metrics::Type type, const QColor& colour,
                      Qt::AlignmentFlag alignment) = 0;

    /// A Stamp is a box's card. `draw` draws it from the origin, with at most `cardMargin` around it.
    struct Stamp {
        static constexpr qreal cardMargin = 8;

        QRectF frame;
        /// Two stamps that look the same have the same number.
        std::uint64_t look = 0;
        std::function<QString()> description;
    };
    virtual void stamp(const Stamp& stamp, const Drawing& draw) = 0;
    /// `draw` runs with its origin moved to `origin`.
    virtual void drawShifted(QPointF origin, const Drawing& draw) = 0;

protected:
    /// The baseline is measured from the middle of the line. It is the same in every font, so that a picture does not
    /// depend on the viewer's fonts.
    static qreal baselineOf(const QRectF& frame, metrics::Type type) {
        return std::round(frame.center().y() + 0.36 * metrics::sizeOf(type));
    }
};

} // namespace gs::views
