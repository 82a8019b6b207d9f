#pragma once

#include "app/cli/forbidden.h"
#include "core/diff/distinctions.h"
#include "core/rewrite/step.h"

namespace gs::cli {

using OperatorCounts = std::map<std::string, std::size_t>;

OperatorCounts countOperators(const Model& model);

/// All that a headless run found.
struct RunOutcome {
    /// Without their patches, unless a picture or a workspace needs those.
    std::vector<Step> steps;
    std::vector<PassResult> passes;
    OperatorCounts operatorsBefore;
    OperatorCounts operatorsAfter;
    Costs costsBefore;
    Costs costsAfter;
    /// What became of the state of unrolled layers, if there were any.
    std::optional<State> state;
    /// Of the whole model.
    Verdict verdict = Verdict::notChecked("checks are turned off");
    std::vector<ForbiddenPlace> forbidden;
};

/// For programs. docs/command-line.md lists the fields, none of which may ever go.
std::string reportOf(const RunOutcome& outcome);
std::string reportOf(std::span<const diff::Distinction> distinctions, const Verdict& verdict, bool isSame);

// For people: lines without their ends.
std::string describe(const Step& step);
std::vector<std::string> describe(const PassResult& pass);
/// Like ones stand together.
std::vector<std::string> describeMisses(std::span<const Missed> misses);
std::vector<std::string> describeCosts(const Costs& before, const Costs& after);
std::vector<std::string> describeTotals(const RunOutcome& outcome);

} // namespace gs::cli
