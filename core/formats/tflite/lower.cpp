#include "core/formats/tflite/lower.h"

#include "core/base/limits.h"
#include "core/base/words.h"
#include "core/formats/flat/encode.h"
#include "core/formats/tflite/compression.h"
#include "core/formats/tflite/options.h"
#include "core/formats/tflite/positions.h"
#include "core/formats/tflite/tensor.h"
#include "core/formats/tflite/trailer.h"
#include "core/ops/op.h"
#include "core/ops/tflite/dialect.h"

#include <algorithm>

namespace gs::tflite {
namespace {

using Table = flat::Encoder::Table;

/// Turns a model into the tables of a file.
class Lowering {
public:
    Lowering(const Model& model, const Numbering& numbering, const Flavour& flavour, Placement placement)
        : _model(model), _numbering(numbering), _flavour(flavour), _placement(placement),
          _buffers(placement.outsideStart) {}

    Lowered run(const std::vector<Metadata>& metadata) {
        expectLoweredOperators();
        const Manifest& manifest = _model.manifest();
        Record root = manifest.details;
        root.set("version", root.take<std::int64_t>(_flavour.versionDetail).value_or(_flavour.version));
        root.erase(tfliteFlavour.versionDetail);
        root.erase(circleFlavour.versionDetail);
        root.set("description", manifest.description);

        root.erase(asReadDetail);
        root.erase("subgraphs");
        flat::Encoder::Children subgraphs{"subgraphs", {}};
        for (const Numbering::Subgraph& numbered : _numbering.subgraphs())
            subgraphs.tables.push_back(subgraph(numbered));
        root.set("operator_codes", std::move(_operatorCodes));

        List named;
        Ints unnamed;
        for (const Metadata& entry : metadata) {
            const bool isCompression = entry.name == compressionMetadataName;
            const std::int64_t buffer = _buffers.addMetadata(
                isCompression ? lowerCompression(entry.data, _model, _numbering, _buffers) : entry.data);
            if (entry.name)
                named.emplace_back(Record{{"name", *entry.name}, {"buffer", buffer}});
            else
                unnamed.push_back(buffer);
        }
        root.set("metadata", std::move(named));
        root.set("metadata_buffer", std::move(unnamed));
        root.set("buffers", _buffers.takeTables());

        List signatures;
        for (const Signature& entry : manifest.signatures)
            signatures.emplace_back(signature(entry));
        root.set("signature_defs", std::move(signatures));
        const Table whole = add(root, _flavour.schema().root(), [] { return "the model"; }, {&subgraphs, 1});
        return {_encoder.finish(whole, _flavour.identifier), _buffers.outsidePieces()};
    }

private:
    /// `what` names the table, should the format be unable to hold it.
    template <class What>
    Table add(const Record& record, const TableSpec& spec, What what,
              std::span<const flat::Encoder::Children> children = {}) {
        const Result<Table> table = capture([&] { return _encoder.add(record, spec, children); });
        if (!table)
            fail("{} cannot hold {}: {}", _flavour.name, what(), table.error().message);
        return *table;
    }

    std::string describe(const Node& node) const {
        return fmt::format("the {} at {}", operatorNameOf(node), inQuotes(nameOf(_model, node)));
    }

    Table subgraph(const Numbering::Subgraph& numbered) {
        const Graph& graph = _model[numbered.id];
        const TableSpec& spec = *_flavour.schema().root().find("subgraphs")->table;
        std::array<flat::Encoder::Children, 2> children{{{"tensors", {}}, {"operators", {}}}};
        for (const TableSpec& row = *spec.find("tensors")->table; const ValueId id : numbered.tensors)
            children[0].tables.push_back(
                add(tensor(_model[id]), row, [&] { return "tensor " + inQuotes(_model[id].name); }));
        for (const TableSpec& row = *spec.find("operators")->table; const NodeId id : numbered.operators)
            children[1].tables.push_back(add(operation(_model[id]), row, [&] { return describe(_model[id]); }));
        Record table = graph.details;
        table.erase(graphOriginDetail);
        table.erase(asReadDetail);
        table.set("name", graph.name);
        table.set("inputs", _numbering.indicesOf(graph.inputs));
        table.set("outputs", _numbering.indicesOf(graph.outputs));
        for (const flat::Encoder::Children& child : children)
            table.erase(child.field);
        return add(
            table, spec, [&] { return "subgraph " + inQuotes(graph.name); }, children);
    }

