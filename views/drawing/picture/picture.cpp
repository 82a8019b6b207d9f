#include "views/drawing/picture/picture.h"

#include "core/formats/files.h"
#include "views/drawing/picture/close_up.h"
#include "views/drawing/picture/dot.h"
#include "views/drawing/picture/legend.h"
#include "views/drawing/picture/overview.h"
#include "views/drawing/picture/painted_surface.h"
#include "views/drawing/picture/svg_surface.h"

#include <QBuffer>
#include <QPdfWriter>

namespace gs::views {
namespace {

constexpr qreal sheetMargin = 32;
constexpr qreal captionHeight = 32;

/// A Sheet has one panel, or one for each side, with margins, captions and the legend.
class Sheet {
public:
    Sheet(const Panes& panes, const Theme& theme) : _legend(panes.after->legend), _theme(theme) {
        if (panes.isSplit)
            addPanel(*panes.before, Side::Before);
        addPanel(*panes.after, panes.isSplit ? std::optional(Side::After) : std::nullopt);
        if (widthOf(_legend) > 0)
            _size = _size.expandedTo({widthOf(_legend) + sheetMargin, 0}) + QSizeF(0, captionHeight);
    }

    QSizeF size() const { return _size; }

    /// This draws the strip between two heights of the sheet.
    void draw(Surface& surface, qreal top, qreal bottom, const std::function<void(const Scene&)>& drawPanel) const {
        for (qreal left = 0; const Panel& panel : _panels) {
            if (panel.side)
                surface.text({left + 16, 12, 100, 20}, panel.side == Side::Before ? "Before" : "After",
                             metrics::Type::Title, _theme.muted, Qt::AlignLeft);
            if (left > 0)
                surface.box({left, top, 1, bottom - top}, 0, _theme.border, {});
            const QRectF strip(panel.area.left(), panel.area.top() + top, panel.area.width(), bottom - top);
            surface.drawShifted(QPointF(left, 0) - panel.area.topLeft(), [&](Surface&) {
                drawPanel({panel.diagram, _theme, _none, panel.side, strip});
            });
            left += panel.area.width();
        }
        if (widthOf(_legend) > 0)
            drawLegend(surface, _legend, _theme,
                       {16, _size.height() - legendHeight - 12, widthOf(_legend), legendHeight});
    }

    void drawInFull(Surface& surface, qreal top, qreal bottom) const {
        draw(surface, top, bottom, [&](const Scene& scene) { drawCloseUp(surface, scene, Detail::Everything); });
    }

    /// The page break is at `wanted` or above it, and goes through no box of the tallest panel.
    qreal breakNear(qreal wanted) const {
        const Panel& tallest =
            *std::ranges::max_element(_panels, {}, [](const Panel& panel) { return panel.area.height(); });
        qreal at = wanted;
        for (const Box& box : tallest.diagram.boxes)
            if (const QRectF frame = box.frame.translated(-tallest.area.topLeft());
                frame.top() < wanted && frame.top() > wanted - 400)
                at = at == wanted ? frame.top() - 14 : std::max(at, frame.top() - 14);
        return at;
    }

    const QColor& ground() const { return _theme.canvas; }

private:
    struct Panel {
        const Diagram& diagram;
        std::optional<Side> side;
        /// The area is in the diagram's coordinates.
        QRectF area;
    };

    void addPanel(const Diagram& diagram, std::optional<Side> side) {
        const QRectF area = diagram.bounds.toAlignedRect().toRectF().adjusted(
            -sheetMargin, -sheetMargin - (side ? captionHeight : 0), sheetMargin, sheetMargin);
        _panels.push_back({diagram, side, area});
        _size = {_size.width() + area.width(), std::max(_size.height(), area.height())};
    }

