#pragma once

#include <QColor>
#include <QImage>
#include <QString>

#include <functional>
#include <vector>

class QPainter;
class QUrl;

namespace gs::views {

/// Markup is rich text that is safe to show: plain text gets into it only by being escaped.
class Markup {
public:
    Markup() = default;
    Markup(const QString& text) : _html(text.toHtmlEscaped()) {}
    Markup(const char* text) : Markup(QString(text)) {}

    Markup withColour(const QColor& colour) const;
    Markup bold() const { return within("b"); }
    friend Markup operator+(Markup left, const Markup& right) {
        left._html += right._html;
        return left;
    }

private:
    friend class Page;
    Markup within(const QString& tag, const QString& attributes = {}) const;

    QString _html;
};

/// A Page holds a panel's rich text and pictures, and what each of its links does.
class Page {
public:
    /// The width is in pixels.
    explicit Page(int width = 0) : _width(width) {}

    void title(const Markup& text, const Markup& subtitle);
    void heading(const QString& text);
    void row(const Markup& label, const Markup& value);
    void paragraph(const Markup& text);
    /// A remark is small grey text about the row before it.
    void remark(const Markup& text);
    /// A footnote is small grey text.
    void footnote(const Markup& text);
    using Paint = std::function<void(QPainter&, QSize)>;
    /// The picture is as wide as the page. `paint` gets its size in the screen's own pixels.
    void picture(int height, Paint paint);
    Markup link(const Markup& text, std::function<void()> action);

    int width() const { return _width; }
    const QString& html() const { return _html; }
    std::function<void()> actionOf(const QUrl& link) const;
    QImage imageOf(const QUrl& source, qreal density) const;

private:
    int _width;
    QString _html;
    std::vector<std::function<void()>> _actions;
    std::vector<std::pair<int, Paint>> _pictures;
};

} // namespace gs::views
