#pragma once

#include "core/debugger/forbidden.h"
#include "core/debugger/target_report.h"
#include "core/diff/distinctions.h"
#include "core/rewrite/step.h"

// Reports are JSON for programs. docs/command-line.md lists their fields, none of which may ever go.
namespace gs {

using OperatorCounts = std::map<std::string, std::size_t>;
OperatorCounts countOperators(const Model& model);

/// A RunReport holds all that a run found.
struct RunReport {
    /// The steps need not have their patches.
    std::vector<Step> steps;
    std::vector<PassResult> passes;
    OperatorCounts operatorsBefore;
    OperatorCounts operatorsAfter;
    Costs costsBefore;
    Costs costsAfter;
    /// This is what became of the state of unrolled layers, if there were any.
    std::optional<State> state;
    /// This is the verdict on the whole model.
    Verdict verdict;
    std::vector<ForbiddenPlace> forbidden;
    std::optional<TargetReport> target;
};

std::string toJson(const RunReport& report);

/// A DiffReport holds all that a comparison of two files found.
struct DiffReport {
    std::vector<diff::Distinction> distinctions;
    Verdict verdict;

    /// Notes do not count as differences.
    std::size_t countDifferences() const;
    bool isSame() const { return countDifferences() == 0 && !verdict.isDifferent() && !verdict.approximates(); }
};

std::string toJson(const DiffReport& report);

} // namespace gs