    Record tensor(const Value& value) {
        Record table = _numbering.resolveReferences(lowerTensor(value));
        const auto& metadata = _model.manifest().metadata;
        if (table.take<Record>(lookupTableDetail) &&
            std::ranges::none_of(metadata, [](const Metadata& entry) { return entry.name == compressionMetadataName; }))
            fail("tensor {} is compressed, but the model has no {}", inQuotes(value.name), compressionMetadataName);
        const std::optional<Bytes> data = value.data ? value.data : table.take<Bytes>("data");
        const bool isElsewhere = table.has("external_buffer") && data && data->empty();
        table.set("buffer", data && !isElsewhere ? _buffers.addWeights(*data) : 0);
        return table;
    }

    /// This comes first, since the tensors of such operators may have types that TFLite lacks too.
    void expectLoweredOperators() const {
        for (const GraphId graph : _model.graphs())
            for (const NodeId id : _model.nodesOf(graph))
                if (const Node& node = _model[id]; needsLowering(node.op))
                    fail("{} is still {}'s. The pass {} lowers it, or says why it cannot", describe(node),
                         dialectOf(node).name(), dialectOf(node).loweringPass());
    }

    std::int64_t operatorCodeIndex(const Node& node) {
        if (!codeOf(node.op) || (*codeOf(node.op) < 0 && _flavour.format != Format::Circle))
            fail("{} has no such operator as {}", _flavour.name, describe(node));
        const std::int64_t code = *codeOf(node.op);
        const std::int64_t version = *versionOf(_model, node);
        const auto [entry, isNew] =
            _operatorCodeIndices.try_emplace({code, version, node.customCode}, std::ssize(_operatorCodes));
        if (isNew) {
            const std::int64_t small = std::in_range<std::int8_t>(code) ? code : largeCodePlaceholder;
            Record table{{"builtin_code", code}, {"deprecated_builtin_code", small}, {"version", version}};
            if (node.op == Op::Custom || !node.customCode.empty())
                table.set("custom_code", node.customCode);
            _operatorCodes.emplace_back(std::move(table));
        }
        return entry->second;
    }

    Record operation(const Node& node) {
        const std::int64_t code = operatorCodeIndex(node);
        Record table = _numbering.resolveReferences(lowerOptions(node, _flavour));
        table.set("opcode_index", code);
        table.set("inputs", _numbering.indicesOf(node.operands));
        table.set("outputs", _numbering.indicesOf(node.results));
        table.erase("intermediates");
        if (!node.intermediates.empty())
            table.set("intermediates", _numbering.indicesOf(node.intermediates));
        if (pointsIntoTrailer(node))
            table.set("custom_options", movedOptions(node, _model.manifest().trailer, _placement.trailerStart));

        const auto* options = table.get<Bytes>("custom_options");
        const auto offset =
            options && options->size() > limits::mebibyte ? _buffers.placeOutside(*options) : std::nullopt;
        table.erase("large_custom_options_size");
        table.erase("large_custom_options_offset");
        if (offset) {
            table.set("large_custom_options_size", std::ssize(*table.take<Bytes>("custom_options")));
            table.set("large_custom_options_offset", *offset);
        }
        return table;
    }

    Record signature(const Signature& signature) const {
        Record table = signature.details;
        table.set("signature_key", signature.key);
        table.set("subgraph_index", _numbering.indexOf(signature.graph));
        for (const auto& [side, ports] : {std::pair{"inputs", &signature.inputs}, {"outputs", &signature.outputs}}) {
            List entries;
            for (const Signature::Port& port : *ports)
                entries.emplace_back(Record{{"name", port.name}, {"tensor_index", _numbering.indexOf(port.value)}});
            table.set(side, std::move(entries));
        }
        return table;
    }

    const Model& _model;
    const Numbering& _numbering;
    const Flavour& _flavour;
    Placement _placement;
    BufferWriter _buffers;
    flat::Encoder _encoder;
    List _operatorCodes;
    std::map<std::tuple<std::int64_t, std::int64_t, std::string_view>, std::int64_t> _operatorCodeIndices;
};

} // namespace

Lowered lower(const Model& model, const Numbering& numbering, const std::vector<Metadata>& metadata,
              const Flavour& flavour, Placement placement) {
    return Lowering(model, numbering, flavour, placement).run(metadata);
}

} // namespace gs::tflite
