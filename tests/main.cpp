#include "tests/support/suite.h"
#include "views/panels/style.h"

#include <QApplication>
#include <QTemporaryDir>

#include <iostream>

/// graphstep-tests SUITE [Qt Test's arguments]
int main(int argc, char** argv) {
    const auto suite = gs::test::suites().find(argc > 1 ? argv[1] : "");
    if (suite == gs::test::suites().end()) {
        std::cerr << "Name a suite:\n";
        for (const auto& entry : gs::test::suites())
            std::cerr << "  " << entry.first << '\n';
        return 2;
    }
    // No test needs a display, or touches the user's settings.
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.path().toLocal8Bit());
    qputenv("XDG_DATA_HOME", qEnvironmentVariable("GRAPHSTEP_TEST_DATA", home.path()).toLocal8Bit());
    qputenv("XDG_CACHE_HOME", home.path().toLocal8Bit());
    qputenv("XDG_RUNTIME_DIR", home.path().toLocal8Bit());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("Graphstep");
    gs::views::applyTheme();
    return QTest::qExec(suite->second().get(), argc - 1, argv + 1);
}
