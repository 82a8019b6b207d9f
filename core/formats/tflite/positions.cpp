#include "core/formats/tflite/positions.h"

#include "core/base/words.h"
#include "core/ops/op.h"

#include <xxhash.h>

#include <algorithm>
#include <map>

namespace gs::tflite {
namespace {

constexpr std::string_view originTableName = "ONE_op_table";
constexpr std::string_view controlEdgesName = "model_control_dependencies";

/// ONE's sources for each operator position. It has no subgraph index: ONE applies it to every subgraph.
using OriginTable = std::map<std::int64_t, std::set<std::uint32_t>>;

std::optional<OriginTable> parseOriginTable(const Bytes& data) {
    const auto words = data.elements<std::uint32_t>(data.size() / 4);
    if (words.empty())
        return std::nullopt;
    OriginTable table;
    auto next = words.begin() + 1;
    for (std::uint32_t entry = 0; entry < words[0]; ++entry) {
        if (words.end() - next < 2 || words.end() - next - 2 < next[1])
            return std::nullopt;
        table[next[0]].insert(next + 2, next + 2 + next[1]);
        next += 2 + next[1];
    }
    return table;
}

Bytes remappedOriginTable(const Bytes& data, const Model& model, const Numbering& numbering) {
    const OriginTable old = *parseOriginTable(data);
    OriginTable table;
    for (const Numbering::Subgraph& subgraph : numbering.subgraphs())
        for (std::size_t position = 0; position < subgraph.operators.size(); ++position)
            for (const std::int64_t origin : model[subgraph.operators[position]].origins)
                if (const auto sources = old.find(origin); sources != old.end())
                    table[static_cast<std::int64_t>(position)].insert(sources->second.begin(), sources->second.end());
    if (table == old)
        return data;
    std::vector words{static_cast<std::uint32_t>(table.size())};
    for (const auto& [position, sources] : table) {
        words.insert(words.end(), {static_cast<std::uint32_t>(position), static_cast<std::uint32_t>(sources.size())});
        words.insert(words.end(), sources.begin(), sources.end());
    }
    return Bytes::from(std::move(words));
}

/// For each subgraph, pairs of operators of which the first must run before the second.
using ControlEdges = std::vector<std::vector<std::pair<std::int64_t, std::int64_t>>>;
constexpr std::uint64_t controlEdgesVersion = 1;

std::uint64_t takeVarint(std::string_view& bytes) {
    std::uint64_t number = 0;
    for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
        const auto byte = static_cast<std::uint8_t>(bytes.front());
        bytes.remove_prefix(1);
        number |= std::uint64_t{byte & 0x7fU} << shift;
        if (byte < 0x80)
            return number;
    }
    fail("a number is cut off");
}

void appendVarint(std::string& bytes, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
}

Result<ControlEdges> parseControlEdges(const Bytes& data) {
    return capture([&] {
        std::string_view bytes = data.view();
        if (takeVarint(bytes) != controlEdgesVersion)
            fail("it has another version");
        // Positions are never negative, so their zigzag coding is a doubling.
        const auto takePosition = [&] { return static_cast<std::int64_t>(takeVarint(bytes) / 2); };
        ControlEdges subgraphs;
        for (auto graphsLeft = takeVarint(bytes); graphsLeft > 0; --graphsLeft) {
            auto& edges = subgraphs.emplace_back();
            for (auto edgesLeft = takeVarint(bytes); edgesLeft > 0; --edgesLeft) {
                const std::int64_t earlier = takePosition();
                edges.emplace_back(earlier, takePosition());
            }
        }
        return subgraphs;
    });
}

Bytes remappedControlEdges(const Bytes& data, const Model& model, const Numbering& numbering) {
    const ControlEdges old = *parseControlEdges(data);
    ControlEdges subgraphs;
    for (const Numbering::Subgraph& subgraph : numbering.subgraphs()) {
        auto& edges = subgraphs.emplace_back();
        const auto* detail = model[subgraph.id].details.get<std::int64_t>(graphOriginDetail);
        const auto oldIndex = static_cast<std::size_t>(detail ? *detail : 0);
        if ((!detail && subgraphs.size() > 1) || oldIndex >= old.size())
            continue;
        // An operator that became many starts with the first of them, and ends with the last.
        std::map<std::int64_t, std::pair<std::int64_t, std::int64_t>> spans;
        for (std::int64_t position = 0; const NodeId id : subgraph.operators) {
            for (const std::int64_t origin : model[id].origins)
                spans.try_emplace(origin, position, position).first->second.second = position;
            ++position;
        }
        for (const auto& [earlier, later] : old[oldIndex])
            if (spans.contains(earlier) && spans.contains(later) && spans[earlier].second < spans[later].first)
                edges.emplace_back(spans[earlier].second, spans[later].first);
    }
    if (subgraphs == old)
        return data;
    std::string bytes;
    appendVarint(bytes, controlEdgesVersion);
    appendVarint(bytes, subgraphs.size());
    for (const auto& edges : subgraphs) {
        appendVarint(bytes, edges.size());
        for (const auto& [earlier, later] : edges)
            for (const std::int64_t position : {earlier, later})
                appendVarint(bytes, 2 * static_cast<std::uint64_t>(position));
    }
    return Bytes::from(std::move(bytes));
}

} // namespace

