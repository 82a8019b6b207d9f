#include "core/base/words.h"
#include "core/formats/onnx/functions.h"
#include "core/formats/onnx/onnx.h"
#include "core/formats/onnx/operators.h"
#include "core/formats/onnx/tensors.h"
#include "core/formats/onnx/typing.h"
#include "core/formats/onnx/write.h"
#include "core/formats/text/lexer.h"
#include "core/ir/assembly.h"
#include "core/ops/onnx/attributes.h"

#include <algorithm>
#include <queue>
#include <unordered_set>

namespace gs::onnx {
namespace {

/// A Scope has the names of one graph. A name that it lacks is that of the graph around it.
struct Scope {
    GraphId graph;
    const Opsets& opsets;
    std::size_t depth = 0;
    Scope* outer = nullptr;
    std::unordered_map<std::string, ValueId> values;
    /// Each value of the outer graph that this one reads has an input that stands for it.
    std::map<ValueId, ValueId> standIns;
};

/// Files must have their nodes in running order, but runtimes also take those that do not.
std::vector<Node> inRunningOrder(std::vector<Node> nodes, const std::vector<Value>& values) {
    std::unordered_map<ValueId, std::size_t> writers;
    for (std::size_t position = 0; position < nodes.size(); ++position)
        for (const ValueId result : nodes[position].results)
            writers[result] = position;
    std::vector<std::size_t> waits(nodes.size());
    std::vector<std::vector<std::size_t>> readers(nodes.size());
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    for (std::size_t position = 0; position < nodes.size(); ++position) {
        for (const ValueId operand : nodes[position].operands) {
            if (const auto writer = writers.find(operand); writer != writers.end()) {
                readers[writer->second].push_back(position);
                ++waits[position];
            }
        }
        if (waits[position] == 0)
            ready.push(position);
    }

    std::vector<Node> ordered;
    while (!ready.empty()) {
        const std::size_t position = ready.top();
        ready.pop();
        nodes[position].order = static_cast<Order>(ordered.size());
        ordered.push_back(std::move(nodes[position]));
        for (const std::size_t reader : readers[position])
            if (--waits[reader] == 0)
                ready.push(reader);
    }
    for (std::size_t position = 0; position < nodes.size(); ++position)
        if (waits[position] > 0 && !nodes[position].results.empty())
            fail("the nodes form a cycle, on which tensor {} depends",
                 inQuotes(values[nodes[position].results[0].index()].name));
    return ordered;
}

class GraphReader {
public:
    GraphReader(const proto::ModelProto& file, Assembly& parts) : _functions(file), _parts(parts) {}

    bool repeatsNames() const { return _repeatsNames; }

    Scope open(const Opsets& opsets, std::size_t depth, Scope* outer) {
        if (depth >= limits::nesting)
            fail("subgraphs and functions lie in each other more than {} deep, which is the limit", limits::nesting);
        _parts.graphs.emplace_back();
        return {GraphId(_parts.graphs.size() - 1), opsets, depth, outer};
    }

    /// What the graph takes, `source` loses.
    void read(proto::GraphProto& source, Scope& scope) {
        readConstants(source, scope);
        Graph graph{.name = source.name(), .inputs = readInputs(source, scope)};
        std::vector<Node> nodes = declareResults(source, scope);
        std::unordered_set<std::string> names;
        for (auto node = nodes.begin(); proto::NodeProto & message : *source.mutable_node()) {
            _repeatsNames |= !message.name().empty() && !names.insert(message.name()).second;
            if (!isConstant(message))
                atNode(message, [&] { readNode(*node++, message, scope); });
        }
        for (const proto::ValueInfoProto& output : source.output()) {
            graph.outputs.push_back(find(output.name(), scope));
            takeDeclaration(at(graph.outputs.back()), output, rest::output);
        }
        readDeclarations(source, scope);
        std::ranges::move(inRunningOrder(std::move(nodes), _parts.values), std::back_inserter(_parts.nodes));

        source.clear_name();
        source.clear_node();
        source.clear_input();
        source.clear_output();
        source.clear_initializer();
        source.clear_sparse_initializer();
        keep(graph.details, rest::message, source);
        _parts.graphs[scope.graph.index()] = std::move(graph);
    }

private:
    static bool isConstant(const proto::NodeProto& message) { return qualifiedNameOf(message) == "onnx.Constant"; }

