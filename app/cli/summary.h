#pragma once

#include "core/debugger/report.h"

// These functions put a run into lines for the terminal.
namespace gs::cli {

using Lines = std::vector<std::string>;
/// An Advisor says what can be done about a loss.
using Advisor = std::function<Lines(const TensorLoss&)>;

std::string describe(const Step& step);
Lines describe(const PassResult& pass);
Lines describeMisses(std::span<const Missed> misses);
Lines describeCosts(const Costs& before, const Costs& after);
Lines describeTotals(const RunReport& report, const Model& model);
/// The lines have the data that the verdict rests on, and the operators that lose most.
Lines describeVerdict(std::string_view subject, const Verdict& verdict, const Advisor& advise = {});

} // namespace gs::cli
