#include "views/drawing/picture/legend.h"

namespace gs::views {
namespace {

constexpr qreal legendGap = 10;
constexpr qreal swatchSize = 10;
constexpr qreal swatchAndGap = swatchSize + 5;

qreal widthOfWords(const QString& words) {
    return words.isEmpty() ? 0 : std::ceil(metrics::widthOf(words, metrics::Type::Label)) + legendGap;
}

} // namespace

qreal widthOf(const Legend& legend) {
    qreal width = widthOfWords(legend.title);
    for (const auto& [level, label] : legend.entries)
        width += swatchAndGap + widthOfWords(label);
    return width == 0 ? 0 : width + legendGap;
}

void drawLegend(Surface& surface, const Legend& legend, const Theme& theme, const QRectF& frame) {
    surface.box(frame.adjusted(0.5, 0.5, -0.5, -0.5), 5, theme.surface, {theme.border});
    QRectF rest = frame.adjusted(legendGap, 0, 0, 0);
    if (!legend.title.isEmpty())
        surface.text(rest, legend.title, metrics::Type::Label, theme.text, Qt::AlignLeft);
    rest.setLeft(rest.left() + widthOfWords(legend.title));
    for (const auto& [level, label] : legend.entries) {
        if (rest.width() < swatchAndGap + widthOfWords(label))
            return;
        surface.box({rest.left(), rest.center().y() - swatchSize / 2, swatchSize, swatchSize}, 2,
                    theme.shade(legend.colouring, level), {});
        surface.text(rest.adjusted(swatchAndGap, 0, 0, 0), label, metrics::Type::Label, theme.muted, Qt::AlignLeft);
        rest.setLeft(rest.left() + swatchAndGap + widthOfWords(label));
    }
}

} // namespace gs::views
