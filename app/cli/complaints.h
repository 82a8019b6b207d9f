#pragma once

#include "app/cli/command.h"
#include "core/debugger/report.h"

namespace gs::cli {

/// The result has a line for each check that the run has failed. If it has any, no model may be written.
std::vector<std::string> complaintsAbout(const RunReport& report, const Command& command, const RunOptions& options);

} // namespace gs::cli
