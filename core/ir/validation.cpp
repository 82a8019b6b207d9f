#include "core/ir/validation.h"

#include "core/base/limits.h"
#include "core/base/words.h"
#include "core/ir/assembly.h"
#include "core/ir/overlay.h"

#include <algorithm>
#include <unordered_set>

namespace gs {
namespace {

template <class T>
void checkStartingPoint(const Model& model, const std::vector<Change<T>>& changes) {
    std::unordered_set<Id<T>> seen;
    for (const Change<T>& change : changes) {
        const bool isRepeated = !seen.insert(change.id).second;
        // Ids are never reused, so they run ahead of the count.
        if (change.id.index() >= 2 * limits::tensors || isRepeated || (!change.before && !change.after))
            fail("its list of changes is malformed");
        const Shared<T>& current = model.find(change.id);
        if (current != change.before && (!current || !change.before || *current != *change.before))
            fail("what it changes is not as it was");
    }
}

/// This checks all the references that Model::apply takes on trust.
class ReferenceChecker {
public:
    ReferenceChecker(const Model& model, const Patch& patch)
        : _model(model), _patch(patch), _after(model, patch, Side::After) {
        for (const Change<Graph>& change : patch.graphs)
            _graphs[change.id] = change.after != nullptr;
    }

    void run() {
        for (const Change<Value>& change : _patch.values)
            if (change.after)
                check(*change.after, change.before.get());
        for (const Change<Node>& change : _patch.nodes)
            if (change.after)
                check(*change.after);
        for (const Change<Graph>& change : _patch.graphs)
            if (change.after)
                for (const auto* ports : {&change.after->inputs, &change.after->outputs})
                    for (const ValueId port : *ports)
                        expect(port, change.id);
        const Manifest& manifest = _patch.manifest ? *_patch.manifest->after : _model.manifest();
        for (const Signature& signature : manifest.signatures) {
            expect(signature.graph);
            for (const auto* ports : {&signature.inputs, &signature.outputs})
                for (const Signature::Port& port : *ports)
                    expect(port.value, signature.graph);
            expectNoReferences(signature.details);
        }
        if (_patch.manifest)
            expectNoReferences(_patch.manifest->after->details);
        for (const Change<Graph>& change : _patch.graphs)
            if (change.after)
                expectNoReferences(change.after->details);
        expect(GraphId(0));
    }

private:
    void expect(GraphId id) const {
        if (_graphs.contains(id) ? !_graphs.at(id) : !_model.find(id))
            fail("it refers to a graph that is not there");
    }

    void expect(ValueId id, GraphId graph) const {
        if (!_after.find(id) || _after[id].graph != graph)
            fail("it refers to a tensor that is not there");
    }

    void expectReferences(const Record& record, GraphId graph) const {
        record.forEachLeaf([&](const Attribute& leaf) {
            if (const auto* value = leaf.as<ValueId>())
                expect(*value, graph);
            if (const auto* called = leaf.as<GraphId>())
                expect(*called);
        });
    }

    static void expectNoReferences(const Record& record) {
        record.forEachLeaf([&](const Attribute& leaf) {
            if (leaf.as<ValueId>() || leaf.as<GraphId>())
                fail("only operators and tensors can refer to graphs and tensors");
        });
    }

    void check(const Value& value, const Value* earlier) const {
        expect(value.graph);
        if (earlier && earlier->graph != value.graph)
            fail("tensor {} moves to another graph", inQuotes(value.name));
        orFail(checkValue(value));
        expectReferences(value.quantization.more, value.graph);
        expectReferences(value.details, value.graph);
    }

