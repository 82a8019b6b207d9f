#include "views/inspector/page.h"

#include "views/drawing/theme.h"

#include <QPainter>
#include <QUrl>

namespace gs::views {
namespace {

constexpr int histogramHeight = 40;

} // namespace

Markup Markup::within(const QString& tag, const QString& attributes) const {
    Markup outer;
    outer._html = '<' + tag + ' ' + attributes + '>' + _html + "</" + tag + '>';
    return outer;
}

Markup Markup::withColour(const QColor& colour) const {
    return within("span", "style='color:" + colour.name() + "'");
}

void Page::title(const Markup& text, const Markup& subtitle) {
    _html += text.within("p", "style='margin:0 0 3px 0; font-size:15px; font-weight:700'")._html;
    paragraph(subtitle.withColour(theme().muted));
}

void Page::heading(const QString& text) {
    _html += Markup(text.toUpper())
                 .withColour(theme().muted)
                 .within("p", "style='margin:16px 0 4px 0; font-size:11px; font-weight:600'")
                 ._html;
}

void Page::row(const Markup& label, const Markup& value) {
    const Markup cells =
        label.withColour(theme().muted).within("td", "style='padding-right:10px'") + value.within("td", "align=right");
    _html += cells.within("tr").within("table", "width=100% cellspacing=0 style='margin-top:4px'")._html;
}

void Page::paragraph(const Markup& text) {
    _html += text.within("p", "style='margin:5px 0'")._html;
}

void Page::remark(const Markup& text) {
    _html += text.withColour(theme().muted).within("p", "align=right style='margin:1px 0 0 0; font-size:11px'")._html;
}

void Page::footnote(const Markup& text) {
    _html += text.withColour(theme().muted).within("p", "style='margin:4px 0; font-size:12px'")._html;
}

void Page::histogram(std::span<const std::size_t> counts) {
    _html += QString("<p style='margin:4px 0 0 0'><img src='histogram:%1' width=%2 height=%3></p>")
                 .arg(_histograms.size())
                 .arg(_width)
                 .arg(histogramHeight);
    _histograms.emplace_back(counts.begin(), counts.end());
}

QImage Page::imageOf(const QUrl& source, qreal density) const {
    const std::vector<std::size_t>& counts = _histograms.at(source.path().toULong());
    QImage image(QSize(_width, histogramHeight) * density, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    painter.fillRect(0, image.height() - 1, image.width(), 1, theme().border);
    const auto leftOf = [&](std::size_t bar) { return static_cast<int>(bar * image.width() / counts.size()); };
    const std::size_t most = std::max<std::size_t>(std::ranges::max(counts), 1);
    for (std::size_t bar = 0; bar < counts.size(); ++bar) {
        // Rounded up, so that one outlier shows.
        const auto height = static_cast<int>((counts[bar] * image.height() + most - 1) / most);
        painter.fillRect(leftOf(bar), image.height() - height, leftOf(bar + 1) - leftOf(bar) - 1, height,
                         theme().isDark ? theme().accent.strong : theme().family(Family::Layer));
    }
    return image;
}

Markup Page::link(const Markup& text, std::function<void()> action) {
    _actions.push_back(std::move(action));
    return text.within("a", QString("href='action:%1' style='text-decoration:none; color:%2'")
                                .arg(_actions.size() - 1)
                                .arg(theme().accent.strong.name()));
}

std::function<void()> Page::actionOf(const QUrl& link) const {
    return _actions.at(link.path().toULong());
}

} // namespace gs::views
