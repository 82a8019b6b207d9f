#pragma once

namespace gs::views {

/// Makes the program a layout worker. It is no part of the public command line.
constexpr const char* layoutWorkerOption = "--layout-worker";

/// Answers each encoded Band on standard input with its raw BandPlacement. Gives the exit status.
int runLayoutWorker();

} // namespace gs::views