    template <class Work>
    static void atNode(const proto::NodeProto& message, Work work) {
        const std::string place = mention(message);
        if (const Result<void> done = capture(work); !done)
            fail("{}", shortenText(place + ": " + done.error().message, 600));
    }

    Value& at(ValueId id) { return _parts.values[id.index()]; }

    ValueId add(Value value, const Scope& scope) {
        if (_parts.values.size() == limits::tensors)
            fail("the model is past the limit of {} tensors", limits::tensors);
        value.graph = scope.graph;
        value.order = static_cast<Order>(_parts.values.size());
        _parts.values.push_back(std::move(value));
        return ValueId(_parts.values.size() - 1);
    }

    ValueId define(Value value, Scope& scope) {
        const bool isNew = scope.values.try_emplace(value.name, _parts.values.size()).second;
        if (!isNew)
            fail("tensor {} is defined more than once", inQuotes(value.name));
        return add(std::move(value), scope);
    }

    static Value untyped(const std::string& name) {
        return {.name = name, .type = {ElementType::Unknown, std::nullopt}};
    }

    ValueId standInFor(ValueId outer, Scope& scope) {
        if (!scope.standIns.contains(outer))
            scope.standIns[outer] = add(untyped(at(outer).name), scope);
        return scope.standIns[outer];
    }

    ValueId find(const std::string& name, Scope& scope) {
        if (const auto found = scope.values.find(name); found != scope.values.end())
            return found->second;
        if (!scope.outer)
            fail("tensor {} is read, but nothing defines it", inQuotes(name));
        return standInFor(find(name, *scope.outer), scope);
    }

    void readConstants(proto::GraphProto& source, Scope& scope) {
        for (proto::TensorProto& tensor : *source.mutable_initializer()) {
            Value constant = takeConstant(tensor);
            tensor.clear_name();
            constant.details = {};
            keep(constant.details, rest::tensor, tensor, IfEmpty::Keep);
            define(std::move(constant), scope);
        }
        for (const proto::SparseTensorProto& tensor : source.sparse_initializer())
            define(takeConstant(tensor, _roomToFill), scope);
    }

    /// An input that has a default is a constant here.
    std::vector<ValueId> readInputs(const proto::GraphProto& source, Scope& scope) {
        std::vector<ValueId> inputs;
        for (std::int64_t position = 0; const proto::ValueInfoProto& input : source.input()) {
            const bool hasDefault = scope.values.contains(input.name()) && at(scope.values[input.name()]).data;
            const ValueId id =
                hasDefault ? scope.values[input.name()] : inputs.emplace_back(define(untyped(input.name()), scope));
            takeDeclaration(at(id), input, rest::input);
            if (hasDefault)
                asRead::set(at(id).details, rest::position, position);
            ++position;
        }
        return inputs;
    }

    /// The result has a node for each message but a Constant, with nothing but its results yet.
    std::vector<Node> declareResults(proto::GraphProto& source, Scope& scope) {
        std::vector<Node> nodes;
        for (proto::NodeProto& message : *source.mutable_node()) {
            atNode(message, [&] {
                if (isConstant(message))
                    define(takeConstant(message, _roomToFill), scope);
                else
                    nodes.push_back({.results = declareResults(message, scope)});
            });
        }
        _nodeCount += nodes.size();
        if (_nodeCount > limits::operators)
            fail("the model is past the limit of {} operators", limits::operators);
        return nodes;
    }

