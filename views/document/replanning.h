#pragma once

#include "views/document/document.h"

/// What a user can do to a plan. Each starts a future that is named after it.
namespace gs::views::replan {

void addPass(Document& document, const Pass& pass);
/// In place of an earlier reading of the same rules, or else at the end.
void takeRules(Document& document, const Pass& pass);
void removePass(Document& document, std::size_t index);
void swapPasses(Document& document, std::size_t index, std::size_t neighbour);
void togglePass(Document& document, std::size_t index);
void limitPass(Document& document, std::size_t index, std::optional<std::size_t> mostSteps);
void toggleRule(Document& document, const Rule& rule);
void chooseState(Document& document, std::optional<State> state);

/// Skips the step or makes it after all. One that was made by hand, or is an edit, is taken back.
void toggleStep(Document& document, StepNumber number);
/// Makes the rule's rewrite the next step. `holder` is the pass for it if the pipeline has none.
void applyNow(Document& document, const Rule& rule, NodeId root, const Pass& holder);

void toggleChecks(Document& document);
void setTolerance(Document& document, std::optional<double> tolerance);
void forgetFeed(Document& document);

} // namespace gs::views::replan
