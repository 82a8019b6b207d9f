#include "core/diff/matching.h"

#include "core/diff/hashed_graph.h"
#include "core/ops/op.h"
#include "core/ops/schedule.h"
#include "core/verify/measurements.h"

#include <algorithm>
#include <array>

namespace gs::diff {
namespace {

/// Siblings are told apart by their weights only while there are few enough to try each with each.
constexpr std::size_t mostSiblingsToTry = 64;

class GraphMatcher {
public:
    GraphMatcher(HashedGraph first, HashedGraph second, Matching& matching)
        : _first(std::move(first)), _second(std::move(second)), _matching(matching) {}

    /// Each round anchors what is beyond doubt, and spreads from there along the edges.
    std::vector<std::pair<NodeId, NodeId>> run() {
        using enum Likeness;
        for (const Likeness likeness : {Ancestry, Weights, Twin, Name, Role, Shapes}) {
            if (likeness != Weights && likeness != Name)
                spread(likeness);
            anchor(likeness);
            spread(likeness == Name ? Weights : likeness);
        }
        spread(Operator);
        return std::move(_pairs);
    }

private:
    bool areAlike(NodeId first, NodeId second, Likeness likeness) {
        if (_first.key(first, likeness) != _second.key(second, likeness))
            return false;
        if (likeness != Likeness::Twin)
            return true;
        // Even four bits keep this much.
        constexpr double leastDecibelsOfTwins = 8;
        Energies energies;
        energies.add(_first.sampleWeightsOf(first), _second.sampleWeightsOf(second));
        return energies.decibels() >= leastDecibelsOfTwins;
    }

    void pair(NodeId first, NodeId second, Likeness likeness) {
        if (!_first.isFree(first) || !_second.isFree(second) || !areAlike(first, second, likeness))
            return;
        _first.markMatched(first);
        _second.markMatched(second);
        _matching.nodes[second] = first;
        _pairs.emplace_back(first, second);
        const auto& results = _first.model[first].results;
        for (std::size_t index = 0; index < std::min(results.size(), _second.model[second].results.size()); ++index)
            _matching.values[_second.model[second].results[index]] = results[index];
    }

    /// This pairs the nodes that are the only ones of their kind on both sides. Nodes with the same ancestry are
    /// interchangeable, so they are paired in order.
    void anchor(Likeness likeness) {
        std::unordered_map<Hash, std::array<std::vector<NodeId>, 2>> kinds;
        for (const std::size_t side : {0, 1}) {
            const HashedGraph& graph = side == 0 ? _first : _second;
            for (const NodeId id : graph.order)
                if (graph.isFree(id))
                    kinds[graph.key(id, likeness)][side].push_back(id);
        }
        for (const NodeId id : _first.order) {
            auto& [firsts, seconds] = kinds[_first.key(id, likeness)];
            if (likeness == Likeness::Ancestry || (firsts.size() == 1 && seconds.size() == 1))
                for (std::size_t index = 0; index < std::min(firsts.size(), seconds.size()); ++index)
                    pair(firsts[index], seconds[index], likeness);
            firsts.clear();
        }
    }

    void pairReaders(ValueId first, ValueId second, Likeness likeness) {
        auto others = _second.freeReadersOf(second, likeness);
        if (others.empty())
            return;
        for (const auto& [kind, readers] : _first.freeReadersOf(first, likeness))
            pairSiblings(readers, others[kind], likeness);
    }

    void pairSiblings(const std::vector<NodeId>& firsts, const std::vector<NodeId>& seconds, Likeness likeness) {
        if (likeness == Likeness::Twin && std::max(firsts.size(), seconds.size()) <= mostSiblingsToTry)
            for (const NodeId first : firsts)
                for (const NodeId second : seconds)
                    pair(first, second, likeness);
        for (std::size_t index = 0; index < std::min(firsts.size(), seconds.size()); ++index)
            pair(firsts[index], seconds[index], likeness);
    }

    void pairProducers(ValueId first, ValueId second, Likeness likeness) {
        if (!first || !second)
            return;
        pair(_first.model.producer(first), _second.model.producer(second), likeness);
        pair(_first.producerBehindConversions(first), _second.producerBehindConversions(second), likeness);
    }