    std::vector<ValueId> declareResults(const proto::NodeProto& message, Scope& scope) {
        const auto last =
            std::find_if_not(message.output().rbegin(), message.output().rend(), std::mem_fn(&std::string::empty));
        std::vector<ValueId> results;
        for (auto name = message.output().begin(); name != last.base(); ++name) {
            if (!name->empty()) {
                results.push_back(define(untyped(*name), scope));
                continue;
            }
            results.push_back(add(untyped(fmt::format("{}/unused_{}", *last, results.size())), scope));
            asRead::set(at(results.back()).details, rest::isOmitted, true);
        }
        return results;
    }

    void readDeclarations(proto::GraphProto& source, const Scope& scope) {
        google::protobuf::RepeatedPtrField<proto::ValueInfoProto> declarations;
        declarations.Swap(source.mutable_value_info());
        for (proto::ValueInfoProto& declaration : declarations) {
            const auto found = scope.values.find(declaration.name());
            if (found == scope.values.end() || hasRest(at(found->second).details, rest::info))
                *source.add_value_info() = std::move(declaration);
            else
                takeDeclaration(at(found->second), std::move(declaration), rest::info);
        }
    }

    void readNode(Node& node, proto::NodeProto& message, Scope& scope) {
        const int omittedResults = message.output_size() - static_cast<int>(node.results.size());
        message.mutable_output()->DeleteSubrange(message.output_size() - omittedResults, omittedResults);
        const auto opset = scope.opsets.find(domainNamed(message.domain()));
        const proto::FunctionProto* function = _functions.calledBy(message);
        if (opset == scope.opsets.end() && domainNamed(message.domain()) == domainNamed(""))
            fail("the file does not say which operator set it uses. It may be an incomplete download.");
        const std::int32_t version = opset == scope.opsets.end() ? 1 : opset->second;

        Node read = function ? opaqueOperatorOf(message, Op::OnnxCall) : takeOperator(message, version);
        read.graph = scope.graph;
        read.version = version;
        read.results = std::move(node.results);
        node = std::move(read);
        if (function)
            readFunction(node, *function, message, scope);
        readOperands(node, message, scope);
        if (!function)
            readInnerGraphs(node, message, scope);

        message.clear_output();
        for (int count = 0; count < omittedResults; ++count)
            message.add_output();
        if (!message.name().empty())
            asRead::set(node.details, asRead::nameKey, message.name());
        message.clear_name();
        keep(node.details, rest::message, message, IfEmpty::Keep);
    }

    /// A call has no omitted operands here, so its rest keeps their places.
    void readOperands(Node& node, proto::NodeProto& message, Scope& scope) {
        for (std::string& name : *message.mutable_input()) {
            if (!name.empty() || node.op != Op::OnnxCall)
                node.operands.push_back(name.empty() ? ValueId() : find(name, scope));
            name = name.empty() ? "" : "given";
        }
        if (std::ssize(node.operands) == message.input_size())
            message.clear_input();
        if (node.op == Op::OnnxConstantOfShape && message.attribute_size() > 0 && message.attribute(0).has_t()) {
            Value value = takeConstant(*message.mutable_attribute(0)->mutable_t());
            message.mutable_attribute(0)->clear_t();
            value.name = at(node.results[0]).name + "/value";
            node.operands.push_back(add(std::move(value), scope));
        }
    }

    void readFunction(Node& node, const proto::FunctionProto& function, const proto::NodeProto& call,
                      const Scope& scope) {
        Opsets opsets = opsetsIn(function.opset_import());
        opsets.insert(scope.opsets.begin(), scope.opsets.end());
        Scope inner = open(opsets, scope.depth + 1, nullptr);
        proto::GraphProto body = _functions.instantiate(function, call);
        read(body, inner);
        node.attributes.set(attr::body.name, inner.graph);
    }

