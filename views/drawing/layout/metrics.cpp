#include "views/drawing/layout/metrics.h"

#include "views/drawing/theme.h"

#include <QCache>
#include <QFontMetricsF>

#include <mutex>

namespace gs::views::metrics {

QFont fontOf(Type type) {
    QFont font = interfaceFont(static_cast<int>(sizeOf(type)), isBold(type) ? QFont::DemiBold : QFont::Normal);
    // So that text keeps its width at any zoom, and on any screen.
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

/// Each thread would have to load its own fonts. The cache spares a layout that cost if it meets only known texts.
qreal widthOf(const QString& text, Type type) {
    static std::mutex mutex;
    static QCache<std::pair<QString, int>, qreal> widths(1 << 16);
    const std::pair key(text, static_cast<int>(type));
    const std::scoped_lock lock(mutex);
    if (!widths.contains(key))
        widths.insert(key, new qreal(QFontMetricsF(fontOf(type)).horizontalAdvance(text)));
    return *widths.object(key);
}

QString elideText(const QString& text, Type type, qreal width, Qt::TextElideMode mode) {
    return widthOf(text, type) <= width ? text : QFontMetricsF(fontOf(type)).elidedText(text, mode, width);
}

} // namespace gs::views::metrics