bool followsOperators(const Metadata& entry) {
    return (entry.name == originTableName && parseOriginTable(entry.data)) ||
           (entry.name == controlEdgesName && parseControlEdges(entry.data));
}

bool needsSameStructure(const Metadata& entry) {
    constexpr auto names = std::to_array<std::string_view>(
        {"OfflineMemoryAllocation", "ONE_execution_plan_table", "CIRCLE_TRAINING", originTableName, controlEdgesName});
    return entry.name && std::ranges::find(names, *entry.name) != names.end() && !followsOperators(entry);
}

std::int64_t fingerprint(const Model& model, const Numbering& numbering) {
    Ints numbers;
    const auto addAll = [&](const Ints& more) {
        numbers.push_back(std::ssize(more));
        numbers.insert(numbers.end(), more.begin(), more.end());
    };
    for (const Numbering::Subgraph& subgraph : numbering.subgraphs()) {
        addAll(numbering.indicesOf(model[subgraph.id].inputs));
        addAll(numbering.indicesOf(model[subgraph.id].outputs));
        for (const ValueId id : subgraph.tensors) {
            addAll(model[id].type.shape.value_or(Shape{}));
            addAll({static_cast<std::int64_t>(info(model[id].type.element).bits), model[id].data ? 1 : 0});
        }
        for (const NodeId id : subgraph.operators) {
            numbers.push_back(numberOf(model[id].op));
            addAll(numbering.indicesOf(model[id].operands));
            addAll(numbering.indicesOf(model[id].results));
        }
    }
    return static_cast<std::int64_t>(XXH64(numbers.data(), numbers.size() * sizeof(std::int64_t), 0) >> 1);
}

std::vector<Metadata> currentMetadata(const Model& model, const Numbering& numbering, Notices& notices) {
    std::vector<Metadata> entries;
    std::optional<std::int64_t> structure;
    for (Metadata entry : model.manifest().metadata) {
        if (entry.structure && !structure)
            structure = fingerprint(model, numbering);
        if (entry.structure && entry.structure != structure) {
            notices.push_back(fmt::format("Left out the metadata {}: it was made for the graph before it changed.",
                                          inQuotes(entry.name.value_or(""))));
            continue;
        }
        if (followsOperators(entry))
            entry.data = entry.name == originTableName ? remappedOriginTable(entry.data, model, numbering)
                                                       : remappedControlEdges(entry.data, model, numbering);
        entries.push_back(std::move(entry));
    }
    return entries;
}

} // namespace gs::tflite
