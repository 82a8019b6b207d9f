#pragma once

#include "core/rewrite/step.h"

namespace gs {

/// Notices a pass that will never end. Built-in rules each make the graph simpler, but a user's need not.
class Watchdog {
public:
    /// Before the pass's first step.
    explicit Watchdog(const Model& model);

    /// Why the pass must stop, with the names of the rules. Nothing while it may go on.
    std::optional<std::string> watch(const Step& step);

private:
    using Fingerprint = std::uint64_t;
    /// New nodes take the place of the root that they came from, so this is one line of descent.
    using Place = std::pair<GraphId, Order>;

    Fingerprint labelOf(ValueId id) const;
    Fingerprint workOf(const Node& node);
    void follow(const Patch& patch);
    std::string rulesSince(std::size_t first) const;

    std::map<Place, std::ptrdiff_t> _stepsLeft;
    std::vector<const Rule*> _rules;
    /// New tensors go by what they hold or how they are computed, since their ids never come again.
    std::unordered_map<ValueId, Fingerprint> _labels;
    std::vector<Record> _attributes;
    Fingerprint _graph = 0;
    /// With the number of steps that led there.
    std::unordered_map<Fingerprint, std::size_t> _seen{{0, 0}};
};

} // namespace gs
