// A port with its channels first becomes one with its channels last, under the same name.

#include "core/base/words.h"
#include "core/edit/editor.h"
#include "core/ops/axes.h"
#include "core/ops/dialect.h"
#include "core/ops/effects.h"
#include "core/ops/inference.h"
#include "core/ops/permutation.h"

namespace gs::edit {
namespace {

std::size_t rankOf(const Value& value) {
    return value.type.shape.value_or(Shape()).size();
}

/// This tells whether the node moves the channels to the end, or from there. With one channel, a Reshape does.
bool movesChannels(const Model& model, const Node& node, PortKind kind) {
    if ((node.op != Op::Transpose && node.op != Op::Reshape) || diagnose(model, node) || touchesState(model, node))
        return false;
    const Value& input = model[node.operands[transpose::input]];
    const Value& result = model[node.results[0]];
    if (rankOf(input) < 3 || rankOf(input) != rankOf(result) || !input.quantization.sameMeaning(result.quantization))
        return false;
    const Permutation last = channelsLastOfRank(rankOf(input));
    const Permutation order = kind == PortKind::Input ? last : inverseOf(last);
    if (node.op == Op::Transpose)
        return ifKnown([&] { return permutationOf(Operation(model, node)); }) == order;
    const Shape& shape = *input.type.shape;
    return !needsTranspose(shape, order) && permuted(shape, order) == result.type.shape && shape != result.type.shape;
}

/// The search goes inwards from the port, through the operators that leave the axes where they are.
bool hasChannelsFirst(const Model& model, ValueId port, PortKind kind) {
    constexpr std::size_t mostNodes = 64;
    const std::size_t rank = rankOf(model[port]);
    std::set<NodeId> seen;
    std::vector<ValueId> pending{port};
    for (std::size_t place = 0; place < pending.size() && seen.size() < mostNodes; ++place) {
        const ValueId value = pending[place];
        std::vector<NodeId> neighbours{model.producer(value)};
        if (kind == PortKind::Input)
            std::ranges::transform(model.uses(value), std::back_inserter(neighbours), &Use::node);
        for (const NodeId id : neighbours) {
            if (!id || !seen.insert(id).second)
                continue;
            const Node& node = model[id];
            if (movesChannels(model, node, kind) || dialectOf(node).channelOrder(node) == ChannelOrder::First)
                return true;
            const AxisSpelling spelling = axisSpellingOf(node);
            if (spelling != AxisSpelling::Fixed && spelling != AxisSpelling::Image)
                std::ranges::copy_if(kind == PortKind::Input ? node.results : node.operands,
                                     std::back_inserter(pending),
                                     [&](ValueId next) { return next && rankOf(model[next]) == rank; });
        }
    }
    return false;
}

class PortTurner {
public:
    PortTurner(Editor& editor, ValueId old) : _editor(editor), _model(editor.model()), _old(old) {}

