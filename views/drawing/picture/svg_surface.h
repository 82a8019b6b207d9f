#pragma once

#include "views/drawing/picture/surface.h"

#include <QXmlStreamWriter>

namespace gs::views {

/// An SvgSurface writes SVG itself. Qt's own generator keeps six digits, which is too few for a graph that is a million
/// pixels tall.
class SvgSurface : public Surface {
public:
    SvgSurface(QSizeF size, const QColor& ground);
    QByteArray finish();

    void box(const QRectF& frame, qreal corner, const QColor& fill, const Stroke& outline) override;
    void path(const QPainterPath& path, const QColor& fill, const Stroke& outline) override;
    void text(const QRectF& frame, const QString& words, metrics::Type type, const QColor& colour,
              Qt::AlignmentFlag alignment) override;
    void stamp(const Stamp& stamp, const Drawing& draw) override;
    void drawShifted(QPointF origin, const Drawing& draw) override;

private:
    void writeNumbers(std::initializer_list<std::pair<const char*, qreal>> attributes);
    void writePaint(const QColor& fill, const Stroke& outline);

    QString _file;
    QXmlStreamWriter _xml{&_file};
};

} // namespace gs::views
