#include "core/diff/hashed_graph.h"

#include "core/diff/precision.h"
#include "core/interpreter/weights.h"
#include "core/ops/op.h"
#include "core/ops/schedule.h"

#include <xxhash.h>

#include <algorithm>

namespace gs::diff {
namespace {

Hash mixHash(Hash seed, std::string_view bytes) {
    return XXH64(bytes.data(), bytes.size(), seed);
}

Hash mixHash(Hash seed, std::integral auto number) {
    const auto wide = static_cast<std::int64_t>(number);
    return XXH64(&wide, sizeof(wide), seed);
}

Hash mixHash(Hash seed, const std::optional<Shape>& shape) {
    if (shape)
        for (const Dim dim : *shape)
            seed = mixHash(seed, dim);
    return seed;
}

Hash mixHash(Hash seed, const TensorType& type) {
    return mixHash(mixHash(seed, type.shape), info(type.element).name);
}

Hash mixAttribute(Hash seed, const Attribute& leaf) {
    if (const auto* number = leaf.as<std::int64_t>())
        return mixHash(seed, *number);
    if (const auto* symbol = leaf.as<Symbol>())
        return mixHash(seed, symbol->name);
    return mixHash(seed, leaf.variant().index());
}

Hash mixHash(Hash seed, const Record& attributes) {
    attributes.forEachLeaf([&](const Attribute& leaf) { seed = mixAttribute(seed, leaf); });
    return seed;
}

/// A converter may write a default in one file and leave it out in the other.
Hash mixOptions(Hash seed, const Node& node) {
    if (const TableSpec* table = info(node.op).options)
        for (const FieldSpec& field : table->fields)
            if (const auto value = valueOf(field, node.attributes); value && !describesPrecision(field))
                seed = mixAttribute(seed, *value);
    return seed;
}

Hash roleOf(const Model& model, const Node& node, Hash op) {
    Hash role = node.op == Op::Reshape ? op : mixOptions(op, node);
    for (const ValueId result : node.results)
        role = mixHash(role, model[result].type.shape);
    for (std::size_t index = 0; index < node.operands.size(); ++index)
        if (node.operands[index] && info(node.op).holdsGeometry(Slot{index}))
            role = mixHash(role, elementsOf(model[node.operands[index]]));
    return role;
}

} // namespace

std::string_view elementsOf(const Value& constant) {
    const std::string_view all = constant.data ? constant.data->view() : "";
    return constant.isPlainConstant() ? all.substr(0, constant.type.byteSize().value_or(all.size())) : all;
}

Hash contentHash(const Value& value) {
    return mixHash(mixHash(0, value.type), elementsOf(value));
}

HashedGraph::HashedGraph(const Model& whole, GraphId id, std::unordered_map<ValueId, Hash> sources)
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
        const Hash role = roleOf(model, node, op);
        _nodes.emplace(nodeId, Entry{{ancestry, weights, role, name, role, shapes, op}, _nodes.size()});
    }
}

NodeId HashedGraph::producerBehindConversions(ValueId value) const {
    NodeId producer = model.producer(value);
    while (isFree(producer) && convertsPrecision(model[producer]))
        producer = model.producer(model[producer].operands[0]);
    return producer;
}

HashedGraph::Readers HashedGraph::freeReadersOf(ValueId value, Likeness likeness) const {
    std::vector<Use> uses;
    for (std::vector<ValueId> pending{value}; !pending.empty();) {
        const ValueId next = pending.back();
        pending.pop_back();
        for (const Use use : model.uses(next)) {
            if (!isFree(use.node))
                continue;
            uses.push_back(use);
            if (convertsPrecision(model[use.node]))
                pending.push_back(model[use.node].results[0]);
        }
    }
    std::ranges::sort(uses, {}, [&](Use use) { return _nodes.at(use.node).position; });
    Readers readers;
    for (const Use use : uses)
        readers[{key(use.node, likeness), use.operand}].push_back(use.node);
    return readers;
}

const std::vector<float>& HashedGraph::sampleWeightsOf(NodeId id) {
    constexpr std::size_t samplesOfEach = 64;
    std::optional<std::vector<float>>& samples = _nodes.at(id).weights;
    if (samples)
        return *samples;
    samples.emplace();
    for (const ValueId operand : model[id].operands) {
        const std::optional<Weights> weights = realWeightsBehind(model, operand);
        const std::size_t count = weights ? weights->stored.count() : 0;
        const std::size_t taken = std::min(count, samplesOfEach);
        for (std::size_t index = 0; index < taken; ++index)
            samples->push_back(static_cast<float>(weights->realAt(index * count / taken)));
        // A bias may be there in one model alone.
        if (weights && info(model[id].op).family == Family::Layer)
            break;
    }
    return *samples;
}

} // namespace gs::diff
