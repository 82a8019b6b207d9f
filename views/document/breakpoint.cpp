#include "views/document/breakpoint.h"

#include "views/drawing/words.h"

namespace gs::views {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

} // namespace

bool Breakpoint::stopsAt(const Step& step, const Step* previous) const {
    const auto rewritesAny = [&](Op op) {
        return std::ranges::any_of(step.patch.nodes, [&](const Change<Node>& change) {
            return change.before && change.before->op == op && !step.footprint.bystanders.contains(change.id);
        });
    };
    return std::visit(
        Overloaded{[&](StepNumber number) { return step.number == number; },
                   [&](const Rule* rule) { return step.rule == rule; },
                   [&](const Pass* pass) { return step.pass == pass && (!previous || previous->pass != pass); },
                   rewritesAny, [&](NodeId node) { return step.root == node || step.rewrites(node); },
                   [&](FailedCheck) { return step.verdict.fails(); }},
        target);
}

QString Breakpoint::label() const {
    return std::visit(Overloaded{[](StepNumber number) { return QString("Step %1").arg(toCount(number)); },
                                 [](const Rule* rule) -> QString { return "Rule " + qt(rule->name); },
                                 [](const Pass* pass) -> QString { return "Pass " + qt(pass->name); },
                                 [](Op op) -> QString { return "Any " + qt(info(op).title); },
                                 [&](NodeId) { return nodeLabel; },
                                 [](FailedCheck) { return QString("A failed check"); }},
                      target);
}

} // namespace gs::views
