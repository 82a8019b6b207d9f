#include "core/base/words.h"
#include "core/formats/flat/decode.h"
#include "core/formats/tflite/compression.h"
#include "core/formats/tflite/options.h"
#include "core/formats/tflite/overwrites.h"
#include "core/formats/tflite/positions.h"
#include "core/formats/tflite/tensor.h"
#include "core/formats/tflite/tflite.h"
#include "core/formats/tflite/trailer.h"
#include "core/ops/op.h"
#include "core/ops/tflite/dialect.h"

#include <algorithm>

namespace gs::tflite {
namespace {

using flat::takeTables;

/// Names a place in the file. It is called only for an error.
using Place = std::function<std::string()>;

std::int64_t takeNumber(Record& record, std::string_view name, std::int64_t otherwise = 0) {
    return record.take<std::int64_t>(name).value_or(otherwise);
}

Ints takeNumbers(Record& record, std::string_view name) {
    return record.take<Ints>(name).value_or(Ints{});
}

std::string takeString(Record& record, std::string_view name) {
    return record.take<std::string>(name).value_or("");
}

std::size_t checkedIndex(std::int64_t index, std::size_t count, std::string_view noun, const Place& place) {
    if (index < 0 || std::cmp_greater_equal(index, count))
        fail("{} refers to {} {}, but there {} {}", place(), noun, index, count == 1 ? "is" : "are",
             formatCount(count, noun));
    return static_cast<std::size_t>(index);
}

/// The ids of one subgraph's tensors.
struct TensorRange {
    std::size_t first = 0;
    std::size_t count = 0;

    ValueId at(std::int64_t index, const Place& place) const {
        return ValueId(first + checkedIndex(index, count, "tensor", place));
    }

    std::vector<ValueId> at(const Ints& indices, const Place& place, bool mayBeOmitted = false) const {
        std::vector<ValueId> ids;
        ids.reserve(indices.size());
        for (const std::int64_t index : indices)
            ids.push_back(mayBeOmitted && index == -1 ? ValueId() : at(index, place));
        return ids;
    }
};

class Reader {
public:
    Reader(const Bytes& file, const Flavour& flavour)
        : _file(file), _flavour(flavour), _decoded(flat::decode(file, flavour.schema().root())),
          _buffers(file, takeTables(_decoded.root, "buffers")) {}

    Opened run() {
        Record& root = _decoded.root;
        Manifest& manifest = _parts.manifest;
        manifest.unreadable = std::move(_decoded.unreadable);
        readMetadata();
        for (Record& code : takeTables(root, "operator_codes"))
            _operatorCodes.push_back(blankNode(std::move(code)));
        std::vector<Record> subgraphs = takeTables(root, "subgraphs");
        _graphCount = subgraphs.size();
        for (Record& subgraph : subgraphs)
            readSubgraph(std::move(subgraph));
        for (const Metadata& entry : manifest.metadata)
            if (entry.name == compressionMetadataName)
                liftCompression(entry.data, _parts, _buffers);
        for (Record& signature : takeTables(root, "signature_defs"))
            readSignature(std::move(signature));

        manifest.description = takeString(root, "description");
        manifest.trailer = liftTrailer(_file, std::max(_decoded.end, _buffers.outsideEnd()));
        manifest.storesDataOutside = _buffers.hasOutsideBuffers();
        if (const std::int64_t version = takeNumber(root, "version"); version != _flavour.version)
            root.set(_flavour.versionDetail, version);
        for (const char* name : {"external_buffer_groups", "external_buffers"})
            root.take<Ints>(name); // An empty vector.
        manifest.details = std::move(root);

        Opened opened{orFail(assemble(std::move(_parts))), _flavour.format, {}};
        tieMetadataToStructure(opened.model);
        for (const std::string& field : opened.model.manifest().unreadable)
            opened.notices.push_back(fmt::format("The model cannot be saved: a newer schema added {}.", field));
        if (const std::size_t unused = _buffers.unusedBytes())
            opened.notices.push_back(fmt::format(
                "The file has {} of data that nothing uses, which an export leaves out.", formatCount(unused, "byte")));
        if (const std::vector<Overwrite> found = findOverwrites(opened.model); !found.empty())
            opened.notices.push_back(fmt::format("TensorFlow Lite's builtin kernels write over {} while it is still "
                                                 "needed. The pass prevent-overwrites mends that.",
                                                 inQuotes(opened.model[found[0].victim].name)));
        return opened;
    }

private:
    void readMetadata() {
        auto& entries = _parts.manifest.metadata;
        for (Record& table : takeTables(_decoded.root, "metadata")) {
            const std::string name = takeString(table, "name");
            const auto data = _buffers.take(takeNumber(table, "buffer"), [&] { return "metadata " + inQuotes(name); });
            entries.push_back({name, data.value_or(Bytes{}), std::nullopt});
        }
        for (const std::int64_t index : takeNumbers(_decoded.root, "metadata_buffer")) {
            const auto data = _buffers.take(index, [] { return std::string("metadata_buffer"); });
            entries.push_back({std::nullopt, data.value_or(Bytes{}), std::nullopt});
        }
        _keepsOrigins = std::ranges::any_of(entries, followsOperators);
    }