    const Legend& _legend;
    const Theme& _theme;
    Emphasis _none;
    std::vector<Panel> _panels;
    QSizeF _size{0, 0};
};

Saved toSaved(const QByteArray& file, Notices notices = {}) {
    return {{Bytes::from(file)}, std::move(notices)};
}

Saved svgOf(const Sheet& sheet) {
    SvgSurface surface(sheet.size(), sheet.ground());
    sheet.drawInFull(surface, 0, sheet.size().height());
    return toSaved(surface.finish());
}

Result<Saved> pngOf(const Sheet& sheet) {
    // What QPainter can address, and what viewers still open.
    constexpr qreal longestSide = 32'000;
    constexpr qreal mostPixels = 50e6;
    const QSizeF size = sheet.size();
    const qreal largestScale = std::min(longestSide / std::max(size.width(), size.height()),
                                        std::sqrt(mostPixels / (size.width() * size.height())));
    // Twice the size is sharp on a dense screen.
    const qreal scale = largestScale >= 2 ? 2 : std::min(largestScale, 1.0);
    QImage image((size * scale).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    if (image.isNull())
        return error("there is not enough memory for the picture");
    image.fill(sheet.ground());
    QPainter painter(&image);
    painter.scale(scale, scale);
    PaintedSurface surface(painter);
    sheet.draw(surface, 0, size.height(), [&](const Scene& scene) { drawScene(painter, scene); });
    painter.end();
    QBuffer file;
    const bool isEncoded = image.save(&file, "PNG");
    if (!isEncoded)
        return error("the picture cannot be encoded");
    if (scale >= 1)
        return toSaved(file.data());
    return toSaved(file.data(),
                   {fmt::format("The picture is {:.0f} by {:.0f} pixels, which is too large for PNG, so it is "
                                "scaled down to {:.3g}%. SVG and PDF keep all detail.",
                                size.width(), size.height(), scale * 100)});
}

/// The PDF has one point for each pixel, on as many pages as the height needs.
Saved pdfOf(const Sheet& sheet) {
    constexpr qreal largestPage = 14'400;
    const QSizeF size = sheet.size();
    const qreal scale = std::min(1.0, largestPage / size.width());
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    QPdfWriter writer(&file);
    writer.setCreator("Graphstep");
    writer.setResolution(72);
    writer.setPageMargins({});
    QPainter painter;
    for (qreal top = 0, bottom = 0; top < size.height(); top = bottom) {
        bottom =
            top + largestPage / scale >= size.height() ? size.height() : sheet.breakNear(top + largestPage / scale);
        writer.setPageSize(
            QPageSize(QSizeF(size.width(), bottom - top) * scale, QPageSize::Point, {}, QPageSize::ExactMatch));
        if (top == 0)
            painter.begin(&writer);
        else
            writer.newPage();
        painter.setWorldTransform(QTransform::fromScale(scale, scale).translate(0, -top));
        painter.fillRect(QRectF(0, top, size.width(), bottom - top), sheet.ground());
        PaintedSurface surface(painter);
        sheet.drawInFull(surface, top, bottom);
    }
    painter.end();
    return toSaved(file.data());
}

} // namespace

Result<PictureFormat> pictureFormatFor(const std::filesystem::path& path) {
    // In the order of `PictureFormat`.
    const qsizetype index = QStringList{".svg", ".png", ".pdf", ".dot"}.indexOf(
        QString::fromStdString(path.extension().string()).toLower());
    if (index < 0)
        return error("{}: a picture's name ends in .svg, .png, .pdf or .dot", printablePath(path));
    return static_cast<PictureFormat>(index);
}

Result<Saved> pictureOf(const Panes& panes, PictureFormat format, const Theme& theme) {
    if (format == PictureFormat::Dot)
        return toSaved(dotOf(panes, theme));
    const Sheet sheet(panes, theme);
    if (format == PictureFormat::Svg)
        return svgOf(sheet);
    if (format == PictureFormat::Pdf)
        return pdfOf(sheet);
    return pngOf(sheet);
}

} // namespace gs::views
