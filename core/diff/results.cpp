#include "core/diff/results.h"

#include "core/verify/compare.h"

namespace gs::diff {
namespace {

/// Throws Unsupported if the two cannot be given the same inputs.
Experiment experimentOn(const Model& first, GraphId before, const Model& second, GraphId after,
                        const Matching& matching) {
    const Graph& old = first[before];
    Graph now = second[after];
    if (now.inputs.size() < old.inputs.size() ||
        now.inputs.size() - old.inputs.size() + old.outputs.size() != now.outputs.size())
        failUnsupported("the models have other inputs or outputs");

    std::map<ValueId, ValueId> aliases;
    std::vector<Experiment::Carried> carried;
    for (const ValueId input : now.inputs) {
        const auto matched = matching.values.find(input);
        if (matched == matching.values.end())
            carried.push_back({ValueId(first.nextValueId().index() + carried.size()), second[input].type});
        else if (!compatible(first[matched->second].type, second[input].type) ||
                 first[matched->second].quantization.scale != second[input].quantization.scale)
            failUnsupported("the models take other types of input");
        aliases[input] = matched == matching.values.end() ? carried.back().input : matched->second;
    }

    const auto places = pairPorts(first, old.outputs, second, now.outputs);
    for (std::size_t index = 0, extra = old.outputs.size(); index < places.size(); ++index)
        now.outputs[places[index] ? *places[index] : extra++] = second[after].outputs[index];
    for (std::size_t index = 0; index < carried.size(); ++index)
        if (index + old.outputs.size() >= now.outputs.size() ||
            second[now.outputs[index + old.outputs.size()]].type != carried[index].type)
            failUnsupported("the models have other inputs and outputs");

    return {Program::ofGraph(first, before), Program::ofGraph(second, after, now.outputs), Precision::OfLargest,
            std::move(aliases), std::move(carried)};
}

} // namespace

Verdict compareResults(const Model& first, const Model& second, const Matching& matching, Resets resets,
                       const CheckOptions& options, const Feed& feed) {
    const CheckOptions bounded{options.tolerance, budgetFor(first, budgetFor(second, options.budget))};
    std::map<GraphId, GraphId> counterparts;
    for (const auto& [after, before] : matching.graphs)
        counterparts[before] = after;
    return checkEntries(
        first,
        [&](GraphId graph) {
            if (!counterparts.contains(graph))
                failUnsupported("the second model lacks a signature of the first");
            return experimentOn(first, graph, second, counterparts[graph], matching);
        },
        resets, bounded, feed);
}

} // namespace gs::diff
