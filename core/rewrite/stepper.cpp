#include "core/rewrite/stepper.h"

#include <algorithm>

namespace gs {

Stepper::Stepper(const Model& model, const Pass& pass, const Skipped& skipped)
    : _model(model), _pass(pass), _skipped(skipped) {}

const std::vector<const Rule*>& Stepper::rulesFor(Op op) {
    const auto [entry, isNew] = _rules.try_emplace(op);
    if (isNew)
        std::ranges::copy_if(_pass.rules, std::back_inserter(entry->second),
                             [&](const Rule* rule) { return rule->startsFrom(op); });
    return entry->second;
}

void Stepper::enqueue(NodeId id) {
    if (const Shared<Node>& node = _model.find(id); node && !rulesFor(node->op).empty())
        _queue.emplace(node->graph, node->order, id);
}

void Stepper::enqueueAround(ValueId id) {
    // The users of a hub, such as a shared weight, can wait for the next round.
    constexpr std::size_t mostUsers = 8;
    if (!_model.find(id))
        return;
    enqueue(_model.producer(id));
    if (_model.uses(id).size() <= mostUsers)
        for (const Use& use : _model.uses(id))
            enqueue(use.node);
}

void Stepper::revisit(const Patch& patch) {
    _hasChanged = true;
    for (const Change<Node>& change : patch.nodes) {
        enqueue(change.id);
        for (const Shared<Node>& node : {change.before, change.after})
            if (node)
                for (const auto* values : {&node->operands, &node->results})
                    for (const ValueId id : *values)
                        enqueueAround(id);
    }
    for (const Change<Value>& change : patch.values)
        if (change.before && change.after)
            for (const Use& use : _model.uses(change.id))
                enqueue(use.node);
}

std::optional<Proposal> Stepper::next(const RuleSettings& settings) {
    for (;;) {
        // A last round over all nodes finds what patterns longer than one edge allow now, and gives the misses.
        if (_queue.empty() && std::exchange(_hasChanged, false)) {
            _misses.clear();
            for (const GraphId graph : _model.graphs())
                for (const NodeId id : _model.nodesOf(graph))
                    enqueue(id);
        }
        if (_queue.empty())
            return std::nullopt;
        const NodeId id = std::get<NodeId>(*_queue.begin());
        _queue.erase(_queue.begin());
        if (!_model.find(id))
            continue;
        for (const Rule* rule : rulesFor(_model[id].op)) {
            if (_skipped.contains({rule, id}))
                continue;
            Outcome outcome = propose(*rule, _model, id, settings);
            if (outcome) {
                _hasChanged = true;
                enqueue(id);
                return Proposal{rule, id, std::move(*outcome)};
            }
            if (outcome.error().isNear && !_hasChanged)
                _misses.push_back({rule, id, std::move(outcome.error())});
        }
    }
}

} // namespace gs