    /// Matches spread towards the inputs first, since a value has one producer and there is nothing to choose.
    void spread(Likeness likeness) {
        const auto outputs = pairPorts(_first.model, _first.graph.outputs, _second.model, _second.graph.outputs);
        for (std::size_t index = 0; index < outputs.size(); ++index)
            if (outputs[index])
                pairProducers(_first.graph.outputs[*outputs[index]], _second.graph.outputs[index], likeness);

        std::size_t up = 0;
        const auto climb = [&] {
            for (; up < _pairs.size(); ++up) {
                const auto& firsts = _first.model[_pairs[up].first].operands;
                const auto& seconds = _second.model[_pairs[up].second].operands;
                for (std::size_t index = 0; index < std::min(firsts.size(), seconds.size()); ++index)
                    pairProducers(firsts[index], seconds[index], likeness);
            }
        };
        climb();
        for (const ValueId input : _second.graph.inputs)
            if (const auto found = _matching.values.find(input); found != _matching.values.end())
                pairReaders(found->second, input, likeness);
        climb();
        for (std::size_t down = 0; down < _pairs.size(); ++down) {
            for (const ValueId result : _second.model[_pairs[down].second].results)
                if (const auto found = _matching.values.find(result); found != _matching.values.end())
                    pairReaders(found->second, result, likeness);
            climb();
        }
    }

    HashedGraph _first;
    HashedGraph _second;
    Matching& _matching;
    std::vector<std::pair<NodeId, NodeId>> _pairs;
};

class ModelMatcher {
public:
    ModelMatcher(const Model& first, const Model& second) : _first(first), _second(second) {}

    Matching run() {
        pairGraphs(_first.mainGraph(), _second.mainGraph());
        std::map<std::string_view, GraphId> signatures;
        for (const Signature& other : _second.manifest().signatures)
            signatures.emplace(other.key, other.graph);
        for (const Signature& one : _first.manifest().signatures)
            if (const auto other = signatures.find(one.key); other != signatures.end())
                pairGraphs(one.graph, other->second);
        std::multimap<std::string_view, GraphId> leftOver;
        for (const GraphId graph : _first.graphs())
            leftOver.emplace(_first[graph].name, graph);
        for (const GraphId other : _second.graphs())
            for (auto [one, end] = leftOver.equal_range(_second[other].name);
                 one != end && !_matching.graphs.contains(other); ++one)
                pairGraphs(one->second, other);
        return std::move(_matching);
    }

private:
    void pairGraphs(GraphId first, GraphId second) {
        if (_matching.graphs.contains(second) || _taken.contains(first))
            return;
        _taken.insert(first);
        _matching.graphs[second] = first;
        std::array<std::unordered_map<ValueId, Hash>, 2> inputs;
        const auto places = pairPorts(_first, _first[first].inputs, _second, _second[second].inputs);
        for (std::size_t index = 0; index < places.size(); ++index) {
            if (places[index]) {
                const ValueId firstInput = _first[first].inputs[*places[index]];
                const ValueId secondInput = _second[second].inputs[index];
                _matching.values[secondInput] = firstInput;
                inputs[0][firstInput] = *places[index];
                inputs[1][secondInput] = *places[index];
            }
        }
        for (const auto& [one, other] :
             GraphMatcher({_first, first, inputs[0]}, {_second, second, inputs[1]}, _matching).run()) {
            const std::vector<GraphId> firsts = calledGraphs(_first[one]);
            const std::vector<GraphId> seconds = calledGraphs(_second[other]);
            for (std::size_t index = 0; index < std::min(firsts.size(), seconds.size()); ++index)
                pairGraphs(firsts[index], seconds[index]);
        }
    }

    const Model& _first;
    const Model& _second;
    Matching _matching;
    std::set<GraphId> _taken;
};

} // namespace

std::vector<std::optional<std::size_t>> pairPorts(const Model& first, std::span<const ValueId> firstPorts,
                                                  const Model& second, std::span<const ValueId> secondPorts) {
    std::multimap<std::string_view, std::size_t> byName;
    std::set<std::size_t> leftOver;
    for (std::size_t index = 0; index < firstPorts.size(); ++index) {
        byName.emplace(first[firstPorts[index]].name, index);
        leftOver.insert(index);
    }
    std::vector<std::optional<std::size_t>> places(secondPorts.size());
    // The ports of a loop's body or a branch are no interface, and go by position alone.
    for (std::size_t index = 0; index < places.size() && !second.isCalled(second[secondPorts[0]].graph); ++index) {
        const std::string& name = second[secondPorts[index]].name;
        if (const auto found = byName.lower_bound(name); found != byName.end() && found->first == name) {
            places[index] = found->second;
            leftOver.erase(found->second);
            byName.erase(found);
        }
    }
    for (std::optional<std::size_t>& place : places)
        if (!place && !leftOver.empty())
            place = leftOver.extract(leftOver.begin()).value();
    return places;
}

Matching match(const Model& first, const Model& second) {
    return ModelMatcher(first, second).run();
}

} // namespace gs::diff
