#include "core/debugger/breakpoint.h"

#include "core/base/overloaded.h"

#include <algorithm>

namespace gs {

Breakpoint Breakpoint::onStepsLike(const Step& step) {
    return step.isEdit() ? Breakpoint{std::get<EditKind>(step.author)} : Breakpoint{step.rule()};
}

bool Breakpoint::stopsAt(const Step& step, const Step* previous) const {
    const auto rewritesAny = [&](Op op) {
        return std::ranges::any_of(step.patch.nodes, [&](const Change<Node>& change) {
            return change.before && change.before->op == op && !step.footprint.bystanders.contains(change.id);
        });
    };
    const Overloaded stops{
        [&](StepNumber number) { return step.number == number; },
        [&](const Rule* rule) { return step.rule() == rule; },
        [&](const Pass* pass) { return step.pass() == pass && (!previous || previous->pass() != pass); },
        rewritesAny,
        [&](NodeId node) { return step.root == node || step.rewrites(node); },
        [&](FailedCheck) { return step.verdict.fails(); },
        [&](EditKind kind) { return step.isEdit() && std::get<EditKind>(step.author) == kind; },
    };
    return std::visit(stops, target);
}

std::string Breakpoint::label() const {
    const Overloaded labelOf{
        [](StepNumber number) { return fmt::format("Step {}", toCount(number)); },
        [](const Rule* rule) { return "Rule " + rule->name; },
        [](const Pass* pass) { return pass ? "Pass " + pass->name : "Your edits"; },
        [](Op op) { return fmt::format("Any {}", info(op).title); },
        [&](NodeId) { return nodeLabel; },
        [](FailedCheck) { return std::string("A failed check"); },
        [](EditKind kind) { return fmt::format("Edit {}", toString(kind)); },
    };
    return std::visit(labelOf, target);
}

} // namespace gs
