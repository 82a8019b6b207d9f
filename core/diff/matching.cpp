#include "core/diff/matching.h"

#include "core/ops/op.h"
#include "core/ops/schedule.h"

#include <xxhash.h>

#include <algorithm>
#include <array>

namespace gs::diff {
namespace {

using Hash = std::uint64_t;

Hash mixHash(Hash seed, std::string_view bytes) {
    return XXH64(bytes.data(), bytes.size(), seed);
}

Hash mixHash(Hash seed, std::integral auto number) {
    const auto wide = static_cast<std::int64_t>(number);
    return XXH64(&wide, sizeof(wide), seed);
}

Hash mixHash(Hash seed, const TensorType& type) {
    if (type.shape)
        for (const Dim dim : *type.shape)
            seed = mixHash(seed, dim);
    return mixHash(seed, info(type.element).name);
}

Hash mixHash(Hash seed, const Record& attributes) {
    attributes.forEachLeaf([&](const Attribute& leaf) {
        if (const auto* number = leaf.as<std::int64_t>())
            seed = mixHash(seed, *number);
        else if (const auto* symbol = leaf.as<Symbol>())
            seed = mixHash(seed, symbol->name);
        else
            seed = mixHash(seed, leaf.variant().index());
    });
    return seed;
}

/// Ways for two nodes to be alike, from the strictest to the loosest.
enum class Likeness : std::uint8_t {
    /// The same computation, all the way from the inputs.
    Ancestry,
    /// The same operator, attributes, types and constants.
    Weights,
    Name,
    /// The same operator, with results and constants of the same types.
    Shapes,
    Operator,
};

/// A HashedGraph is one of the two graphs to match. Each of its nodes has a hash for each Likeness.
struct HashedGraph {
    struct Traits {
        std::array<Hash, 5> hashes;
        std::size_t position;
        bool isMatched = false;
    };

    const Model& model;
    const Graph& graph;
    std::vector<NodeId> order;
    std::unordered_map<NodeId, Traits> traits;

    /// `sources` has a hash for each input.
    HashedGraph(const Model& whole, GraphId id, std::unordered_map<ValueId, Hash> sources)
        : model(whole), graph(whole[id]), order(schedule(whole, id)) {
        for (const NodeId nodeId : order) {
            const Node& node = model[nodeId];
            const Hash op = mixHash(mixHash(0, numberOf(node.op)), node.customCode);
            Hash shapes = op;
            for (const ValueId result : node.results)
                shapes = mixHash(shapes, model[result].type);
            Hash weights = mixHash(shapes, node.attributes);
            Hash ancestry = weights;
            for (const ValueId operand : node.operands) {
                if (!operand)
                    continue;
                if (!sources.contains(operand))
                    sources[operand] = contentHash(model[operand]);
                ancestry = mixHash(ancestry, sources[operand]);
                if (model[operand].data) {
                    shapes = mixHash(shapes, model[operand].type);
                    weights = mixHash(weights, sources[operand]);
                }
            }
            for (std::size_t index = 0; index < node.results.size(); ++index)
                sources[node.results[index]] = mixHash(ancestry, index);
            const Hash name = mixHash(shapes, node.results.empty() ? "" : model[node.results[0]].name);
            traits.emplace(nodeId, Traits{{ancestry, weights, name, shapes, op}, traits.size()});
        }
    }

    Hash key(NodeId id, Likeness likeness) const { return traits.at(id).hashes[static_cast<std::size_t>(likeness)]; }
    bool isFree(NodeId id) const { return id && !traits.at(id).isMatched; }

    /// The readers are grouped by their hash and operand position. Each group is in running order.
    std::map<std::pair<Hash, std::size_t>, std::vector<NodeId>> freeReadersOf(ValueId value, Likeness likeness) const {
        std::vector<Use> uses(model.uses(value).begin(), model.uses(value).end());
        std::erase_if(uses, [&](Use use) { return !isFree(use.node); });
        std::ranges::sort(uses, {}, [&](Use use) { return traits.at(use.node).position; });
        std::map<std::pair<Hash, std::size_t>, std::vector<NodeId>> readers;
        for (const Use use : uses)
            readers[{key(use.node, likeness), use.operand}].push_back(use.node);
        return readers;
    }
};

class GraphMatcher {
public:
    GraphMatcher(HashedGraph first, HashedGraph second, Matching& matching)
        : _first(std::move(first)), _second(std::move(second)), _matching(matching) {}

    /// Each round anchors what is beyond doubt, and spreads from there along the edges.
    std::vector<std::pair<NodeId, NodeId>> run() {
        using enum Likeness;
        for (const Likeness likeness : {Ancestry, Weights, Name, Shapes}) {
            if (likeness == Ancestry || likeness == Shapes)
                spread(likeness);
            anchor(likeness);
            spread(likeness == Name ? Weights : likeness);
        }
        spread(Operator);
        return std::move(_pairs);
    }

private:
    void pair(NodeId first, NodeId second, Likeness likeness) {
        if (!_first.isFree(first) || !_second.isFree(second) ||
            _first.key(first, likeness) != _second.key(second, likeness))
            return;
        _first.traits.at(first).isMatched = _second.traits.at(second).isMatched = true;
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
            for (std::size_t index = 0; index < std::min(readers.size(), others[kind].size()); ++index)
                pair(readers[index], others[kind][index], likeness);
    }

    /// Matches spread towards the inputs first, since a value has one producer and there is nothing to choose.
    void spread(Likeness likeness) {
        const auto pairProducers = [&](ValueId first, ValueId second) {
            if (first && second)
                pair(_first.model.producer(first), _second.model.producer(second), likeness);
        };
        const auto outputs = pairPorts(_first.model, _first.graph.outputs, _second.model, _second.graph.outputs);
        for (std::size_t index = 0; index < outputs.size(); ++index)
            if (outputs[index])
                pairProducers(_first.graph.outputs[*outputs[index]], _second.graph.outputs[index]);

        std::size_t up = 0;
        const auto climb = [&] {
            for (; up < _pairs.size(); ++up) {
                const auto& firsts = _first.model[_pairs[up].first].operands;
                const auto& seconds = _second.model[_pairs[up].second].operands;
                for (std::size_t index = 0; index < std::min(firsts.size(), seconds.size()); ++index)
                    pairProducers(firsts[index], seconds[index]);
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

std::string_view elementsOf(const Value& constant) {
    const std::string_view all = constant.data ? constant.data->view() : "";
    return constant.isPlainConstant() ? all.substr(0, constant.type.byteSize().value_or(all.size())) : all;
}

std::uint64_t contentHash(const Value& value) {
    return mixHash(mixHash(0, value.type), elementsOf(value));
}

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
