#include "core/verify/model_check.h"

namespace gs {
namespace {

constexpr std::size_t modelInvocations = 3;

Verdict checkGraph(const Model& original, const Model& rewritten, GraphId graph, Resets resets,
                   const CheckOptions& options, const Feed& feed) {
    Result<Experiment> experiment = attempt([&] {
        return Experiment{Program::ofGraph(original, graph),
                          Program::ofGraph(rewritten, graph),
                          Precision::OfLargest,
                          {},
                          {},
                          modelInvocations,
                          resets == Resets::Yes};
    });
    if (!experiment)
        return Verdict::notChecked(experiment.error().message);
    for (const ValueId input : std::span(rewritten[graph].inputs).subspan(original[graph].inputs.size()))
        experiment->carried.push_back({input, rewritten[input].type});
    return experiment->run(options, feed);
}

} // namespace

Verdict checkModel(const Model& original, const Model& rewritten, Resets resets, const CheckOptions& options,
                   const Feed& feed) {
    std::set<GraphId> entries{original.graphs()[0]};
    for (const Signature& signature : original.manifest().signatures)
        entries.insert(signature.graph);
    std::optional<Verdict> agreement;
    std::optional<Verdict> gap;
    for (const GraphId graph : entries) {
        Verdict verdict = checkGraph(original, rewritten, graph, resets, options, feed);
        if (verdict.isDifferent())
            return verdict;
        std::optional<Verdict>& kind = verdict.agrees() ? agreement : gap;
        kind = kind ? merged(*kind, verdict) : verdict;
    }
    return gap ? *gap : *agreement;
}

std::vector<Tensor> evaluate(const Model& model, NodeId node) {
    return Machine().invoke(Program::ofNodes(model, {node}, model[node].results), {});
}

Result<std::vector<Tensor>> runModel(const Model& model, const Feed& feed, const Budget& budget) {
    return attempt([&] {
        const GraphId main = model.graphs()[0];
        Machine machine(budget);
        Random random(0);
        std::vector<Tensor> inputs;
        for (const ValueId id : model[main].inputs)
            inputs.push_back(feed.contains(id) ? feed.at(id) : drawTensor(machine, random, model[id].type, {}));
        return machine.invoke(Program::ofGraph(model, main), inputs);
    });
}

} // namespace gs
