#include "core/verify/model_check.h"

#include "core/ops/cone.h"
#include "core/ops/inference.h"

namespace gs {
namespace {

Verdict runWhole(Experiment experiment, Resets resets, const CheckOptions& options, const Feed& feed) {
    constexpr std::size_t invocationsWithState = 3;
    experiment.precision = Precision::OfLargest;
    experiment.invocations = experiment.hasState() ? invocationsWithState : 1;
    experiment.resetsBetweenInvocations = resets == Resets::Yes;
    return experiment.run(options, feed);
}

} // namespace

Verdict checkModel(const Model& original, const Model& rewritten, Resets resets, const CheckOptions& options,
                   const Feed& feed) {
    const auto experimentOn = [&](GraphId graph) {
        Experiment experiment{Program::ofGraph(original, graph), Program::ofGraph(rewritten, graph)};
        for (const ValueId input : std::span(rewritten[graph].inputs).subspan(original[graph].inputs.size()))
            experiment.carried.push_back({input, rewritten[input].type});
        return experiment;
    };
    return checkUpToObstacle(checkEntries(original, experimentOn, resets, options, feed),
                             Pairing::ofRun(original, rewritten, original.mainGraph()), resets, options, feed);
}

Verdict checkEntries(const Model& original, const std::function<Experiment(GraphId)>& experimentOn, Resets resets,
                     const CheckOptions& options, const Feed& feed) {

    std::optional<Verdict> agreement;
    std::optional<Verdict> gap;
    for (const GraphId graph : entriesOf(original)) {
        const Result<Verdict> found = capture([&] { return runWhole(experimentOn(graph), resets, options, feed); });
        Verdict verdict = found ? *found : Verdict::notChecked(found.error().message);
        if (verdict.isDifferent())
            return verdict;
        std::optional<Verdict>& kind = verdict.holds() ? agreement : gap;
        kind = kind ? mergeVerdicts(*kind, verdict) : verdict;
    }
    return gap ? *gap : *agreement;
}

Verdict checkUpToObstacle(Verdict verdict, const Pairing& pairing, Resets resets, const CheckOptions& options,
                          const Feed& feed) {
    if (verdict.kind != Verdict::Kind::NotChecked)
        return verdict;
    Result<RunnablePart> part = capture([&] { return runnablePartOf(pairing); });
    if (!part || part->obstacle.empty() || part->second.outputs().empty())
        return verdict;
    Experiment experiment{std::move(part->first), std::move(part->second)};
    for (const Program::Register place : experiment.after.inputs()) {
        const Program::Cell& input = experiment.after[place];
        const ValueId counterpart = pairing.valueInFirst(input.id);
        if (!counterpart || pairing.first[counterpart].type != input.value->type)
            return verdict;
        experiment.aliases[input.id] = counterpart;
    }
    Verdict before = runWhole(std::move(experiment), resets, options, feed);
    return before.isDifferent() ? before : Verdict::blockedBy(part->obstacle, before);
}

Budget budgetFor(const Model& model, Budget budget) {
    for (const GraphId graph : model.graphs())
        for (const NodeId id : model.nodesOf(graph))
            if (diagnose(model, model[id]))
                return {std::min(budget.work, 1e10), std::min(budget.bytes, 64 * limits::mebibyte), budget.stop};
    return budget;
}

Result<std::vector<Tensor>> runModel(const Model& model, const Feed& feed, const Budget& budget) {
    return capture([&] {
        const GraphId main = model.mainGraph();
        Interpreter interpreter(budgetFor(model, budget));
        Random random(0);
        std::vector<Tensor> inputs;
        for (const ValueId id : model[main].inputs)
            inputs.push_back(feed.contains(id) ? feed.at(id) : drawTensor(interpreter, random, model[id].type, {}));
        return interpreter.invoke(Program::ofGraph(model, main), inputs);
    });
}

} // namespace gs