    static void tieMetadataToStructure(Model& model) {
        if (std::ranges::none_of(model.manifest().metadata, needsSameStructure))
            return;
        const std::int64_t structure = fingerprint(model, Numbering(model));
        Manifest tied = model.manifest();
        for (Metadata& entry : tied.metadata)
            if (needsSameStructure(entry))
                entry.structure = structure;
        model.apply({.manifest = Change<Manifest>{{}, share(model.manifest()), share(std::move(tied))}});
    }

    Node blankNode(Record code) const {
        const std::int64_t small = takeNumber(code, "deprecated_builtin_code");
        const std::int64_t large = takeNumber(code, "builtin_code");
        // Circle's own codes are negative, and old files give them in the small field alone.
        const bool isCircles = _flavour.format == Format::Circle && (small < 0 || (large < 0 && small % 127 == 0));
        const std::int64_t number = !isCircles ? std::max(small, large) : small < 0 ? small : large;
        const std::optional<Op> op = operatorWithCode(number);
        if (!op || (number < 0 && !isCircles))
            fail("operator_codes[{}] is {}, which is no operator", _operatorCodes.size(), number);
        Node node;
        node.op = *op;
        node.customCode = takeString(code, "custom_code");
        node.version = static_cast<std::int32_t>(takeNumber(code, "version", 1));
        return node;
    }

    void resolveReferences(Record& record, const Place& place) const {
        record.changeEachLeaf([&](Attribute& leaf) {
            if (const auto* graph = leaf.as<GraphId>())
                checkedIndex(static_cast<std::int64_t>(graph->index()), _graphCount, "subgraph", place);
            else if (const auto* value = leaf.as<ValueId>())
                leaf = _tensors.back().at(static_cast<std::int64_t>(value->index()), place);
        });
    }

    void readSubgraph(Record table) {
        const GraphId id(_parts.graphs.size());
        std::vector<Record> tensors = takeTables(table, "tensors");
        const TensorRange range = _tensors.emplace_back(TensorRange{_parts.values.size(), tensors.size()});

        Graph graph;
        const auto place = [&] { return fmt::format("the interface of subgraph {}", id.index()); };
        graph.name = takeString(table, "name");
        graph.inputs = range.at(takeNumbers(table, "inputs"), place);
        graph.outputs = range.at(takeNumbers(table, "outputs"), place);

        std::vector<bool> isWritten(range.count);
        for (const ValueId input : graph.inputs)
            isWritten[input.index() - range.first] = true;
        for (std::size_t position = 0; Record & op : takeTables(table, "operators")) {
            _parts.nodes.push_back(readOperator(std::move(op), id, position++));
            for (const ValueId result : _parts.nodes.back().results)
                isWritten[result.index() - range.first] = true;
        }
        for (std::size_t index = 0; index < range.count; ++index)
            _parts.values.push_back(readTensor(std::move(tensors[index]), id, index, isWritten[index]));
        if (_keepsOrigins && id.index() > 0)
            table.set(graphOriginDetail, static_cast<std::int64_t>(id.index()));
        graph.details = std::move(table);
        _parts.graphs.push_back(std::move(graph));
    }

