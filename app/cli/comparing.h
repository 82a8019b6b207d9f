#pragma once

#include "app/cli/command.h"
#include "app/cli/console.h"
#include "core/diff/matching.h"

namespace gs::cli {

/// `--diff`. Throws Failure for input that cannot be used.
ExitStatus compareFiles(const Command& command, Console& console);

/// On their results, as the options ask. The window shares it.
Verdict verdictOnBoth(const Model& first, const Model& second, const diff::Matching& matching,
                      const RunOptions& options);

} // namespace gs::cli
