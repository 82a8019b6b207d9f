#include "core/formats/onnx/write.h"

#include "core/base/words.h"
#include "core/formats/onnx/functions.h"
#include "core/formats/onnx/onnx.h"
#include "core/formats/onnx/operators.h"
#include "core/formats/onnx/tensors.h"
#include "core/ops/onnx/attributes.h"
#include "core/ops/onnx/dialect.h"
#include "core/ops/onnx/opsets.h"
#include "core/ops/schedule.h"

#include <xxhash.h>

#include <algorithm>
#include <unordered_set>

namespace gs::onnx {
namespace {

/// A model that was never a file gets this operator set, unless its nodes need a newer one.
constexpr std::int32_t usualOpset = 21;
/// Before this version of the format, each initializer was an input too.
constexpr std::int64_t firstVersionWithConstants = 4;
constexpr std::int64_t firstVersionWithFunctions = 8;

std::int64_t formatVersionFor(std::int32_t opset) {
    constexpr auto newVersionAt = std::to_array<std::int32_t>({19, 21, 23, 24, 25});
    return firstVersionWithFunctions + (std::ranges::upper_bound(newVersionAt, opset) - newVersionAt.begin());
}

bool wasDeclared(const Value& value, std::string_view key) {
    return hasRest(value.details, key) || asRead::get<bool>(value.details, key);
}

class GraphWriter {
public:
    /// The reader only asks for fingerprints, and what it has just read is not judged.
    enum class Purpose : bool { Saving, Fingerprints };

    GraphWriter(const Model& model, proto::ModelProto& file, Purpose purpose)
        : _model(model), _file(file), _purpose(purpose), _opsets(opsetsIn(file.opset_import())) {}

    const std::map<GraphId, std::int64_t>& fingerprints() const { return _fingerprints; }

    /// A Names has the names that a graph sees: its own, and those of the graphs around it.
    struct Names {
        std::unordered_map<ValueId, std::string> ofValues;
        std::unordered_set<std::string> taken;
        const Names* outer = nullptr;
        /// A function has no initializers.
        bool isInFunction = false;

        bool has(const std::string& name) const { return taken.contains(name) || (outer && outer->has(name)); }
    };

    /// `names` already has the inputs that stand for outer values.
    proto::GraphProto write(GraphId id, Names& names) {
        const Graph& graph = _model[id];
        auto message = restOf<proto::GraphProto>(graph.details, rest::message);
        message.set_name(graph.name);
        std::vector<ValueId> inputs = graph.inputs;
        std::erase_if(inputs, [&](ValueId input) { return names.ofValues.contains(input); });
        std::vector<ValueId> values = orderedValues(_model, id);
        std::erase_if(values, [&](ValueId value) { return names.ofValues.contains(value) || isAttribute(value); });
        giveNames(values, names);

        for (const ValueId value : values) {
            if (_model[value].data)
                writeConstant(value, names, message);
            if (wasDeclared(_model[value], rest::info))
                *message.add_value_info() = declaration(value, rest::info, names);
        }
        for (const ValueId input : withDefaults(inputs, values, id))
            *message.add_input() = declaration(input, rest::input, names);
        for (const ValueId output : graph.outputs)
            *message.add_output() = declaration(output, rest::output, names);
        writeNodes(id, names, message);
        return message;
    }

private:
    std::string describe(const Node& node) const {
        return fmt::format("the {} at {}", operatorNameOf(node), inQuotes(nameOf(_model, node)));
    }

    /// The value of a ConstantOfShape is an attribute in the file.
    bool isAttribute(ValueId id) const {
        const auto fills = [&](Use use) {
            return _model[use.node].op == Op::OnnxConstantOfShape && use.operand == fill::value;
        };
        return _model[id].data && !_model.isPort(id) && !_model.uses(id).empty() &&
               std::ranges::all_of(_model.uses(id), fills);
    }