    Node readOperator(Record table, GraphId graph, std::size_t position) {
        const Place place = [&] { return fmt::format("operator {} of subgraph {}", position, graph.index()); };
        Node node = _operatorCodes[checkedIndex(takeNumber(table, "opcode_index"), _operatorCodes.size(),
                                                "operator code", place)];
        if ((_customCodeBytes += node.customCode.size()) > 64 * _file.size())
            fail("{} has a name of {} bytes, like very many before it", place(), node.customCode.size());
        node.graph = graph;
        node.order = static_cast<Order>(position);
        if (_keepsOrigins)
            node.origins = {static_cast<std::int64_t>(position)};
        node.operands = _tensors.back().at(takeNumbers(table, "inputs"), place, true);
        node.results = _tensors.back().at(takeNumbers(table, "outputs"), place);
        node.intermediates = _tensors.back().at(takeNumbers(table, "intermediates"), place);

        const std::int64_t offset = takeNumber(table, "large_custom_options_offset");
        const std::int64_t size = takeNumber(table, "large_custom_options_size");
        if (offset != 0 && offset != 1)
            table.set("custom_options", _buffers.outside(offset, size, "the options of " + place()));
        table.take<Ints>("mutating_variable_inputs"); // An empty vector.
        resolveReferences(table, place);
        node.details = std::move(table);
        liftOptions(node);
        return node;
    }

    Value readTensor(Record table, GraphId graph, std::size_t index, bool isWritten) {
        const Place place = [&] {
            const auto* name = table.get<std::string>("name");
            return fmt::format("tensor {} {} of subgraph {}", index, inQuotes(name ? *name : ""), graph.index());
        };
        resolveReferences(table, place);
        std::optional<Bytes> data = _buffers.take(takeNumber(table, "buffer"), place);
        const auto* shape = table.get<Ints>("shape");
        const bool mayBeConstant = !isWritten && !table.has("is_variable");
        // Some writers give every activation an empty vector.
        if (data && data->empty() && !(mayBeConstant && shape && elementCount(*shape) == 0))
            data.reset();
        if (data && !mayBeConstant)
            table.set("data", *std::exchange(data, std::nullopt));
        if (!data && mayBeConstant && table.has("external_buffer"))
            data.emplace();

        Value value = liftTensor(std::move(table), data.has_value());
        value.graph = graph;
        value.order = static_cast<Order>(index);
        value.data = std::move(data);
        return value;
    }

    void readSignature(Record table) {
        Signature signature;
        signature.key = takeString(table, "signature_key");
        const Place place = [&] { return "signature " + inQuotes(signature.key); };
        signature.graph = GraphId(checkedIndex(takeNumber(table, "subgraph_index"), _graphCount, "subgraph", place));
        for (const auto& [side, ports] : {std::pair{"inputs", &signature.inputs}, {"outputs", &signature.outputs}})
            for (Record& port : takeTables(table, side))
                ports->push_back({takeString(port, "name"),
                                  _tensors[signature.graph.index()].at(takeNumber(port, "tensor_index"), place)});
        signature.details = std::move(table);
        _parts.manifest.signatures.push_back(std::move(signature));
    }

    const Bytes& _file;
    const Flavour& _flavour;
    flat::Decoded _decoded;
    BufferReader _buffers;
    std::vector<Node> _operatorCodes;
    std::vector<TensorRange> _tensors;
    std::size_t _graphCount = 0;
    std::size_t _customCodeBytes = 0;
    bool _keepsOrigins = false;
    Assembly _parts;
};

} // namespace

Result<Opened> read(const Bytes& file, Format format) {
    return capture([&] { return Reader(file, flavourOf(format)).run(); });
}

} // namespace gs::tflite
