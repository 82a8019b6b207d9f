#include "core/verify/edit_check.h"

#include "core/base/words.h"
#include "core/ops/cone.h"
#include "core/ops/permutation.h"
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
        const bool isInput = std::ranges::count(ports.inputs, id) > 0;
        // An input that takes more than before is no longer the same.
        return old && compatible(old->type, now.type) && (!isInput || refines(now.type.shape, old->type.shape)) &&
               old->quantization.sameMeaning(now.quantization) &&
               (isInput || (old->data == now.data && old->isVariable == now.isVariable &&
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
    const auto programOf = [&](const Model& model) {
        return Program::ofNodes(model, coneOf(model, graph, inputs, outputs), outputs);
    };
    for (const ValueId input : inputs) {
        const TensorType& type = after[input].type;
        const TensorType& old = before.find(input) ? before[input].type : type;
        if (old.element != type.element || !refines(type.shape, old.shape))
            failUnsupported("the input {} has another type or shape now, so no data fits both",
                            inQuotes(after[input].name));
    }
    Experiment experiment{programOf(before), programOf(after)};
    for (const ValueId input : inputs)
        experiment.drawnTypes[input] = after[input].type;
    return experiment;
}

std::set<ValueId> inputsWithNewBatch(const Model& before, const Model& after, GraphId graph) {
    std::set<ValueId> inputs;
    for (const ValueId input : after[graph].inputs) {
        const Shape old = before[input].type.shape.value_or(Shape());
        if (before[input].type != after[input].type && !old.empty() && old.front() > 0)
            inputs.insert(input);
    }
    return inputs;
}

/// The old port gets a Transpose outside it, whose other end is the result. That has the id of the port in `after`.
void wrapPort(Model& model, ValueId old, ValueId turned, const Model& after, bool isInput) {
    const GraphId graph = model[old].graph;
    const Permutation last = channelsLastOfRank(model[old].type.shape->size());
    const Permutation order = isInput ? inverseOf(last) : last;
    const ValueId axes = std::max(model.nextValueId(), after.nextValueId());
    const Value constant{.graph = graph,
                         .type = {ElementType::Int32, Shape{std::ssize(order)}},
                         .data = Bytes::from(std::vector<std::int32_t>(order.begin(), order.end()))};
    const Node node{.graph = graph,
                    .op = Op::Transpose,
                    .operands = {isInput ? turned : old, axes},
                    .results = {isInput ? old : turned}};
    Graph ports = model[graph];
    std::ranges::replace(isInput ? ports.inputs : ports.outputs, old, turned);
    Patch patch;
    patch.nodes = {{model.nextNodeId(), nullptr, share(node)}};
    patch.values = {{turned, nullptr, after.find(turned)}, {axes, nullptr, share(constant)}};
    patch.graphs = {{graph, model.find(graph), share(std::move(ports))}};
    model.apply(patch);
}

} // namespace

Verdict checkEdit(const Model& before, const Model& after, const CheckOptions& options, const Feed& feed) {
    Sameness sameness(before, after);
    if (std::ranges::all_of(entriesOf(after), [&](GraphId graph) { return sameness.holdsFor(graph); }))
        return Verdict::same("the operators that remain are unchanged");
    Verdict verdict = checkEntries(
        after, [&](GraphId graph) { return experimentAcross(before, after, graph); }, Resets::No,
        {options.tolerance, budgetFor(after, options.budget)}, feed);
    if (verdict.isDifferent())
        verdict.kind = Verdict::Kind::DiffersAsEdited;
    return verdict;
}

Verdict checkNewBatch(const Model& before, const Model& after, const CheckOptions& options, const Feed& feed) {
    const auto hasNewBatch = [&](GraphId graph) { return !inputsWithNewBatch(before, after, graph).empty(); };
    if (std::ranges::none_of(entriesOf(after), hasNewBatch))
        return checkEdit(before, after, options, feed);
    const auto experimentOn = [&](GraphId graph) {
        Experiment experiment{Program::ofGraph(before, graph), Program::ofGraph(after, graph)};
        experiment.batched = inputsWithNewBatch(before, after, graph);
        for (const ValueId input : experiment.batched)
            experiment.drawnTypes[input] = after[input].type;
        return experiment;
    };
    return checkEntries(after, experimentOn, Resets::No, {options.tolerance, budgetFor(after, options.budget)}, feed);
}

Verdict checkKeptSignature(const Model& before, const Model& after, const CheckOptions& options, const Feed& feed) {
    const Signature& kept = after.manifest().signatures.at(0);
    const GraphId old = std::ranges::find(before.manifest().signatures, kept.key, &Signature::key)->graph;
    if (old == kept.graph)
        return checkEdit(before, after, options, feed);
    const auto experimentOn = [&](GraphId graph) {
        Experiment experiment{Program::ofGraph(before, old), Program::ofGraph(after, graph)};
        for (std::size_t index = 0; index < after[graph].inputs.size(); ++index)
            experiment.aliases[after[graph].inputs[index]] = before[old].inputs.at(index);
        return experiment;
    };
    return checkEntries(after, experimentOn, Resets::No, {options.tolerance, budgetFor(after, options.budget)}, {});
}

Verdict checkPinnedInput(const Model& before, const Model& after, const CheckOptions& options, const Feed& feed) {
    Patch pinning;
    for (const GraphId graph : entriesOf(after)) {
        for (const ValueId id : after.valuesOf(graph)) {
            if (!after[id].data || !before.find(id) || before[id].data)
                continue;
            pinning.values.push_back({id, before.find(id), after.find(id)});
            if (const NodeId producer = before.producer(id))
                pinning.nodes.push_back({producer, before.find(producer), nullptr});
        }
    }
    Model pinned = before;
    pinned.apply(pinning);
    return checkEdit(pinned, after, options, feed);
}

Verdict checkTurnedPorts(const Model& before, const Model& after, const CheckOptions& options, const Feed& feed) {
    Model wrapped = before;
    for (const GraphId graph : entriesOf(after)) {
        for (const auto ports : {&Graph::inputs, &Graph::outputs}) {
            for (std::size_t index = 0; index < (after[graph].*ports).size(); ++index) {
                const ValueId old = (wrapped[graph].*ports)[index];
                const ValueId turned = (after[graph].*ports)[index];
                if (old != turned)
                    wrapPort(wrapped, old, turned, after, ports == &Graph::inputs);
            }
        }
    }
    return checkModel(wrapped, after, Resets::No, {options.tolerance, budgetFor(after, options.budget)}, feed);
}

} // namespace gs