    void check(const Node& node) {
        expect(node.graph);
        for (const ValueId operand : node.operands)
            if (operand)
                expect(operand, node.graph);
        for (const ValueId intermediate : node.intermediates)
            expect(intermediate, node.graph);
        for (const ValueId result : node.results) {
            expect(result, node.graph);
            const NodeId earlier = _model.find(result) ? _model.producer(result) : NodeId();
            const bool isRepeated = !_written.insert(result).second;
            if (isRepeated || (earlier && !_after.exchangedNodes().contains(earlier)))
                fail("tensor {} is written more than once", inQuotes(_after[result].name));
        }
        expectReferences(node.attributes, node.graph);
        expectReferences(node.details, node.graph);
    }

    const Model& _model;
    const Patch& _patch;
    Overlay _after;
    std::map<GraphId, bool> _graphs;
    std::unordered_set<ValueId> _written;
};

/// Depth first and without recursion, since a chain can be a million nodes long.
void checkForCycles(const Model& model, const Patch& patch) {
    enum class Visit : std::uint8_t { NotYet, Open, Done };
    std::vector<Visit> visits(model.nextNodeId().index());
    std::vector<std::pair<NodeId, Visit>> stack;
    for (const Change<Node>& change : patch.nodes)
        if (change.after)
            stack.emplace_back(change.id, Visit::Open);
    while (!stack.empty()) {
        const auto [id, wanted] = stack.back();
        stack.pop_back();
        Visit& visit = visits[id.index()];
        if (visit == Visit::Open && wanted == Visit::Open)
            fail("the operators would form a cycle");
        if (visit == Visit::Done)
            continue;
        visit = wanted;
        if (wanted == Visit::Done)
            continue;
        stack.emplace_back(id, Visit::Done);
        for (const ValueId result : model[id].results)
            for (const Use& use : model.uses(result))
                stack.emplace_back(use.node, Visit::Open);
    }
}

void checkResultingStructure(const Model& model, const Patch& patch) {
    for (const Change<Value>& change : patch.values)
        if (!change.after && (model.needs(change.id) > 0 || model.producer(change.id)))
            fail("it removes the tensor {}, which is still needed", inQuotes(change.before->name));
    std::set<GraphId> touched;
    for (const Change<Graph>& change : patch.graphs) {
        if (change.after)
            touched.insert(change.id);
        else if (model.isCalled(change.id) || !model.nodesOf(change.id).empty() || !model.valuesOf(change.id).empty())
            fail("it removes the graph {}, which is still needed", inQuotes(change.before->name));
    }
    bool calls = false;
    for (const Change<Node>& change : patch.nodes) {
        if (change.after)
            touched.insert(change.after->graph);
        calls |= change.after && !calledGraphs(*change.after).empty();
    }
    for (const GraphId graph : touched)
        for (const ValueId input : model[graph].inputs)
            if (model.producer(input))
                fail("tensor {} is an input of its graph, but an operator writes to it", inQuotes(model[input].name));
    checkForCycles(model, patch);
    if (calls)
        orFail(checkCalls(model));
}

} // namespace

Result<void> applyChecked(Model& model, const Patch& patch) {
    GS_CHECK(capture([&] {
        checkStartingPoint(model, patch.nodes);
        checkStartingPoint(model, patch.values);
        checkStartingPoint(model, patch.graphs);
        if (patch.manifest &&
            (!patch.manifest->before || !patch.manifest->after || *patch.manifest->before != model.manifest()))
            fail("what it changes is not as it was");
        ReferenceChecker(model, patch).run();
    }));
    model.apply(patch);
    return capture([&] { checkResultingStructure(model, patch); }).or_else([&](const Error&) { model.revert(patch); });
}

bool reaches(const Model& model, NodeId from, NodeId to) {
    std::unordered_set seen{from};
    std::vector stack{from};
    while (!stack.empty() && !seen.contains(to)) {
        const NodeId id = stack.back();
        stack.pop_back();
        for (const ValueId result : model[id].results) {
            for (const Use& use : model.uses(result)) {
                const bool isNew = seen.insert(use.node).second;
                if (isNew)
                    stack.push_back(use.node);
            }
        }
    }
    return seen.contains(to);
}

} // namespace gs
