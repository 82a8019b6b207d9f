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
            {0x8250df, 0xefe4ff}};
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
            {0xbc8cff, 0x35265a}};
}

Theme& currentTheme() {
    static Theme current = lightTheme();
    return current;
}

} // namespace

QColor Theme::family(Family family) const {
    // In the order of the enum. White text can be read on each. Red and green are kept for changes and verdicts.
    constexpr auto colours = std::to_array<QRgb>(
        {0x3b5b92, 0x1f6f78, 0x6b5b95, 0x8d6a1c, 0x2a7396, 0x7a4f8f, 0x6f6250, 0x56687a, 0x7f5a7d, 0x46527a, 0x4a4f57});
    static_assert(colours.size() == static_cast<std::size_t>(Family::Opaque) + 1);
    return QColor(colours[static_cast<std::size_t>(family)]).lighter(isDark ? 110 : 100);
}

QColor Theme::shade(Colouring colouring, std::uint8_t level) const {
    constexpr auto lightRamp = std::to_array<QRgb>({0xe6eaef, 0xfbe3c4, 0xf2ae6a, 0xa85a0c});
    constexpr auto darkRamp = std::to_array<QRgb>({0x353c45, 0x5a4023, 0x96601f, 0xf0a24f});
    if (colouring == Colouring::Family)
        return family(static_cast<Family>(level));
    if (colouring != Colouring::Type)
        return (isDark ? darkRamp : lightRamp).at(level);
    switch (static_cast<ElementType>(level)) {
    case ElementType::Float32: return family(Family::Layer);
    case ElementType::Float16: return family(Family::Reduction);
    case ElementType::Int8: return family(Family::Activation);
    case ElementType::UInt8: return family(Family::Normalization);
    case ElementType::Int16: return family(Family::Recurrent);
    case ElementType::Int32: return family(Family::Movement);
    default: return family(Family::Opaque);
    }
}

QColor inkOn(const QColor& ground) {
    return qGray(ground.rgb()) > 150 ? QColor(0x1f2328) : QColor(Qt::white);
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
