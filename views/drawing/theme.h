#pragma once

#include "core/debugger/colouring.h"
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
    /// The level is a family, an element type, or a step from little to much.
    QColor shade(Colouring colouring, std::uint8_t level) const;
    const Tone& tone(const Verdict& verdict) const;
};

/// Text of this colour can be read on the ground.
QColor inkOn(const QColor& ground);

const Theme& theme();
void setDarkTheme(bool isDark);

QFont interfaceFont(int pixels, QFont::Weight weight = QFont::Normal);
QFont codeFont(int pixels);

/// The symbol is "✓" or "✕", for example, so that a verdict is never told by colour alone.
QString symbolOf(const Verdict& verdict);

} // namespace gs::views
