#include "core/rewrite/builder.h"

#include "core/base/words.h"
#include "core/ops/dialect.h"
#include "core/ops/inference.h"

#include <algorithm>

namespace gs {
namespace {

Value constantValue(TensorType type, Bytes data) {
    Value value;
    value.type = std::move(type);
    value.data = std::move(data);
    return value;
}

bool sameContent(const Value& a, const Value& b) {
    return a.type == b.type && a.quantization == b.quantization && a.data == b.data && !a.isEncoded() && !b.isEncoded();
}

} // namespace

Builder::Builder(const Model& model, NodeId root, const RuleSettings& settings)
    : _overlay(model, model[root].graph), _root(root), _settings(settings), _graph(model[root].graph) {}

std::vector<NodeRef> Builder::usersOf(ValueRef value) {
    std::vector<NodeRef> users;
    for (const NodeId id : _overlay.users(value.id()))
        if (std::ranges::count(_overlay.view()[id].operands, value.id()) > 0)
            users.push_back(ref(id));
    std::ranges::sort(users, {}, &NodeRef::id);
    return users;
}

OrMiss<void> Builder::affords(double operators, double bytes) {
    if (operators > static_cast<double>(_settings.growthBudget.operators))
        return miss(root(), "it would add about {:.0f} operators, and the budget has room for {}", operators,
                    _settings.growthBudget.operators);
    if (bytes > static_cast<double>(_settings.growthBudget.bytes))
        return miss(root(), "it would add {:.0f} MiB of constants, and the budget has room for {}",
                    bytes / limits::mebibyte, _settings.growthBudget.bytes / limits::mebibyte);
    return {};
}

std::string Builder::scopeName(std::string_view name) const {
    constexpr std::size_t longestScope = 200;
    const std::string whole = nameOf(model(), model()[_root]);
    // TensorFlow's converter joins the names of all that it fused, with semicolons.
    const std::string_view first = std::string_view(whole).substr(0, whole.find(';'));
    return std::string(first.size() <= longestScope ? first : info(model()[_root].op).title).append("/").append(name);
}

std::string Builder::freshName(const std::string& name) const {
    if (!_overlay.findValue(name))
        return name;
    // The root's position spreads the names of a model in which all are alike.
    const std::string placed = fmt::format("{}_{}", name, static_cast<std::uint32_t>(model()[_root].order) + 1);
    std::string fresh = placed;
    for (int suffix = 2; _overlay.findValue(fresh); ++suffix)
        fresh = fmt::format("{}_{}", placed, suffix);
    return fresh;
}

ValueRef Builder::declare(const std::string& name, Value value) {
    value.name = freshName(name);
    value.graph = _graph;
    value.order = Order::Last;
    return ref(_overlay.add(std::move(value)));
}

ValueRef Builder::constant(const std::string& name, Value value) {
    for (const std::string& candidate : {name, fmt::format("{}.{}", name, _graph.index())}) {
        const ValueId id = _overlay.findValue(candidate);
        if (!id)
            return declare(candidate, std::move(value));
        if (const auto& known = _overlay.view().find(id);
            known && known->graph == _graph && sameContent(*known, value) && !_overlay.isPinned(id))
            return ref(id);
    }
    return declare(name, std::move(value));
}

ValueRef Builder::constant(const std::string& name, const Tensor& tensor) {
    if (tensor.type.element != ElementType::Int32 || tensor.shape().size() > 1 || tensor.count() > limits::rank)
        return constant(name, constantValue(tensor.type, tensor.data));
    const auto elements = tensor.as<std::int32_t>();
    return tensor.shape().empty() ? integer(elements[0]) : integers({elements.begin(), elements.end()});
}

ValueRef Builder::floats(const std::string& name, Shape shape, Floats elements) {
    return constant(name, constantValue({ElementType::Float32, std::move(shape)}, Bytes::from(std::move(elements))));
}

ValueRef Builder::scalar(float value) {
    const std::string name = fmt::format("{}_{}", value < 0 ? "minus" : "const", std::abs(value));
    return floats(name, {}, {value});
}

ValueRef Builder::integers(const Ints& elements) {
    std::string name = "ints";
    for (const std::int64_t element : elements)
        name += fmt::format("_{}{}", element < 0 ? "m" : "", std::abs(element));
    std::vector<std::int32_t> narrow;
    std::ranges::transform(elements, std::back_inserter(narrow), saturateIndex);
    return constant(name,
                    constantValue({ElementType::Int32, Shape{std::ssize(elements)}}, Bytes::from(std::move(narrow))));
}

ValueRef Builder::integer(std::int64_t value) {
    return constant(
        fmt::format("int_{}{}", value < 0 ? "m" : "", std::abs(value)),
        constantValue({ElementType::Int32, Shape{}}, Bytes::from(std::vector{static_cast<std::int32_t>(value)})));
}

ValueRef Builder::reviseConstant(ValueRef old, Floats elements) {
    const ValueRef heir = declare(old->name, constantValue(old->type, Bytes::from(std::move(elements))));
    _overlay.succeeds(heir.id(), old.id());
    return heir;
}

ValueRef Builder::reviseConstant(ValueRef old, Value revised) {
    const std::string name = fmt::format("{}_{}", old->name, info(revised.type.element).name);
    const ValueRef heir = constant(name, std::move(revised));
    if (!model().find(heir.id()))
        _overlay.succeeds(heir.id(), old.id());
    return heir;
}

void Builder::reject(const Draft& draft, std::string_view fault) {
    const std::string message = fmt::format("the new {} would be malformed: {}", titleOf(draft._node), fault);
    if (draft._isForeign)
        fail("{}", message);
    raiseDefect("{}", message);
}

Types Builder::inferResults(const Node& node, const Draft& draft) const {
    Result<Types> types = inferTypes(Operation(_overlay.view(), node));
    if (!types)
        reject(draft, types.error().message);
    return std::move(*types);
}

Value Builder::resultFor(const Node& node, const TensorType* inferred, const Value* declared) const {
    if (!declared && (!inferred || inferred->element == ElementType::Unknown))
        fail("the type of the new {} cannot be inferred", titleOf(node));
    Value value;
    value.type = inferred && (inferred->shape || !declared) ? *inferred : declared->type;
    if (declared) {
        value.type.element = declared->type.element;
        value.quantization = declared->quantization;
    } else if (info(node.op).has(Trait::MovesData)) {
        value.quantization = _overlay.view()[node.operands[info(node.op).dataSlot()]].quantization;
    }
    return value;
}

void Builder::place(Node node, const Draft& draft) {
    const NodeId original = draft._original;
    node.graph = _graph;
    node.order = draft._order.value_or(model()[_root].order);
    raiseVersion(_overlay.view(), node);
    if (const auto* flags = node.details.get<List>("mutating_variable_inputs");
        flags && flags->size() != node.operands.size())
        node.details.erase("mutating_variable_inputs");
    const bool isSameLayer = original == _root && info(node.op).family == Family::Recurrent;
    if (!isSameLayer && touchesState(_overlay.view(), node))
        fail("the new {} would read a variable at another time", titleOf(node));
    const NodeId id = _overlay.add(std::move(node));
    if (original && model().find(original) && model()[original].graph == _graph)
        _overlay.succeeds(id, original);
}

std::vector<ValueRef> Builder::addMany(const Draft& draft, const std::vector<std::string>& names,
                                       std::span<const Value> declared) {
    Node node = draft._node;
    node.results.assign(names.size(), ValueId(0));
    const Types types = inferResults(node, draft);
    std::vector<ValueRef> results;
    for (std::size_t index = 0; index < names.size(); ++index) {
        results.push_back(declare(scopeName(names[index]), resultFor(node, types.empty() ? nullptr : &types[index],
                                                                     declared.empty() ? nullptr : &declared[index])));
        node.results[index] = results.back().id();
    }
    place(std::move(node), draft);
    return results;
}

ValueRef Builder::addLike(ValueRef old, const Draft& draft) {
    const ValueRef heir = addMany(draft, {"new"}, {&*old, 1})[0];
    _overlay.succeeds(heir.id(), old.id());
    return heir;
}

std::vector<ValueRef> Builder::define(std::vector<ValueRef> results, const Draft& draft) {
    Node node = draft._node;
    node.results.assign(results.size(), ValueId(0));
    const Types types = inferResults(node, draft);
    for (std::size_t index = 0; index < results.size(); ++index) {
        const TensorType* type = types.empty() ? nullptr : &types[index];
        if (!results[index])
            results[index] = declare(scopeName(std::to_string(index)), resultFor(node, type, nullptr));
        else if (const auto conflict = type ? conflictOf(*results[index], *type) : std::nullopt)
            reject(draft, *conflict);
        node.results[index] = results[index].id();
    }
    place(std::move(node), draft);
    return results;
}

void Builder::makeConstant(ValueRef value, const Tensor& tensor) {
    Value constant = *value;
    constant.type = tensor.type;
    constant.data = tensor.data;
    constant.details = {};
    _overlay.change(value.id(), std::move(constant));
}

void Builder::refine(ValueRef value, const Shape& shape) {
    Value refined = *value;
    refined.type.shape = shape;
    _overlay.change(value.id(), std::move(refined));
}

void Builder::retype(ValueRef value, ElementType element, Quantization quantization) {
    Value retyped = *value;
    retyped.type.element = element;
    retyped.quantization = std::move(quantization);
    // A variable's first value was stored in the old type.
    retyped.details.erase("data");
    _overlay.change(value.id(), std::move(retyped));
}

void Builder::rewire(NodeId id, std::vector<ValueId> Node::*side, ValueId from, ValueId to) {
    Node node = _overlay.view()[id];
    std::ranges::replace(node.*side, from, to);
    if (model().find(id))
        _overlay.footprint().bystanders.insert(id);
    _overlay.change(id, share(std::move(node)));
}

void Builder::reconnect(NodeRef node, ValueRef from, ValueRef to) {
    const bool isResult = _overlay.producer(from.id()) == node.id();
    rewire(node.id(), isResult ? &Node::results : &Node::operands, from.id(), to.id());
}

OrMiss<void> Builder::redirect(ValueRef old, ValueRef replacement) {
    if (replacement->isVariable)
        return miss(root(), "its input is a variable, which may change before it is read");
    if (old.element() != replacement.element() ||
        (old.element() != ElementType::Float32 && !old->quantization.sameMeaning(replacement->quantization)))
        return miss(root(), "it changes the scale or the type");
    if (_forwarding && !old.isPinned()) {
        _forwarding->replacements[old.id()] = replacement.id();
        return {};
    }
    if (old.isPinned()) {
        const NodeRef source = replacement.producer();
        if (!source || replacement.isPinned())
            return miss(root(), "its result is an output, which must stay a tensor of its own");
        rewire(source.id(), &Node::results, replacement.id(), old.id());
        std::swap(old, replacement);
    }
    // A port's former producer is about to go, and must not claim it back.
    for (const NodeId user : _overlay.users(old.id()))
        if (const Node& node = _overlay.view()[user];
            std::ranges::count(node.operands, old.id()) > 0 && std::ranges::count(node.results, replacement.id()) == 0)
            rewire(user, &Node::operands, old.id(), replacement.id());
    return {};
}

void Builder::assign(const std::vector<ValueRef>& olds, std::vector<ValueRef> replacements) {
    for (std::size_t index = 0; index < olds.size(); ++index) {
        const ValueRef replacement = replacements[index];
        if (!redirect(olds[index], replacement)) {
            const ValueRef shape =
                replacement.hasStaticShape()
                    ? integers(replacement.shape())
                    : add(Draft(Op::Shape, {replacement}).set(attr::outType, ElementType::Int32), "shape");
            define(olds[index], Draft(Op::Reshape, {replacement, shape}));
        } else if (olds[index].isPinned()) {
            // The port has taken the replacement's place.
            std::ranges::replace(replacements, replacement, olds[index]);
        }
    }
}

void Builder::takeOver(const std::vector<ValueRef>& olds, std::vector<ValueRef> replacements) {
    for (std::size_t index = 0; index < olds.size(); ++index) {
        const ValueRef old = olds[index];
        const ValueRef made = replacements[index];
        const NodeId source = _overlay.producer(made.id());
        const bool isNew = !model().find(made.id()) && source;
        if (made->type.shape && made->type.shape != old->type.shape && (isNew || old.isPinned()))
            refine(old, made.shape());
        if (!isNew) {
            assign({old}, {made});
        } else {
            for (const NodeRef reader : usersOf(made))
                rewire(reader.id(), &Node::operands, made.id(), old.id());
            rewire(source, &Node::results, made.id(), old.id());
        }
        if (isNew || _overlay.producer(old.id()) == source)
            std::ranges::replace(replacements, made, old);
    }
}

void Builder::erase(NodeRef node) {
    _overlay.change(node.id(), nullptr);
}

void Builder::reschedule(NodeRef node, Order order) {
    Node moved = _overlay.view()[node.id()];
    moved.order = order;
    _overlay.change(node.id(), share(std::move(moved)));
}

Outcome Builder::replace(NodeRef node, const Draft& draft) {
    define(node.results(), draft);
    erase(node);
    return finish();
}

Outcome Builder::replace(NodeRef node, ValueRef value) {
    GS_CHECK(redirect(node.result(), value));
    erase(node);
    return finish();
}

Outcome Builder::finishWithoutRoot() {
    erase(root());
    return finish();
}

Outcome Builder::finish() {
    _overlay.relyOn(_root);
    if (_forwarding)
        return Rewrite();
    Patch patch = _overlay.take();
    _roles.emplace(_root, "match");
    for (const Change<Node>& change : patch.nodes)
        if (change.before && !change.after)
            _roles.emplace(change.id, _roleOfLeftovers);
    return Rewrite{std::move(patch), std::move(_overlay.footprint()), _state, std::move(_roles)};
}

std::optional<Forwarding> Builder::takeForwarding() {
    const Overlay& view = _overlay.view();
    const auto isForwarded = [&](ValueId result) { return _forwarding->replacements.contains(result); };
    const bool onlyRemovesRoot =
        view.exchangedValues().empty() && view.exchangedNodes().size() == 1 && !view.find(_root);
    if (!onlyRemovesRoot || _state || !std::ranges::all_of(model()[_root].results, isForwarded) ||
        _forwarding->replacements.size() != model()[_root].results.size())
        return std::nullopt;
    return Forwarding{std::move(_forwarding->replacements), std::move(_overlay.footprint().relied), std::move(_roles)};
}

void Builder::addPort(ValueRef value, bool isInput) {
    Graph graph = _overlay.graph(_graph);
    (isInput ? graph.inputs : graph.outputs).push_back(value.id());
    _overlay.change(_graph, std::move(graph));
    Manifest manifest = _overlay.manifest();
    for (Signature& signature : manifest.signatures) {
        auto& ports = isInput ? signature.inputs : signature.outputs;
        std::string name = value->name;
        while (std::ranges::count(ports, name, &Signature::Port::name) > 0)
            name += '_';
        if (signature.graph == _graph)
            ports.push_back({name, value.id()});
    }
    _overlay.change(std::move(manifest));
}

ValueRef Builder::addInput(const std::string& name, Value value) {
    const ValueRef input = declare(name, std::move(value));
    addPort(input, true);
    return input;
}

void Builder::addOutput(ValueRef value, const std::string& name) {
    Value renamed = *value;
    renamed.name = freshName(name);
    _overlay.change(value.id(), std::move(renamed));
    addPort(value, false);
}

GraphId Builder::addGraph(const std::string& name, const std::function<void()>& build) {
    const GraphId added = _overlay.addGraph({.name = name});
    inGraph(added, build);
    return added;
}

void Builder::inGraph(GraphId graph, const std::function<void()>& build) {
    const GraphId outer = std::exchange(_graph, graph);
    build();
    _graph = outer;
}

void Builder::noteState(State state) {
    _state = state;
    _overlay.footprint().forgetsState = state == State::Reset;
}

} // namespace gs
