#include "core/base/limits.h"
#include "core/base/words.h"
#include "core/formats/graphdef/constants.h"
#include "core/formats/graphdef/decode.h"
#include "core/formats/graphdef/graphdef.h"
#include "core/formats/graphdef/operators.h"
#include "core/formats/graphdef/topology.h"
#include "core/ir/assembly.h"
#include "core/ops/dialect.h"
#include "core/ops/inference.h"

namespace gs::graphdef {
namespace {

void expectFrozen(const proto::Graph& graph) {
    if (graph.node().empty())
        fail("the GraphDef has no nodes");
    for (const proto::Node& node : graph.node())
        if (const std::string& op = node.op();
            op == "Variable" || op == "VariableV2" || op == "VarHandleOp" || op == "ReadVariableOp")
            fail("the graph still has variables, such as {}, whose values are in a checkpoint. Freeze it first, with "
                 "tf.compat.v1.graph_util.convert_variables_to_constants.",
                 mention(node));
}

class Importer {
public:
    explicit Importer(proto::Graph graph)
        : _file(std::move(graph)), _topology(topologyOf(_file)), _results(_topology.operands.size()) {}

    Opened run() {
        _parts.graphs.push_back({.name = "main"});
        for (const Position position : _topology.order)
            noteReadingsOf(position);
        for (const Position position : _topology.order)
            if (const Result<void> added = capture([&] { add(position); }); !added)
                fail("{}: {}", mention(at(position)), added.error().message);
        for (const Position position : _topology.outputs)
            _parts.graphs[0].outputs.push_back(_results[position].first);
        if (_topology.outputs.empty())
            fail("the graph has no output: each node is a Const or a NoOp, or is named by another");
        return {orFail(assemble(std::move(_parts))), Format::GraphDef, std::move(_topology.notices)};
    }

private:
    struct Results {
        ValueId first;
        /// As far as they are read.
        std::size_t count = 1;
        /// What readers take them for.
        std::map<std::size_t, ElementType> elements;
    };

    proto::Node& at(Position position) { return *_file.mutable_node(static_cast<int>(position.index())); }

    void noteReadingsOf(Position reader) {
        const std::optional<Op> op = operatorNamed("tf." + at(reader).op());
        const proto::Attribute* type =
            op == Op::TfIdentityN ? nullptr : attributeOf(at(reader), op == Op::TfCast ? "SrcT" : "T");
        for (std::size_t slot = 0; const auto& [source, result] : _topology.operands[reader]) {
            const bool isData = op && type && slot >= info(*op).dataSlot() &&
                                (slot == info(*op).dataSlot() || info(*op).family == Family::Arithmetic);
            ++slot;
            if (!source)
                continue;
            _results[source].count = std::max(_results[source].count, result + 1);
            if (const auto element = isData ? elementOf(type->type()) : std::nullopt)
                _results[source].elements[result] = *element;
        }
    }

    void add(Position position) {
        proto::Node& source = at(position);
        _results[position].first = ValueId(_parts.values.size());
        const bool isInput = source.op() == "Placeholder";
        const std::optional<Value> leaf = isInput                  ? placeholderOf(source)
                                          : source.op() == "Const" ? constantIn(source)
                                                                   : std::nullopt;
        if (!leaf)
            return addNode(position);
        if (const std::size_t given = _topology.operands[position].size(); given > 0)
            fail("it takes no operand, but has {}", given);
        expectResults(position, 1);
        const ValueId id = addValue(*leaf, source.name());
        if (isInput)
            _parts.graphs[0].inputs.push_back(id);
    }

    void expectResults(Position position, std::size_t count) const {
        if (_results[position].count > count)
            fail("it gives {}, but another node reads its result {}", formatCount(count, "result"),
                 _results[position].count - 1);
    }

    Value placeholderOf(const proto::Node& source) const {
        // Up to this version, an empty shape was an unknown one.
        constexpr int lastWithoutScalars = 21;
        const std::optional<ElementType> element = declaredElement(source);
        if (!element)
            fail("it has no dtype that Graphstep knows");
        const proto::Attribute* shape = attributeOf(source, "shape");
        const int producer = _file.has_versions() ? _file.versions().producer() : _file.version();
        const bool isKnown = shape && (producer > lastWithoutScalars || !shape->shape().dim().empty());
        return {.type = {*element, isKnown ? shapeOf(shape->shape()) : std::nullopt}};
    }

