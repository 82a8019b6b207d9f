#include "core/rewrite/stepper.h"

#include "core/base/words.h"
#include "core/rewrite/wide_readers.h"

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

void Stepper::enqueueAround(const Node& node) {
    for (const auto* values : {&node.operands, &node.results})
        for (const ValueId id : *values)
            enqueueAround(id);
}

void Stepper::revisit(const Patch& patch) {
    _hasChanged = true;
    for (const Change<Node>& change : patch.nodes) {
        enqueue(change.id);
        for (const Shared<Node>& node : {change.before, change.after})
            if (node)
                enqueueAround(*node);
    }
    for (const Change<Value>& change : patch.values)
        if (change.before && change.after)
            for (const Use& use : _model.uses(change.id))
                enqueue(use.node);
}

void Stepper::enqueueAll() {
    for (const GraphId graph : _model.graphs())
        for (const NodeId id : _model.nodesOf(graph))
            enqueue(id);
}

std::optional<Proposal> Stepper::askRulesAt(NodeId id, const RuleSettings& settings) {
    const bool isLeftAlone = _pass.leavesAlone(_model, id, settings);
    for (const Rule* rule : rulesFor(_model[id].op)) {
        if (_skipped.contains({rule, id}) || (isLeftAlone && !rule->isForWholeGraph))
            continue;
        Answer answer = propose(*rule, _model, id, settings);
        const auto mayJoin = [&](NodeId sibling) { return !_skipped.contains({rule, sibling}); };
        if (answer.rewrite())
            return Proposal{rule, id, withSiblings(*rule, _model, id, std::move(*answer.rewrite()), settings, mayJoin)};
        if (answer.miss() && answer.miss()->isNear && !_hasChanged)
            _misses.push_back({rule, id, *answer.miss()});
        if (answer.bug() && !_buggyRules.contains(rule)) {
            _buggyRules.insert(rule);
            _bugs.push_back(fmt::format("The rule {} has a bug, and made no step at {}: {}.", rule->name,
                                        inQuotes(nameOf(_model, _model[id])), answer.bug()->message));
        }
    }
    return std::nullopt;
}

std::optional<Proposal> Stepper::next(const RuleSettings& settings) {
    for (;;) {
        // A last round over all nodes finds what patterns longer than one edge allow now, and gives the misses.
        if (_queue.empty() && _hasChanged) {
            _hasChanged = false;
            _misses.clear();
            enqueueAll();
        }
        if (_queue.empty())
            return std::nullopt;
        const NodeId id = std::get<NodeId>(*_queue.begin());
        _queue.erase(_queue.begin());
        if (!_model.find(id))
            continue;
        if (std::optional<Proposal> proposal = askRulesAt(id, settings)) {
            _hasChanged = true;
            enqueue(id);
            return proposal;
        }
    }
}

} // namespace gs
