#pragma once

#include "core/debugger/debugger.h"
#include "core/debugger/widening.h"

/// These are what a user can do to a plan. Each starts a branch that is named after it.
namespace gs::replan {

/// The pass goes to the end, but before one that gives the ports their types.
void addPass(Debugger& debugger, const Pass& pass);
/// The pass takes the place of an earlier reading of the same rules, or else goes to the end.
void takeRules(Debugger& debugger, const Pass& pass);
void removePass(Debugger& debugger, std::size_t index);
void swapPasses(Debugger& debugger, std::size_t index, std::size_t neighbour);
void togglePass(Debugger& debugger, std::size_t index);
void limitPass(Debugger& debugger, std::size_t index, std::optional<std::size_t> mostSteps);
void toggleRule(Debugger& debugger, const Rule& rule);
void chooseState(Debugger& debugger, std::optional<State> state);
void toggleLoss(Debugger& debugger);
void chooseTarget(Debugger& debugger, ChosenTarget target);
void toggleStripping(Debugger& debugger);
/// The empty name stands for all ports. Without a type, the port stays as the passes leave it.
void choosePortType(Debugger& debugger, const std::string& name, std::optional<ElementType> element);

/// This skips the step, or makes it after all. A step that was made by hand, or is an edit, is taken back.
void toggleStep(Debugger& debugger, StepNumber number);
/// The widening must have steps.
void widen(Debugger& debugger, const Widening& widening);
/// The rule's rewrite becomes the next step.
void applyNow(Debugger& debugger, const Rule& rule, NodeId root);

void toggleChecks(Debugger& debugger);
void setTolerance(Debugger& debugger, std::optional<double> tolerance);
void setLeastSnr(Debugger& debugger, std::optional<double> decibels);
void forgetFeed(Debugger& debugger);

} // namespace gs::replan
