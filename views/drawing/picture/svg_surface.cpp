#include "views/drawing/picture/svg_surface.h"

namespace gs::views {
namespace {

qreal anchorXOf(const QRectF& frame, Qt::AlignmentFlag alignment) {
    if (alignment == Qt::AlignLeft)
        return frame.left();
    return alignment == Qt::AlignRight ? frame.right() : frame.center().x();
}

QString svgNumber(qreal number) {
    return number == std::round(number) ? QString::number(static_cast<qint64>(number))
                                        : QString::number(number, 'f', 1);
}

} // namespace

SvgSurface::SvgSurface(QSizeF size, const QColor& ground) {
    _xml.setAutoFormatting(true);
    _xml.setAutoFormattingIndent(0);
    _xml.writeStartDocument();
    _xml.writeStartElement("svg");
    _xml.writeDefaultNamespace("http://www.w3.org/2000/svg");
    writeNumbers({{"width", size.width()}, {"height", size.height()}});
    _xml.writeAttribute("viewBox", "0 0 " + svgNumber(size.width()) + ' ' + svgNumber(size.height()));
    _xml.writeAttribute("font-family", metrics::fontOf(metrics::Type::Row).families().join(", "));
    _xml.writeAttribute("fill", "none");
    SvgSurface::box({{}, size}, 0, ground, {});
}

QByteArray SvgSurface::finish() {
    _xml.writeEndDocument();
    // XML has no way to spell these two.
    return _file.replace(QChar(0xfffe), QChar::ReplacementCharacter)
        .replace(QChar(0xffff), QChar::ReplacementCharacter)
        .toUtf8();
}

void SvgSurface::writeNumbers(std::initializer_list<std::pair<const char*, qreal>> attributes) {
    for (const auto& [name, number] : attributes)
        _xml.writeAttribute(name, svgNumber(number));
}

void SvgSurface::writePaint(const QColor& fill, const Stroke& outline) {
    if (fill.isValid())
        _xml.writeAttribute("fill", fill.name());
    if (fill.isValid() && fill.alpha() < 255)
        _xml.writeAttribute("fill-opacity", QString::number(fill.alphaF(), 'f', 2));
    if (!outline.colour.isValid())
        return;
    _xml.writeAttribute("stroke", outline.colour.name());
    writeNumbers({{"stroke-width", outline.width}});
    if (outline.isDashed)
        _xml.writeAttribute("stroke-dasharray", "6 3");
}

void SvgSurface::box(const QRectF& frame, qreal corner, const QColor& fill, const Stroke& outline) {
    _xml.writeEmptyElement("rect");
    writeNumbers(
        {{"x", frame.x()}, {"y", frame.y()}, {"width", frame.width()}, {"height", frame.height()}, {"rx", corner}});
    writePaint(fill, outline);
}

void SvgSurface::path(const QPainterPath& path, const QColor& fill, const Stroke& outline) {
    QString steps;
    for (int index = 0; index < path.elementCount(); ++index) {
        const QPainterPath::Element element = path.elementAt(index);
        // In the order of `ElementType`.
        steps += "MLC "[element.type] + svgNumber(element.x) + ',' + svgNumber(element.y);
    }
    _xml.writeEmptyElement("path");
    _xml.writeAttribute("d", steps);
    writePaint(fill, outline);
}

void SvgSurface::text(const QRectF& frame, const QString& words, metrics::Type type, const QColor& colour,
                      Qt::AlignmentFlag alignment) {
    _xml.writeStartElement("text");
    writeNumbers(
        {{"x", anchorXOf(frame, alignment)}, {"y", baselineOf(frame, type)}, {"font-size", metrics::sizeOf(type)}});
    if (metrics::isBold(type))
        _xml.writeAttribute("font-weight", "600");
    if (alignment != Qt::AlignLeft)
        _xml.writeAttribute("text-anchor", alignment == Qt::AlignRight ? "end" : "middle");
    writePaint(colour, {});
    _xml.writeCharacters(words);
    _xml.writeEndElement();
}

void SvgSurface::stamp(const Stamp& stamp, const Drawing& draw) {
    drawShifted(stamp.frame.topLeft(), [&](Surface& surface) {
        _xml.writeTextElement("title", stamp.description());
        draw(surface);
    });
}

void SvgSurface::drawShifted(QPointF origin, const Drawing& draw) {
    _xml.writeStartElement("g");
    _xml.writeAttribute("transform", "translate(" + svgNumber(origin.x()) + ',' + svgNumber(origin.y()) + ')');
    draw(*this);
    _xml.writeEndElement();
}

} // namespace gs::views