    /// What any of the graphs reads from outside becomes an operand of the node, and an input of them all.
    void readInnerGraphs(Node& node, proto::NodeProto& message, Scope& scope) {
        std::vector<Scope> inner;
        std::set<ValueId> outerValues;
        for (proto::AttributeProto& attribute : *message.mutable_attribute()) {
            if (attribute.graphs_size() > 0 || (attribute.has_g() && !text::isBareName(attribute.name())))
                fail("Graphstep cannot read the graphs in its attribute {}", inQuotes(attribute.name()));
            if (!attribute.has_g())
                continue;
            Scope& own = inner.emplace_back(open(scope.opsets, scope.depth + 1, &scope));
            read(*attribute.mutable_g(), own);
            attribute.clear_g();
            attach(node, attribute.name(), own.graph);
            for (const auto& entry : own.standIns)
                outerValues.insert(entry.first);
        }
        node.operands.insert(node.operands.end(), outerValues.begin(), outerValues.end());
        for (Scope& own : inner)
            for (const ValueId outer : outerValues)
                _parts.graphs[own.graph.index()].inputs.push_back(standInFor(outer, own));
        if (!outerValues.empty() && node.op != Op::OnnxIf)
            node.details.set(outerValuesDetail, std::ssize(outerValues));
    }

    static void attach(Node& node, const std::string& attribute, GraphId graph) {
        if (node.op != Op::OnnxUnknown)
            return orFail(setAttribute(node, attribute, graph));
        Record shown = node.details.take<Record>(foreignAttributes).value_or(Record());
        if (shown.get<GraphId>(attribute))
            fail("it has the attribute {} twice", inQuotes(attribute));
        shown.set(attribute, graph);
        node.details.set(foreignAttributes, std::move(shown));
    }

    Functions _functions;
    Assembly& _parts;
    std::size_t _nodeCount = 0;
    std::size_t _roomToFill = limits::filledBytes;
    bool _repeatsNames = false;
};

Manifest takeManifest(proto::ModelProto& file) {
    Manifest manifest{.description = file.doc_string()};
    for (const proto::StringStringEntryProto& entry : file.metadata_props())
        manifest.metadata.push_back({entry.key(), Bytes::from(entry.value())});
    file.clear_doc_string();
    file.clear_metadata_props();
    file.clear_graph();
    keep(manifest.details, rest::message, file, IfEmpty::Keep);
    return manifest;
}

/// These are what the writer goes by to tell what has changed since the file was read.
void noteStateAsRead(Model& model) {
    Patch patch;
    for (const GraphId graph : model.graphs()) {
        for (const ValueId id : model.valuesOf(graph)) {
            Value value = model[id];
            settleDeclarations(value);
            patch.values.push_back({id, model.find(id), share(std::move(value))});
        }
    }
    model.apply(patch);
    for (const auto& [graph, fingerprint] : fingerprintsOfFunctions(model)) {
        Graph marked = model[graph];
        asRead::set(marked.details, rest::fingerprint, fingerprint);
        model.apply({.graphs = {{graph, model.find(graph), share(std::move(marked))}}});
    }
}

Notices noticesOn(const Opsets& opsets) {
    const auto own = opsets.find(domainNamed(""));
    if (own != opsets.end() && own->second < oldestOpset)
        return {fmt::format("Its operator set {} is older than {}, so its operators are only shown. "
                            "onnx.version_converter can make a newer one of it.",
                            own->second, oldestOpset)};
    if (own != opsets.end() && own->second > newestOpset)
        return {fmt::format("Its operator set {} is newer than Graphstep, which reads it as {}.", own->second,
                            newestOpset)};
    return {};
}

} // namespace

Result<Opened> read(const Bytes& content, const std::filesystem::path& path) {
    return capture([&] {
        proto::ModelProto file = decode(content.view());
        fetchExternalData(file, path);
        const Opsets opsets = opsetsIn(file.opset_import());

        Assembly parts;
        GraphReader reader(file, parts);
        Scope scope = reader.open(opsets, 0, nullptr);
        reader.read(*file.mutable_graph(), scope);
        parts.manifest = takeManifest(file);
        if (reader.repeatsNames())
            asRead::set(parts.manifest.details, rest::repeatsNames, true);

        Model model = orFail(assemble(std::move(parts)));
        inferAllTypes(model);
        giveScalesToPorts(model);
        noteStateAsRead(model);
        return Opened{std::move(model), Format::Onnx, noticesOn(opsets)};
    });
}

} // namespace gs::onnx