    /// Ports go first, so that an inner tensor gives way where names clash.
    void giveNames(std::vector<ValueId> values, Names& names) const {
        std::stable_partition(values.begin(), values.end(), [&](ValueId id) { return _model.isPort(id); });
        for (const ValueId id : values) {
            const Value& value = _model[id];
            if (value.isVariable)
                fail("ONNX has no variables, such as {}", inQuotes(value.name));
            if (asRead::get<bool>(value.details, rest::isOmitted) && _model.needs(id) == 0) {
                names.ofValues[id] = "";
                continue;
            }
            // A graph may have an own tensor with the name of an outer one, unless it reads that.
            std::string name = value.name;
            for (int suffix = 2; name.empty() || names.taken.contains(name) || (name != value.name && names.has(name));
                 ++suffix)
                name = fmt::format("{}_{}", value.name, suffix);
            names.taken.insert(name);
            names.ofValues[id] = std::move(name);
        }
    }

    proto::ValueInfoProto declaration(ValueId id, std::string_view key, const Names& names) const {
        proto::ValueInfoProto message = declarationOf(_model[id], key);
        message.set_name(names.ofValues.at(id));
        return message;
    }

    bool isInitializer(const Value& value) const { return value.data && !hasRest(value.details, rest::constantNode); }

    std::vector<ValueId> withDefaults(std::vector<ValueId> inputs, const std::vector<ValueId>& values,
                                      GraphId graph) const {
        const bool listsAll = _file.ir_version() < firstVersionWithConstants && graph == _model.mainGraph();
        std::set<std::pair<std::int64_t, ValueId>> defaults;
        for (const ValueId id : values) {
            const Value& value = _model[id];
            if (const auto* position = asRead::get<std::int64_t>(value.details, rest::position); position && value.data)
                defaults.emplace(*position, id);
            else if (listsAll && isInitializer(value) && !value.details.has(asReadDetail))
                defaults.emplace(limits::tensors, id);
        }
        for (const auto& [position, id] : defaults)
            inputs.insert(inputs.begin() + std::clamp<std::int64_t>(position, 0, std::ssize(inputs)), id);
        return inputs;
    }

    void writeConstant(ValueId id, const Names& names, proto::GraphProto& graph) const {
        const Value& constant = _model[id];
        const std::string& name = names.ofValues.at(id);
        if (!isInitializer(constant) || (names.isInFunction && !names.outer)) {
            proto::NodeProto& node = *graph.add_node() = constantNodeOf(constant);
            node.add_output(name);
        } else if (std::optional<proto::SparseTensorProto> sparse = sparseTensorOf(constant)) {
            sparse->mutable_values()->set_name(name);
            *graph.add_sparse_initializer() = std::move(*sparse);
        } else {
            proto::TensorProto& tensor = *graph.add_initializer() = tensorMessageOf(constant);
            tensor.set_name(name);
        }
    }

    void writeNodes(GraphId id, const Names& names, proto::GraphProto& graph) {
        const bool mayRepeatNames = asRead::get<bool>(_model.manifest().details, rest::repeatsNames) != nullptr;
        std::unordered_set<std::string> taken;
        const std::vector<NodeId> order = schedule(_model, id);
        if (order.size() != _model.nodesOf(id).size())
            fail("the operators of graph {} form a cycle", inQuotes(_model[id].name));
        for (const NodeId nodeId : order) {
            const Node& node = _model[nodeId];
            if (!owns(node.op))
                fail("ONNX cannot hold {}, which is an operator of {}. Save the model as .tflite or .gsir instead",
                     describe(node), dialectOf(node).name());
            Result<proto::NodeProto> message = capture([&] { return writeOperator(node, names); });
            if (!message)
                fail("ONNX cannot hold {}: {}", describe(node), message.error().message);
            const std::string* name = asRead::get<std::string>(node.details, asRead::nameKey);
            if (name && (taken.insert(*name).second || mayRepeatNames))
                message->set_name(*name);
            writeEdges(node, names, *message);
            *graph.add_node() = std::move(*message);
        }
    }

    proto::NodeProto writeOperator(const Node& node, const Names& names) {
        proto::NodeProto message = messageOf(node);
        // A function may have an operator set of its own, and is judged only if it has to be written anew.
        if (_purpose == Purpose::Saving && !names.isInFunction)
            expectInOpset(node, message);
        if (node.op == Op::OnnxConstantOfShape && node.operands.size() > fill::value && node.operands[fill::value]) {
            Value value = _model[node.operands[fill::value]];
            if (!value.data)
                fail("its value is not a constant");
            value.type.shape =
                value.type.shape->empty() && !value.details.has(asReadDetail) ? Shape{1} : value.type.shape;
            proto::AttributeProto& attribute = attributeNamed(message, "value");
            attribute.set_type(proto::AttributeProto::TENSOR);
            *attribute.mutable_t() = tensorMessageOf(value);
        } else if (node.op == Op::OnnxConstantOfShape) {
            message.clear_attribute();
        }
        return message;
    }

