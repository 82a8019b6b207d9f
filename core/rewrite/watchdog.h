#pragma once

#include "core/rewrite/step.h"

namespace gs {

/// A Watchdog notices a pass that will never end. Built-in rules each make the graph simpler, but a user's need not.
class Watchdog {
public:
    /// The model is that before the pass's first step.
    explicit Watchdog(const Model& model);

    /// The result says why the pass must stop, and names the rules. It is empty while the pass may go on.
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
    /// Each graph that was seen has the number of steps that led there.
    std::unordered_map<Fingerprint, std::size_t> _seen{{0, 0}};
};

} // namespace gs
