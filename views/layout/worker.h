#pragma once

namespace gs::views {

/// Makes the program a layout worker. It is no part of the public command line.
constexpr const char* layoutWorkerOption = "--layout-worker";

/// Reads a DOT graph whose nodes are numbered from 0, and writes the x of each as a raw double. Gives the exit status.
int runLayoutWorker();

} // namespace gs::views
