#pragma once

#include "core/rewrite/rule.h"

namespace gs {

struct Proposal {
    const Rule* rule = nullptr;
    NodeId root;
    Rewrite rewrite;
};

/// A Declined holds a rule's reason for leaving a node alone.
struct Declined {
    const Rule* rule = nullptr;
    NodeId root;
    Miss miss;
};

/// A Stepper finds a pass's rewrites one at a time: the earliest node first, and for it the first rule.
class Stepper {
public:
    /// These are the places where the user turned a rewrite down.
    using Skipped = std::set<std::pair<const Rule*, NodeId>>;

    Stepper(const Model& model, const Pass& pass, const Skipped& skipped);

    /// The result is empty once no rule applies anywhere.
    std::optional<Proposal> next(const RuleSettings& settings);
    /// The stepper must be told of each patch that is applied, so that it looks at the neighbours again.
    void revisit(const Patch& patch);

    /// Once `next` has given nothing, these are the near misses in the model as it is.
    const std::vector<Declined>& misses() const { return _misses; }

    /// Each of these sentences tells of a rule that showed a bug, at the first place where it did.
    const std::vector<std::string>& bugs() const { return _bugs; }

private:
    std::optional<Proposal> askRulesAt(NodeId id, const RuleSettings& settings);
    void enqueueAll();
    const std::vector<const Rule*>& rulesFor(Op op);
    void enqueue(NodeId id);
    void enqueueAround(ValueId id);
    void enqueueAround(const Node& node);

    const Model& _model;
    const Pass& _pass;
    const Skipped& _skipped;
    std::unordered_map<Op, std::vector<const Rule*>> _rules;
    std::set<std::tuple<GraphId, Order, NodeId>> _queue;
    std::vector<Declined> _misses;
    std::vector<std::string> _bugs;
    std::set<const Rule*> _buggyRules;
    bool _hasChanged = true;
};

} // namespace gs