    void expectInOpset(const Node& node, const proto::NodeProto& message) {
        const std::string domain = domainNamed(message.domain());
        const bool isNew = !node.details.has(asReadDetail);
        if (isNew && !_opsets.contains(domain))
            import(message.domain(), node.version.value_or(1));
        if (domain != domainNamed("") || !_opsets.contains(domain))
            return;
        const std::int32_t opset = _opsets[domain];
        if (isNew && node.op != Op::OnnxUnknown && opset < firstOpsetOf(node.op))
            fail("it came with operator set {}, and the model has {}", firstOpsetOf(node.op), opset);
        if (const std::optional<std::string> reason = whyNotIn(opset, node))
            fail("the model has operator set {}, and {}", opset, *reason);
    }

    void import(const std::string& domain, std::int32_t version) {
        _opsets[domainNamed(domain)] = version;
        proto::OperatorSetIdProto& entry = *_file.add_opset_import();
        entry.set_domain(domain);
        entry.set_version(version);
    }

    void writeEdges(const Node& node, const Names& names, proto::NodeProto& message) {
        const std::size_t inner =
            node.op == Op::OnnxConstantOfShape ? node.operands.size() / 2 : outerValueCountOf(node);
        const auto nameFor = [&](ValueId id) { return id ? names.ofValues.at(id) : ""; };
        const bool isAsRead = node.op != Op::OnnxCall || writeCall(node, message);
        const std::vector<std::string> places(message.input().begin(), message.input().end());
        message.clear_input();
        for (std::size_t index = 0; index + inner < node.operands.size(); ++index) {
            while (isAsRead && message.input_size() < std::ssize(places) && places[message.input_size()].empty())
                message.add_input();
            message.add_input(nameFor(node.operands[index]));
        }
        while (isAsRead && message.input_size() < std::ssize(places))
            message.add_input();

        const int omittedResults = isAsRead ? message.output_size() : 0;
        message.clear_output();
        for (const ValueId result : node.results)
            message.add_output(nameFor(result));
        for (int count = 0; count < omittedResults; ++count)
            message.add_output();
        if (node.op != Op::OnnxCall)
            writeInnerGraphs(node, names, message);
    }

    void writeInnerGraphs(const Node& node, const Names& names, proto::NodeProto& message) {
        const Record* shown = node.details.get<Record>(foreignAttributes);
        const std::span outerValues = std::span(node.operands).last(outerValueCountOf(node));
        for (const auto& [name, value] : shown ? *shown : node.attributes) {
            const GraphId* graph = value.as<GraphId>();
            if (!graph)
                continue;
            const std::vector<ValueId>& inputs = _model[*graph].inputs;
            if (inputs.size() < outerValues.size() || std::ranges::count(outerValues, ValueId()) > 0)
                fail("{} does not fit its graph {}", describe(node), inQuotes(_model[*graph].name));
            Names own{.outer = &names, .isInFunction = names.isInFunction};
            for (std::size_t index = 0; const ValueId input : std::span(inputs).last(outerValues.size())) {
                own.ofValues[input] = names.ofValues.at(outerValues[index++]);
                if (_model.needs(input) > 1)
                    own.taken.insert(own.ofValues[input]);
            }
            proto::AttributeProto& attribute = attributeNamed(message, name);
            attribute.set_type(proto::AttributeProto::GRAPH);
            *attribute.mutable_g() = write(*graph, own);
        }
    }

    /// A call whose graph has changed gets a function of its own. The result tells whether it keeps the old one.
    bool writeCall(const Node& node, proto::NodeProto& message) {
        const GraphId body = get(node, attr::body);
        if (!body)
            fail("{} names no graph", describe(node));
        Names names{.isInFunction = true};
        proto::GraphProto graph = write(body, names);
        proto::FunctionProto function;
        function.mutable_node()->Swap(graph.mutable_node());
        for (const proto::ValueInfoProto& input : graph.input())
            function.add_input(input.name());
        for (const proto::ValueInfoProto& output : graph.output())
            function.add_output(output.name());
        const std::string bytes = function.SerializeAsString();
        _fingerprints[body] = static_cast<std::int64_t>(XXH64(bytes.data(), bytes.size(), 0) >> 1);
        const std::int64_t* asItWas = asRead::get<std::int64_t>(_model[body].details, rest::fingerprint);
        const bool isDefined = hasRest(_model.manifest().details, rest::message);
        if (_purpose == Purpose::Fingerprints || (asItWas && *asItWas == _fingerprints[body] && isDefined))
            return true;
        addFunction(std::move(function), body, message);
        return false;
    }

