#include "views/panels/page.h"

#include "views/drawing/theme.h"

#include <QPainter>
#include <QUrl>

namespace gs::views {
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

void Page::picture(int height, Paint paint) {
    _html += QString("<p style='margin:4px 0 0 0'><img src='picture:%1' width=%2 height=%3></p>")
                 .arg(_pictures.size())
                 .arg(_width)
                 .arg(height);
    _pictures.emplace_back(height, std::move(paint));
}

QImage Page::imageOf(const QUrl& source, qreal density) const {
    const auto& [height, paint] = _pictures.at(source.path().toULong());
    QImage image((QSize(_width, height) * density).expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    paint(painter, image.size());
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
