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

/// What a diagram is drawn on. The screen and all picture files get the same calls, and so have the same look.
class Surface {
public:
    using Drawing = std::function<void(Surface&)>;

    virtual ~Surface() = default;

    /// An invalid `fill` leaves the inside alone.
    virtual void box(const QRectF& frame, qreal corner, const QColor& fill, const Stroke& outline) = 0;
    virtual void path(const QPainterPath& path, const QColor& fill, const Stroke& outline) = 0;
    /// One line, in the middle of the frame's height.
    virtual void text(const QRectF& frame, const QString& words, metrics::Type type, const QColor& colour,
                      Qt::AlignmentFlag alignment) = 0;

    /// A box's card, which `draw` draws from the origin, with at most `cardMargin` around it.
    struct Stamp {
        static constexpr qreal cardMargin = 8;

        QRectF frame;
        /// Equal for two that look the same.
        std::uint64_t look = 0;
        std::function<QString()> description;
    };
    virtual void stamp(const Stamp& stamp, const Drawing& draw) = 0;
    /// With its origin somewhere else.
    virtual void shifted(QPointF origin, const Drawing& draw) = 0;

protected:
    /// From the middle of a line. It is the same in every font, so that a picture does not depend on the viewer's.
    static qreal baselineOf(const QRectF& frame, metrics::Type type) {
        return std::round(frame.center().y() + 0.36 * metrics::sizeOf(type));
    }
};

} // namespace gs::views
