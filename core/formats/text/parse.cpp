#include "core/formats/text/graph_parser.h"
#include "core/formats/text/text.h"

#include <deque>

namespace gs::text {
namespace {

class ModelParser {
public:
    explicit ModelParser(std::string_view source)
        : _lexer(source),
          _literals(_lexer, [this](const Token& sigil, const Token& name) { return resolve(sigil, name); }),
          _labels(_lexer, "graph") {}

    Model run() {
        const Token start = _lexer.peek();
        if (_lexer.accept("gsir"))
            parseVersion();
        while (!_lexer.sees(Token::Kind::End) || _parts.graphs.empty()) {
            if (_lexer.accept("graph"))
                parseGraph();
            else if (_lexer.accept("signature"))
                parseSignature();
            else if (_lexer.accept("metadata"))
                parseMetadata();
            else if (_lexer.accept("trailer"))
                parseTrailer();
            else if (_lexer.accept("model"))
                parseModel();
            else
                _lexer.failExpecting(_parts.graphs.empty() ? R"("graph")"
                                                           : "graph, signature, metadata, trailer or model");
        }
        _labels.expectAllDefined();
        settleGraphReferences();
        Result<Model> model = assemble(std::move(_parts));
        if (!model)
            _lexer.failAt(start, model.error().message);
        return std::move(*model);
    }

private:
    /// Graphs get their ids in the order of their definitions, so until the end a reference holds a label's number.
    using Label = Id<struct GraphLabel>;

    Label mentionGraph(const Token& name) {
        const Label label = _labels.mention(_literals.nameOf(name), name, Label(_graphOfLabel.size()));
        _graphOfLabel.resize(std::max(_graphOfLabel.size(), label.index() + 1));
        return label;
    }

    Attribute resolve(const Token& sigil, const Token& name) {
        if (!_open)
            _lexer.failAt(sigil, "only operators and tensors can refer to graphs and tensors");
        return sigil.text == "@" ? Attribute(GraphId(mentionGraph(name).index())) : Attribute(_open->mention(name));
    }

    void settleGraphReferences() {
        const auto settle = [&](Attribute& leaf) {
            if (auto* graph = leaf.as<GraphId>())
                *graph = _graphOfLabel[graph->index()];
        };
        for (Node& node : _parts.nodes)
            for (Record* record : {&node.attributes, &node.details})
                record->changeEachLeaf(settle);
        for (Value& value : _parts.values)
            for (Record* record : {&value.quantization.more, &value.details})
                record->changeEachLeaf(settle);
    }

    void parseVersion() {
        const Token number = _lexer.peek();
        const std::int64_t given = _literals.integer();
        if (given < 1 || given > version)
            _lexer.failAt(number, fmt::format("this is version {} of the text form, and this Graphstep reads up to {}",
                                              given, version));
    }

    void parseGraph() {
        const GraphId id(_parts.graphs.size());
        const Token name = _literals.nameToken("the graph's name");
        const Label label = _labels.define(_literals.nameOf(name), name, mentionGraph(name));
        _graphOfLabel[label.index()] = id;
        Graph graph;
        graph.details = _literals.details();
        graph.name = graph.details.take<std::string>("name").value_or(_literals.nameOf(name));
        _open = &_graphs.emplace_back(_lexer, _literals, _parts, id);
        _open->parse(graph);
        _open = nullptr;
        _parts.graphs.push_back(std::move(graph));
    }

    void parseSignature() {
        Signature signature;
        signature.key = _literals.nameOf(_literals.nameToken("the signature's key"));
        _lexer.expect("@");
        const Token graph = _literals.nameToken("a graph's name");
        signature.graph = _graphOfLabel[_labels.use(_literals.nameOf(graph), graph).index()];
        const auto parsePorts = [&](std::vector<Signature::Port>& ports) {
            _lexer.list("(", ")", [&] {
                std::string name = _literals.nameOf(_literals.nameToken("a name"));
                _lexer.expect("=");
                const Token tensor = _literals.nameToken("a tensor's name");
                ports.push_back({std::move(name), _graphs[signature.graph.index()].use(tensor)});
            });
        };
        parsePorts(signature.inputs);
        _lexer.expect("->");
        parsePorts(signature.outputs);
        signature.details = _literals.details();
        _parts.manifest.signatures.push_back(std::move(signature));
    }

    std::optional<std::int64_t> namedInteger(std::string_view name) {
        if (!_lexer.accept(name))
            return std::nullopt;
        _lexer.expect("=");
        return _literals.integer();
    }

    void parseMetadata() {
        Metadata entry;
        if (!_lexer.accept("_"))
            entry.name = _literals.nameOf(_literals.nameToken("the metadata's name"));
        entry.structure = namedInteger("structure");
        entry.data = _literals.data();
        _parts.manifest.metadata.push_back(std::move(entry));
    }

    void parseTrailer() {
        _parts.manifest.trailer.offset = static_cast<std::uint64_t>(namedInteger("offset").value_or(0));
        _parts.manifest.trailer.data = _literals.data();
    }

    void parseModel() {
        if (!_lexer.sees("{") || !_lexer.continuesLine())
            _lexer.failExpecting(R"("{")");
        Manifest& manifest = _parts.manifest;
        manifest.details = _literals.details();
        manifest.description = manifest.details.take<std::string>("description").value_or("");
        manifest.storesDataOutside = manifest.details.take<bool>("data_outside").value_or(false);
    }

    Lexer _lexer;
    LiteralParser _literals;
    Assembly _parts;
    Scope<Label> _labels;
    std::vector<GraphId> _graphOfLabel;
    std::deque<GraphParser> _graphs;
    GraphParser* _open = nullptr;
};

} // namespace

Result<Model> parse(std::string_view source) {
    return capture([&] { return ModelParser(source).run(); });
}

bool looksLikeModel(std::string_view source) {
    const auto first = capture([&] { return Lexer(source).peek().text; });
    return first && (*first == "gsir" || *first == "graph");
}

} // namespace gs::text
