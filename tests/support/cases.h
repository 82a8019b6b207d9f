#pragma once

#include "core/rewrite/rule.h"

#include <QString>

namespace gs::test {

/// A `.cases` file is a row of models in the text form, each under a line that starts with `## `. The lines under
/// `## given` go into the first graph of every case.
struct Case {
    QString heading;
    std::string text;
};
std::vector<Case> casesIn(const QString& path);

/// The heading of a rule's case is `RULE [--state STATE] gives OPERATORS`, or `RULE declines: REASON`.
struct RuleCase {
    std::string rule;
    std::optional<State> state;
    /// The outcome is the heading from "gives" or "declines" on.
    QString outcome;
    std::string text;
};
std::vector<RuleCase> ruleCases();

} // namespace gs::test