    std::optional<Value> constantIn(proto::Node& source) {
        for (proto::Node::Entry& entry : *source.mutable_attr())
            if (&entry.value() == attributeOf(source, "value") && entry.value().has_tensor())
                return constantOf(*entry.mutable_value()->mutable_tensor(), _roomToFill);
        fail("it has no value");
    }

    ValueId addValue(Value value, std::string name) {
        value.graph = GraphId(0);
        value.name = std::move(name);
        value.order = static_cast<Order>(_parts.values.size());
        orFail(checkValue(value));
        _parts.values.push_back(std::move(value));
        return ValueId(_parts.values.size() - 1);
    }

    std::size_t resultCountOf(const Node& node, Position position) const {
        const std::vector<Parameter>& results = info(node.op).results;
        if (node.op == Op::TfUnknown)
            return _results[position].count;
        if (results[0].arity != Parameter::Arity::Variadic) {
            expectResults(position, results.size());
            return _results[position].count;
        }
        const auto parts = static_cast<std::size_t>(atLeast(
            1, node.op == Op::TfIdentityN ? std::ssize(node.operands) : get(node, dialectOf(node).partCountKey(node)),
            "the number of parts"));
        expectResults(position, parts);
        return parts;
    }

    void addNode(Position position) {
        const proto::Node& source = at(position);
        Node node = nodeOf(source);
        node.graph = GraphId(0);
        node.order = static_cast<Order>(_parts.nodes.size());
        std::vector<Operation::Operand> operands;
        for (const auto& [from, result] : _topology.operands[position]) {
            const ValueId id =
                node.operands.emplace_back(from ? ValueId(_results[from].first.index() + result) : ValueId());
            operands.push_back(id ? Operation::Operand::of(_parts.values[id.index()]) : Operation::Operand());
        }
        const std::size_t count = resultCountOf(node, position);
        if (count > limits::tensors - _parts.values.size())
            fail("its {} are past the limit of {} tensors", formatCount(count, "result"), limits::tensors);
        while (node.results.size() < count)
            node.results.emplace_back(_parts.values.size() + node.results.size());
        checkArity(node);
        const proto::Attribute* listed = node.op == Op::TfUnknown ? nullptr : attributeOf(source, "N");
        if (const std::int64_t given = std::ssize(operands) - (info(node.op).has(Trait::AxisIsLastOperand) ? 1 : 0);
            listed && listed->i() != given)
            fail("its N is {}, but it has {} such operands", listed->i(), given);

        // A conflict of shapes does not keep the graph from being drawn. It is told when a rule comes to the node.
        const Types types = inferTypes(Operation(node, std::move(operands))).value_or(Types());
        const ElementType fallback = fallbackElementOf(node, source);
        for (std::size_t index = 0; index < count; ++index) {
            const auto read = _results[position].elements.find(index);
            addValue({.type = types.empty()
                                  ? TensorType{read != _results[position].elements.end() ? read->second : fallback}
                                  : types[index]},
                     index == 0 ? source.name() : fmt::format("{}:{}", source.name(), index));
        }
        _parts.nodes.push_back(std::move(node));
    }

    ElementType fallbackElementOf(const Node& node, const proto::Node& source) const {
        if (node.op == Op::TfArgMax || node.op == Op::TfArgMin)
            return get(node, attr::outputType);
        const std::size_t data = info(node.op).dataSlot();
        const bool hasData = data < node.operands.size() && node.operands[data];
        return declaredElement(source).value_or(hasData ? _parts.values[node.operands[data].index()].type.element
                                                        : ElementType::Float32);
    }

    proto::Graph _file;
    Topology _topology;
    Indexed<Position, Results> _results;
    Assembly _parts;
    std::size_t _roomToFill = limits::filledBytes;
};

} // namespace

Result<Opened> read(const Bytes& file) {
    return capture([&] {
        proto::Graph graph = decode(file.view());
        expectFrozen(graph);
        return Importer(std::move(graph)).run();
    });
}

} // namespace gs::graphdef
