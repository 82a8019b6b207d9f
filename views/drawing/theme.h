#pragma once

#include "core/ops/op.h"
#include "core/verify/verdict.h"

#include <QColor>
#include <QFont>

namespace gs::views {

/// A Tone is a colour for text and lines, with a pale background to match.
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

/// The symbol is "✓" or "✕", for example, so that a verdict is never told by colour alone.
QString symbolOf(const Verdict& verdict);

} // namespace gs::views
