#pragma once

#include "core/ops/op.h"
#include "core/verify/verdict.h"

#include <QColor>
#include <QFont>

namespace gs::views {

/// A colour for text and lines, with a pale one to stand on.
struct Tone {
    QColor strong;
    QColor pale;
};

struct Theme {
    bool isDark = false;
    QColor panel, surface, canvas, border, text, muted, faint, edge;
    Tone accent, added, removed, changed, neutral, found;

    QColor family(Family family) const;
    const Tone& tone(const Verdict& verdict) const;
};

const Theme& theme();
void setDarkTheme(bool isDark);

QFont interfaceFont(int pixels, QFont::Weight weight = QFont::Normal);
QFont codeFont(int pixels);

/// Such as "✓" or "✕": a verdict is never told by colour alone.
QString symbolOf(const Verdict& verdict);

} // namespace gs::views
