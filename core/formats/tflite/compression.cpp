#include "core/formats/tflite/compression.h"

#include "core/base/words.h"
#include "core/formats/flat/decode.h"
#include "core/formats/flat/encode.h"

#include <algorithm>

namespace gs::tflite {
namespace {

flat::Decoded decodeCompression(const Bytes& metadata) {
    auto decoded = capture([&] { return flat::decode(metadata, Schema::compression().root()); });
    if (!decoded)
        fail("its {} is damaged", compressionMetadataName);
    return std::move(*decoded);
}

} // namespace

void liftCompression(const Bytes& metadata, Assembly& parts, BufferReader& buffers) {
    flat::Decoded decoded = decodeCompression(metadata);
    parts.manifest.unreadable.insert(parts.manifest.unreadable.end(), decoded.unreadable.begin(),
                                     decoded.unreadable.end());
    for (std::size_t graph = 0; Record & subgraph : flat::takeTables(decoded.root, "subgraphs")) {
        const auto first = std::ranges::lower_bound(parts.values, GraphId(graph), {}, &Value::graph);
        for (Record& table : flat::takeTables(subgraph, "lut_tensors")) {
            const std::int64_t index = table.take<std::int64_t>("tensor").value_or(0);
            if (index < 0 || index >= parts.values.end() - first || first[index].graph != GraphId(graph))
                fail("its {} names tensor {} of subgraph {}, which is not there", compressionMetadataName, index,
                     graph);
            const std::int64_t buffer = table.take<std::int64_t>("value_buffer").value_or(0);
            const auto owner = [] { return std::string(compressionMetadataName); };
            table.set("values", buffers.take(buffer, owner).value_or(Bytes{}));
            first[index].details.set(lookupTableDetail, std::move(table));
        }
        ++graph;
    }
}

Bytes lowerCompression(const Bytes& oldMetadata, const Model& model, const Numbering& numbering,
                       BufferWriter& buffers) {
    List subgraphs;
    for (const Numbering::Subgraph& subgraph : numbering.subgraphs()) {
        List tables;
        for (const ValueId id : subgraph.tensors) {
            if (const auto* detail = model[id].details.get<Record>(lookupTableDetail)) {
                Record table = *detail;
                table.set("tensor", numbering.indexOf(id));
                table.set("value_buffer", buffers.addWeights(table.take<Bytes>("values").value_or(Bytes{})));
                tables.emplace_back(std::move(table));
            }
        }
        subgraphs.emplace_back(Record{{"lut_tensors", std::move(tables)}});
    }
    Record root = decodeCompression(oldMetadata).root;
    root.set("subgraphs", std::move(subgraphs));
    return joinPieces(flat::encode(root, Schema::compression().root(), nullptr));
}

} // namespace gs::tflite
