#pragma once

namespace gs::views {

/// This option makes the program a layout worker. It is no part of the public command line.
constexpr const char* layoutWorkerOption = "--layout-worker";

/// The worker answers each encoded Band on standard input with its raw BandPlacement. The result is the exit status.
int runLayoutWorker();

} // namespace gs::views
