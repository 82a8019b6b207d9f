#pragma once

#include "core/debugger/report.h"

// These functions put a run into lines for the terminal.
namespace gs::cli {

using Lines = std::vector<std::string>;

std::string describe(const Step& step);
Lines describe(const PassResult& pass);
Lines describeMisses(std::span<const Missed> misses);
Lines describeCosts(const Costs& before, const Costs& after);
Lines describeTotals(const RunReport& report);
/// The lines have the data that the verdict rests on, and the operators that lose most.
Lines describeVerdict(std::string_view subject, const Verdict& verdict);

} // namespace gs::cli
