#include "views/panels/style.h"

#include "views/drawing/theme.h"

#include <QApplication>
#include <QFile>
#include <QPalette>
#include <QSettings>

namespace gs::views {
namespace {

QPalette paletteOf(const Theme& theme) {
    QPalette palette(theme.surface, theme.panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.faint);
    }
    palette.setColor(QPalette::Base, theme.surface);
    palette.setColor(QPalette::AlternateBase, theme.panel);
    palette.setColor(QPalette::ToolTipBase, theme.surface);
    palette.setColor(QPalette::Highlight, theme.accent.pale);
    palette.setColor(QPalette::Link, theme.accent.strong);
    palette.setColor(QPalette::PlaceholderText, theme.faint);
    return palette;
}

QString styleSheetOf(const Theme& theme) {
    QFile file(":/graphstep.qss");
    file.open(QIODevice::ReadOnly);
    QString sheet = QString::fromUtf8(file.readAll());
    for (const auto& [name, colour] : {std::pair{"$panel", theme.panel},
                                       {"$surface", theme.surface},
                                       {"$canvas", theme.canvas},
                                       {"$border", theme.border},
                                       {"$text", theme.text},
                                       {"$muted", theme.muted},
                                       {"$faint", theme.faint},
                                       {"$accent", theme.accent.strong},
                                       {"$selected", theme.accent.pale},
                                       {"$danger", theme.removed.strong},
                                       {"$hover", theme.neutral.pale}})
        sheet.replace(name, colour.name());
    return sheet;
}

} // namespace

ThemeChoice chosenTheme() {
    return static_cast<ThemeChoice>(QSettings().value("theme").toInt());
}

void chooseTheme(ThemeChoice choice) {
    QSettings().setValue("theme", static_cast<int>(choice));
    applyTheme();
}

void applyTheme() {
    const ThemeChoice choice = chosenTheme();
    // Once the application has a palette of its own, Qt no longer tells the system's.
    static const bool isSystemDark = QApplication::palette().window().color().lightness() < 128;
    setDarkTheme(choice == ThemeChoice::Dark || (choice == ThemeChoice::System && isSystemDark));
    QApplication::setStyle("Fusion");
    QApplication::setFont(interfaceFont(13));
    QApplication::setPalette(paletteOf(theme()));
    qApp->setStyleSheet(styleSheetOf(theme()));
}

} // namespace gs::views
