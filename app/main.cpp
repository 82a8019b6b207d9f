#include "app/cli/console.h"
#include "app/cli/headless.h"
#include "app/window/launch.h"
#include "views/drawing/layout/worker.h"

#include <mimalloc.h>

#include <csignal>

int main(int argc, char** argv) {
    using namespace gs;
    // A file past the user's size limit is then an error like a full disk, and not the end of the process.
    std::signal(SIGXFSZ, SIG_IGN);
    // mimalloc would abort instead.
    std::set_new_handler([] { throw std::bad_alloc(); });
#ifdef GRAPHSTEP_MIMALLOC
    mi_option_enable(mi_option_large_os_pages);
#endif

    if (argc == 2 && std::string_view(argv[1]) == views::layoutWorkerOption)
        return views::runLayoutWorker();

    QStringList arguments;
    for (const char* argument : std::span(argv, static_cast<std::size_t>(argc)))
        arguments.append(QString::fromLocal8Bit(argument));
    const Result<cli::Command> command = cli::parseCommand(arguments);
    if (!command) {
        cli::Console().complain(command.error().message);
        return static_cast<int>(cli::ExitStatus::Unusable);
    }
    if (!command->needsWindow())
        cli::runHeadlessAndExit(*command);
    return static_cast<int>(app::runWindow(*command, argv[0]));
}
