#include "app/cli/console.h"
#include "app/cli/headless.h"
#include "app/window/launch.h"
#include "core/formats/disk.h"
#include "passes/catalog.h"
#include "views/drawing/layout/worker.h"

#include <mimalloc.h>

#include <csignal>

namespace {

using namespace gs;

[[noreturn]] void exitWithComplaint(std::string_view message) {
    cli::Console().complain(message);
    std::_Exit(static_cast<int>(cli::ExitStatus::Unusable));
}

[[noreturn]] void exitForLackOfDisplay() {
    exitWithComplaint("there is no display to open the window on. This works without one:\n"
                      "  graphstep MODEL --apply-passes unroll-lstm,fold-batchnorm,remove-reshapes -o OUT.tflite\n"
                      "--help shows more.");
}

void prepareProcess() {
    // A file past the user's size limit is then an error like a full disk, and not the end of the process.
    std::signal(SIGXFSZ, SIG_IGN);
    // mimalloc would abort instead.
    std::set_new_handler([] { throw std::bad_alloc(); });
#ifdef GRAPHSTEP_MIMALLOC
    mi_option_enable(mi_option_large_os_pages);
    // Checks free and take large tensors all the time, and memory that was given back must be cleared again.
    mi_option_set(mi_option_decommit_delay, 1000);
#endif
}

} // namespace

int main(int argc, char** argv) {
    prepareProcess();
    if (argc == 2 && std::string_view(argv[1]) == views::layoutWorkerOption)
        return views::runLayoutWorker();

    const std::vector<std::string> arguments(argv, argv + argc);
    const std::unique_ptr<PassRegistry> registry = makeBuiltInRegistry();
    const Result<cli::Command> command = cli::parseCommand(arguments, *registry);
    if (!command)
        exitWithComplaint(command.error().message);
    if (!command->needsWindow())
        cli::runHeadlessAndExit(*command, *registry);

    // A name that was mistyped in the terminal gets its answer there.
    if (command->model && !std::filesystem::exists(*command->model))
        if (const Result<Bytes> content = readFile(*command->model); !content)
            exitWithComplaint(content.error().message);
    app::runWindow({argv[0], command->model, command->run, command->other, command->colouring, exitForLackOfDisplay},
                   *registry);
    return static_cast<int>(cli::ExitStatus::Success);
}
