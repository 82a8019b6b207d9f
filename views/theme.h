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

enum class ThemeChoice : std::uint8_t { System, Light, Dark };

const Theme& theme();
/// It lasts in the user's settings.
ThemeChoice chosenTheme();
void chooseTheme(ThemeChoice choice);
/// Restyles the whole application. Widgets that keep colours see a palette change.
void applyTheme();

QFont interfaceFont(int pixels, QFont::Weight weight = QFont::Normal);
QFont codeFont(int pixels);

/// Such as "✓" or "✕": a verdict is never told by colour alone.
QString symbolOf(const Verdict& verdict);

} // namespace gs::views