    void run() {
        const Graph& graph = _model[_editor.graph()];
        const bool isInput = has(graph.inputs, _old);
        const Value& port = _model[_old];
        if (!isInput && !has(graph.outputs, _old))
            fail("{} is neither an input nor an output", inQuotes(port.name));
        if (isInput ? has(graph.outputs, _old) : !_model.producer(_old))
            fail("no operator stands between the output {} and its source", inQuotes(port.name));
        if (rankOf(port) < 3 || rankOf(port) > 5 || port.quantization.scale.size() > 1)
            fail("{} is {}, and only a port of 3 to 5 axes with one scale can be turned", inQuotes(port.name),
                 toString(port.type));
        if (_model.isCalled(_editor.graph()))
            fail("an operator runs this graph, and expects its ports as they are");
        _order = channelsLastOfRank(rankOf(port));
        _new = takeOverPort();
        if (isInput)
            connectInput();
        else
            connectOutput();
    }

private:
    /// The old tensor stays inside the graph, so that its id never stands for other data.
    ValueId takeOverPort() {
        Value turned = _model[_old];
        turned.type.shape = permuted(*turned.type.shape, _order);
        turned.quantization.axis = 0;
        for (const char* field : {"shape", "shape_signature"})
            if (const Ints* sizes = turned.details.get<Ints>(field); sizes && sizes->size() == _order.size())
                turned.details.set(field, permuted(*sizes, _order));
        _editor.change(_old, [](Value& value) { value.name += "_channels_first"; });
        const ValueId port = _editor.add(turned);
        _editor.change(port, [&](Value& value) { value.name = turned.name; });
        _editor.declare(port);

        _editor.change(_editor.graph(), [&](Graph& graph) {
            std::ranges::replace(graph.inputs, _old, port);
            std::ranges::replace(graph.outputs, _old, port);
        });
        Manifest manifest = _model.manifest();
        for (Signature& signature : manifest.signatures)
            for (auto* entries : {&signature.inputs, &signature.outputs})
                for (Signature::Port& entry : *entries)
                    entry.value = entry.value == _old ? port : entry.value;
        _editor.change(std::move(manifest));
        return port;
    }

    void addTranspose(ValueId from, ValueId to, const Permutation& order, Order place) {
        const ValueId axes =
            _editor.add(Value{.graph = _editor.graph(),
                              .name = _model[_new].name + "_axes",
                              .type = {ElementType::Int32, Shape{std::ssize(order)}},
                              .data = Bytes::from(std::vector<std::int32_t>(order.begin(), order.end()))});
        _editor.add(Node{
            .graph = _editor.graph(), .op = Op::Transpose, .operands = {from, axes}, .results = {to}, .order = place});
    }

    void connectInput() {
        for (const Use& use : std::vector(_model.uses(_old).begin(), _model.uses(_old).end())) {
            if (use.operand != transpose::input || !movesChannels(_model, _model[use.node], PortKind::Input))
                continue;
            if (const ValueId result = _model[use.node].results[0]; !_model.isPinned(result)) {
                _editor.replaceUses(result, _new);
                _editor.removeIfUnused(result);
            }
        }
        if (_model.needs(_old) > 0)
            addTranspose(_new, _old, inverseOf(_order), Order{});
    }

    void connectOutput() {
        const Node last = _model[_model.producer(_old)];
        const ValueId source =
            movesChannels(_model, last, PortKind::Output) ? last.operands[transpose::input] : ValueId();
        if (!source || !_model.producer(source) || _model.isPinned(source))
            return addTranspose(_old, _new, _order, last.order);
        _editor.change(_model.producer(source), [&](Node& node) { std::ranges::replace(node.results, source, _new); });
        _editor.replaceUses(source, _new);
        _editor.removeIfUnused(_old);
    }

    Editor& _editor;
    const Model& _model;
    ValueId _old;
    ValueId _new;
    Permutation _order;
};

} // namespace

std::vector<ValueId> portsWithChannelsFirst(const Model& model, GraphId graph) {
    std::vector<ValueId> ports;
    for (const PortKind kind : {PortKind::Input, PortKind::Output})
        for (const ValueId port : kind == PortKind::Input ? model[graph].inputs : model[graph].outputs)
            if (rankOf(model[port]) >= 3 && !has(ports, port) && hasChannelsFirst(model, port, kind))
                ports.push_back(port);
    return ports;
}

Result<Edit> putChannelsLast(const Model& model, GraphId graph, const std::vector<ValueId>& ports) {
    if (ports.empty())
        return error("no input or output is seen to have its channels first");
    const std::string subject = ports.size() == 1 ? model[ports[0]].name : formatCount(ports.size(), "port");
    return make(model, graph, EditKind::ChannelsLast, subject, [&](Editor& editor) {
        for (const ValueId port : ports)
            PortTurner(editor, port).run();
    });
}

} // namespace gs::edit