    void addFunction(proto::FunctionProto function, GraphId body, proto::NodeProto& call) {
        const std::string domain = "graphstep";
        for (const NodeId id : _model.nodesOf(body))
            if (const Result<void> fits = capture([&] { expectInOpset(_model[id], messageOf(_model[id])); }); !fits)
                fail("ONNX cannot hold {}: {}", describe(_model[id]), fits.error().message);
        if (!_opsets.contains(domain))
            import(domain, 1);
        function.set_domain(domain);
        function.set_name(fmt::format("{}_{}", call.op_type(), _file.functions_size()));
        *function.mutable_opset_import() = _file.opset_import();
        const std::string name = call.name();
        call.Clear();
        call.set_name(name);
        call.set_domain(domain);
        call.set_op_type(function.name());
        *_file.add_functions() = std::move(function);
        _file.set_ir_version(std::max(_file.ir_version(), firstVersionWithFunctions));
    }

    const Model& _model;
    proto::ModelProto& _file;
    Purpose _purpose;
    Opsets _opsets;
    std::map<GraphId, std::int64_t> _fingerprints;
};

/// An excerpt of a model, or one from the text form, has only what its nodes say.
proto::ModelProto newFileFor(const Model& model) {
    std::optional<std::int32_t> given;
    std::int32_t needed = usualOpset;
    Opsets others;
    for (const GraphId graph : model.graphs()) {
        for (const NodeId id : model.nodesOf(graph)) {
            const Node& node = model[id];
            const std::string domain = owns(node.op) && node.op != Op::OnnxCall ? messageOf(node).domain() : "";
            if (domainNamed(domain) != domainNamed(""))
                others[domain] = node.version.value_or(1);
            else if (node.op != Op::OnnxCall)
                given = std::max(given, node.version);
            needed = std::max(needed, firstOpsetOf(node.op));
        }
    }
    others[""] = given.value_or(needed);
    proto::ModelProto file;
    file.set_ir_version(formatVersionFor(others[""]));
    file.set_producer_name("Graphstep");
    for (const auto& [domain, version] : others) {
        proto::OperatorSetIdProto& entry = *file.add_opset_import();
        entry.set_domain(domain);
        entry.set_version(version);
    }
    return file;
}

} // namespace

std::map<GraphId, std::int64_t> fingerprintsOfFunctions(const Model& model) {
    auto file = restOf<proto::ModelProto>(model.manifest().details, rest::message);
    if (file.functions().empty())
        return {};
    GraphWriter writer(model, file, GraphWriter::Purpose::Fingerprints);
    GraphWriter::Names names;
    writer.write(model.mainGraph(), names);
    return writer.fingerprints();
}

Result<Saved> write(const Model& model) {
    return capture([&] {
        const Manifest& manifest = model.manifest();
        proto::ModelProto file = hasRest(manifest.details, rest::message)
                                     ? restOf<proto::ModelProto>(manifest.details, rest::message)
                                     : newFileFor(model);
        GraphWriter::Names names;
        proto::GraphProto graph =
            GraphWriter(model, file, GraphWriter::Purpose::Saving).write(model.mainGraph(), names);
        *file.mutable_graph() = std::move(graph);
        if (!manifest.description.empty())
            file.set_doc_string(manifest.description);
        for (const Metadata& entry : manifest.metadata) {
            proto::StringStringEntryProto& property = *file.add_metadata_props();
            property.set_key(entry.name.value_or(""));
            property.set_value(std::string(entry.data.view()));
        }
        if (file.ByteSizeLong() > limits::protobufBytes)
            fail("the file would be past ONNX's limit of {} MiB", limits::protobufBytes / limits::mebibyte);
        return Saved{{Bytes::from(file.SerializeAsString())}, {}};
    });
}

} // namespace gs::onnx
