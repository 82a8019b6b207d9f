#pragma once

#include "core/rewrite/rule.h"

namespace gs {

struct Proposal {
    const Rule* rule = nullptr;
    NodeId root;
    Rewrite rewrite;
};

/// A rule's reason for leaving a node alone.
struct Declined {
    const Rule* rule = nullptr;
    NodeId root;
    Miss miss;
};

/// Finds a pass's rewrites one at a time: the earliest node first, and for it the first rule.
class Stepper {
public:
    /// Places where the user turned a rewrite down.
    using Skipped = std::set<std::pair<const Rule*, NodeId>>;

    Stepper(const Model& model, const Pass& pass, const Skipped& skipped);

    /// Nothing once no rule applies anywhere.
    std::optional<Proposal> next(const RuleSettings& settings);
    /// To be told after a patch is applied, so that it looks at the neighbours again.
    void revisit(const Patch& patch);

    /// The near misses in the model as it is, once `next` has given nothing.
    const std::vector<Declined>& misses() const { return _misses; }

private:
    const std::vector<const Rule*>& rulesFor(Op op);
    void enqueue(NodeId id);
    void enqueueAround(ValueId id);

    const Model& _model;
    const Pass& _pass;
    const Skipped& _skipped;
    std::unordered_map<Op, std::vector<const Rule*>> _rules;
    std::set<std::tuple<GraphId, Order, NodeId>> _queue;
    std::vector<Declined> _misses;
    bool _hasChanged = true;
};

} // namespace gs
