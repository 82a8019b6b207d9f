#include "core/debugger/target_report.h"

#include "core/base/grouping.h"
#include "core/ops/dialect.h"

#include <algorithm>

namespace gs {
namespace {

/// Each group of like problems is advised on by its first.
class Adviser {
public:
    Adviser(const Model& model, const PassRegistry& registry, const RuleSettings& settings)
        : _model(model), _registry(registry), _settings(settings) {}

    TargetProblem adviseOn(const Misfit& misfit) {
        const std::string operatorName = misfit.node ? operatorNameOf(_model[misfit.node]) : "";
        const auto [known, isNew] = _advice.try_emplace({operatorName, misfit.reason});
        if (isNew)
            known->second = adviceFor(misfit);
        TargetProblem problem = known->second;
        problem.node = misfit.node;
        problem.operatorName = operatorName;
        problem.nodeName = misfit.node ? nameOf(_model, _model[misfit.node]) : "";
        problem.reason = misfit.reason;
        return problem;
    }

private:
    TargetProblem byPass(std::string_view name, std::string_view does, Remedy remedy = Remedy::None) const {
        return {.advice = fmt::format("the pass {} {}", name, does),
                .remedy = remedy,
                .pass = _registry.findPass(name).value_or(nullptr)};
    }

    TargetProblem adviceFor(const Misfit& misfit) const {
        const std::string& fitting = _registry.fittingPass().name;
        switch (misfit.kind) {
        case Misfit::Kind::Memory: return byPass("reorder-for-memory", "may lower the peak, and so may quantizing");
        case Misfit::Kind::StaleShape: return byPass(fitting, "stores the true shapes");
        case Misfit::Kind::WeightsOutside: return byPass(fitting, "stores them inside");
        case Misfit::Kind::OpenShape: return {.advice = "no rule mends this", .remedy = Remedy::Cut};
        case Misfit::Kind::Operator: break;
        }
        const Node& node = _model[misfit.node];
        if (needsLowering(node.op))
            return byPass(dialectOf(node).loweringPass(), "lowers it, or says why it cannot");
        if (node.op == Op::Custom)
            return {.advice = "no rule mends this", .remedy = Remedy::Cut};
        if (!awaitsQuantizing(_model, node, *_settings.target))
            return adviceOfRules(misfit.node);
        if (node.op == Op::Quantize || node.op == Op::Dequantize)
            return {.advice = "it goes once its neighbours and the ports hold integers", .remedy = Remedy::RetypePorts};
        return byPass("quantize", "gives it integers");
    }

    TargetProblem adviceOfRules(NodeId id) const {
        const Pass& fitting = _registry.fittingPass();
        RuleSettings lenient = _settings;
        lenient.allowsLoss = true;
        lenient.state = _settings.state.value_or(State::Keep);
        std::optional<Miss> nearest;
        for (const Rule* rule : fitting.rules) {
            const std::optional<Miss> miss = propose(*rule, _model, id, lenient).whyNot();
            if (!miss && !_settings.allowsLoss && !rule->fidelity.whyItNeedsLeave.empty())
                return byPass(fitting.name, "rewrites it, at a loss of accuracy", Remedy::AllowLoss);
            if (!miss && !rule->roots.empty())
                return byPass(fitting.name, "rewrites it, by its rule " + rule->name);
            if (!miss && !rule->isForWholeGraph)
                return byPass(fitting.name, "rewrites it");
            if (miss && miss->isNear && !nearest)
                nearest = miss;
        }
        if (nearest)
            return {.advice = fmt::format("{} cannot rewrite it: {}", fitting.name, nearest->reason),
                    .remedy = nearest->remedy};
        return {.advice = "no rule mends this", .remedy = Remedy::Cut};
    }

    const Model& _model;
    const PassRegistry& _registry;
    const RuleSettings& _settings;
    std::map<std::pair<std::string, std::string>, TargetProblem> _advice;
};

} // namespace

std::vector<std::vector<const TargetProblem*>> TargetReport::groups() const {
    return groupBy(problems, [](const TargetProblem& problem) { return std::tie(problem.reason, problem.advice); });
}

std::string TargetReport::describeArena() const {
    return formatBytes(arena.neededBytes()) + (target->memory ? " of " + formatBytes(*target->memory) : "");
}

TargetReport reportOnTarget(const Model& model, Provenance provenance, const PassRegistry& registry,
                            const RuleSettings& settings) {
    const Model stored = withStoredShapes(model, Format::TFLite, provenance);
    Fit fit = fitOf(stored, *settings.target);
    TargetReport report{.target = settings.target, .arena = std::move(fit.arena)};
    Adviser adviser(stored, registry, settings);
    for (const Misfit& misfit : fit.misfits)
        report.problems.push_back(adviser.adviseOn(misfit));
    return report;
}

} // namespace gs
