#include "core/verify/edit_check.h"

#include "core/base/words.h"
#include "core/ops/cone.h"
#include "core/ops/schedule.h"
#include "core/verify/model_check.h"

#include <algorithm>

namespace gs {
namespace {

class Sameness {
public:
    Sameness(const Model& before, const Model& after) : _before(before), _after(after) {}

    /// Many nodes may run one graph, which is looked at once.
    bool holdsFor(GraphId graph) {
        if (!_known.contains(graph)) {
            _known[graph] = false;
            _known[graph] = _before.find(graph) && hasSameCone(graph);
        }
        return _known[graph];
    }

private:
    bool hasSameCone(GraphId graph) {
        const Graph& ports = _after[graph];
        const std::set<NodeId> nodes = coneOf(_after, graph, ports.inputs, ports.outputs);
        return std::ranges::all_of(ports.outputs, [&](ValueId id) { return isSame(id, ports); }) &&
               nodes == coneOf(_before, graph, ports.inputs, ports.outputs) &&
               std::ranges::all_of(nodes, [&](NodeId id) { return isSame(_before[id], _after[id], ports); }) &&
               effectsInOrder(_before, nodes) == effectsInOrder(_after, nodes);
    }

    bool isSame(ValueId id, const Graph& ports) const {
        const Shared<Value>& old = _before.find(id);
        const Value& now = _after[id];
        return old && compatible(old->type, now.type) && old->quantization.sameMeaning(now.quantization) &&
               (std::ranges::count(ports.inputs, id) > 0 ||
                (old->data == now.data && old->isVariable == now.isVariable &&
                 _before.producer(id) == _after.producer(id)));
    }

    bool isSame(const Node& old, const Node& now, const Graph& ports) {
        return old.op == now.op && old.attributes == now.attributes && old.details == now.details &&
               old.operands == now.operands && old.results.size() == now.results.size() &&
               std::ranges::all_of(now.operands, [&](ValueId id) { return !id || isSame(id, ports); }) &&
               std::ranges::all_of(calledGraphs(now), [&](GraphId body) { return holdsFor(body); });
    }

    const Model& _before;
    const Model& _after;
    std::map<GraphId, bool> _known;
};

Experiment experimentAcross(const Model& before, const Model& after, GraphId graph) {
    const std::vector<ValueId>& inputs = after[graph].inputs;
    std::vector<ValueId> outputs = after[graph].outputs;
    std::erase_if(outputs, [&](ValueId id) { return !before.find(id); });
    for (const ValueId input : inputs)
        if (before.find(input) && before[input].type != after[input].type)
            failUnsupported("the input {} has another type now, so no data fits both", inQuotes(after[input].name));
    const auto programOf = [&](const Model& model) {
        return Program::ofNodes(model, coneOf(model, graph, inputs, outputs), outputs);
    };
    return {programOf(before), programOf(after)};
}

} // namespace

Verdict checkEdit(const Model& before, const Model& after, const CheckOptions& options, const Feed& feed) {
    Sameness sameness(before, after);
    if (std::ranges::all_of(entriesOf(after), [&](GraphId graph) { return sameness.holdsFor(graph); }))
        return Verdict::same("no operator or constant has changed");
    Verdict verdict = checkEntries(
        after, [&](GraphId graph) { return experimentAcross(before, after, graph); }, Resets::No,
        {options.tolerance, budgetFor(after, options.budget)}, feed);
    if (verdict.isDifferent())
        verdict.kind = Verdict::Kind::DiffersAsEdited;
    return verdict;
}

} // namespace gs
