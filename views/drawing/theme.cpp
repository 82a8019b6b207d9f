#include "views/drawing/theme.h"

namespace gs::views {
namespace {

Theme lightTheme() {
    return {false,
            0xf6f8fa,
            0xffffff,
            0xfcfdfe,
            0xd0d7de,
            0x1f2328,
            0x59636e,
            0x8c959f,
            0x59636e,
            {0x0969da, 0xddf4ff},
            {0x1a7f37, 0xdafbe1},
            {0xcf222e, 0xffebe9},
            {0x9a6700, 0xfff8c5},
            {0x59636e, 0xeaeef2},
            {0xbf3989, 0xffdff0}};
}

Theme darkTheme() {
    return {true,
            0x161b22,
            0x1c222b,
            0x0d1117,
            0x353c45,
            0xe6edf3,
            0x9da7b3,
            0x6e7681,
            0x8b949e,
            {0x4493f8, 0x15304f},
            {0x3fb950, 0x12301c},
            {0xf85149, 0x3a1a1d},
            {0xd29922, 0x33290f},
            {0x9da7b3, 0x262c36},
            {0xf778ba, 0x4a1f3a}};
}

Theme& currentTheme() {
    static Theme current = lightTheme();
    return current;
}

} // namespace

QColor Theme::family(Family family) const {
    // In the order of the enum. White text can be read on each.
    constexpr auto colours = std::to_array<QRgb>(
        {0x3b5b92, 0x1f6f78, 0x6b5b95, 0x9c4a3c, 0x3f7a55, 0x8a5a2b, 0x6f6250, 0x56687a, 0x8c4a72, 0x46527a, 0x4a4f57});
    static_assert(colours.size() == static_cast<std::size_t>(Family::Opaque) + 1);
    return QColor(colours[static_cast<std::size_t>(family)]).lighter(isDark ? 110 : 100);
}

const Tone& Theme::tone(const Verdict& verdict) const {
    switch (verdict.kind) {
    case Verdict::Kind::Agrees:
    case Verdict::Kind::Same: return added;
    case Verdict::Kind::Differs: return removed;
    case Verdict::Kind::Approximates:
    case Verdict::Kind::DiffersAsEdited: return changed;
    default: return neutral;
    }
}

const Theme& theme() {
    return currentTheme();
}

void setDarkTheme(bool isDark) {
    currentTheme() = isDark ? darkTheme() : lightTheme();
}

QFont interfaceFont(int pixels, QFont::Weight weight) {
    QFont font(QStringList{"Inter", "sans-serif"});
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

QFont codeFont(int pixels) {
    QFont font(QStringList{"DejaVu Sans Mono", "monospace"});
    font.setStyleHint(QFont::Monospace);
    font.setPixelSize(pixels);
    return font;
}

QString symbolOf(const Verdict& verdict) {
    switch (verdict.kind) {
    case Verdict::Kind::Agrees: return "✓";
    case Verdict::Kind::Same: return "=";
    case Verdict::Kind::Approximates: return "≈";
    case Verdict::Kind::Differs: return "✕";
    case Verdict::Kind::DiffersAsEdited: return "≠";
    case Verdict::Kind::Pending: return "…";
    default: return "?";
    }
}

} // namespace gs::views
