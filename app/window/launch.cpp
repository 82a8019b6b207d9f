#include "app/window/launch.h"

#include "app/cli/console.h"
#include "app/window/main_window.h"
#include "core/formats/files.h"
#include "views/panels/style.h"

#include <QApplication>

namespace gs::app {
namespace {

void explainMissingDisplay() {
    cli::Console().complain(
        "there is no display to open the window on. This works without one:\n"
        "  graphstep MODEL --apply-passes unroll-lstm,fold-batchnorm,remove-reshapes -o OUT.tflite\n"
        "--help shows more.");
}

/// Qt would abort, with advice to reinstall the program.
void exitIfDisplayFails(QtMsgType type, const QMessageLogContext& /*context*/, const QString& /*message*/) {
    if (type != QtFatalMsg)
        return;
    explainMissingDisplay();
    std::_Exit(static_cast<int>(cli::ExitStatus::Unusable));
}

} // namespace

cli::ExitStatus runWindow(const cli::Command& command, char* programName) {
    if (const Result<Bytes> content =
            command.model && !std::filesystem::exists(*command.model) ? readFile(*command.model) : Bytes();
        !content) {
        cli::Console().complain(content.error().message);
        return cli::ExitStatus::Unusable;
    }
    int argumentCount = 1;
    qInstallMessageHandler(exitIfDisplayFails);
    const QApplication application(argumentCount, &programName);
    qInstallMessageHandler(nullptr);
    QApplication::setOrganizationName("Graphstep");
    QApplication::setApplicationName("Graphstep");
    QApplication::setDesktopFileName("graphstep");
    QApplication::setWindowIcon(QIcon(":/icons/graphstep.png"));
    views::applyTheme();

    MainWindow window(QApplication::applicationFilePath());
    window.show();
    if (command.model && command.model->extension() == learn::suffix)
        window.classroom().startFromFile(QFile::decodeName(command.model->c_str()));
    else if (command.model)
        window.opener().open(QFile::decodeName(command.model->c_str()), command);
    window.recovery().offer();
    QApplication::exec();
    return cli::ExitStatus::Success;
}

} // namespace gs::app
