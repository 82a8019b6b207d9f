#include "app/window/launch.h"

#include "app/window/main_window.h"
#include "core/formats/disk.h"
#include "views/panels/style.h"

#include <QApplication>

namespace gs::app {
namespace {

/// Without a display, Qt would abort, with advice to reinstall the program.
void callInsteadOfAborting(void (*onFatal)()) {
    // Qt's handler is a plain function, which can carry nothing along.
    static void (*handler)() = nullptr;
    handler = onFatal;
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& /*context*/, const QString& /*message*/) {
        if (type == QtFatalMsg)
            handler();
    });
}

} // namespace

void runWindow(const Launch& launch, PassRegistry& registry) {
    int argumentCount = 1;
    std::array<char*, 2> arguments{launch.programName};
    callInsteadOfAborting(launch.onNoDisplay);
    const QApplication application(argumentCount, arguments.data());
    qInstallMessageHandler(nullptr);
    QApplication::setOrganizationName("Graphstep");
    QApplication::setApplicationName("Graphstep");
    QApplication::setDesktopFileName("graphstep");
    QApplication::setWindowIcon(QIcon(":/icons/graphstep.png"));
    views::applyTheme();

    MainWindow window(registry, QApplication::applicationFilePath());
    window.show();
    if (launch.file && hasSuffix(*launch.file, learn::suffix))
        window.classroom().startFromFile(qtPath(*launch.file));
    else if (launch.file)
        window.opener().openFile(std::filesystem::absolute(*launch.file).lexically_normal(),
                                 {launch.request, launch.comparedFile, launch.colouring});
    window.recovery().offer();
    QApplication::exec();
}

} // namespace gs::app
