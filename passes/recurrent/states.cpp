#include "passes/recurrent/states.h"

#include "core/base/words.h"
#include "core/formats/tflite/description.h"
#include "core/ops/state_ports.h"

namespace gs::passes {
namespace {

ValueRef initialStateOf(const States::Variable& variable, const Shape& shape, Builder& builder) {
    return zeros(builder, "initial_" + variable.name, shape, variable.storage);
}

/// The result is a CallOnce that runs before the layer, and is alone in running its graph. It may be absent.
NodeRef initializationBefore(NodeRef layer, Builder& builder) {
    const Model& model = builder.model();
    for (const NodeId id : model.nodesOf(layer->graph))
        if (const Node& node = model[id];
            node.op == Op::CallOnce && node.order < layer->order && model.callers(get(node, attr::initializer)) == 1)
            return builder.ref(id);
    return {};
}

} // namespace

OrMiss<void> retireVariable(NodeRef layer, Builder& builder, ValueRef variable) {
    const Model& model = builder.model();
    if (!variable->isVariable)
        return miss(layer, "its state {} is not a variable, which TFLite requires", inQuotes(variable->name));
    if (!variable.hasOneUse())
        return miss(layer, "its state {} is also used elsewhere", inQuotes(variable->name));
    const Bytes* first = variable->details.get<Bytes>("data");
    if (const NodeId source = model.producer(variable.id())) {
        const NodeRef initializer = builder.ref(source);
        if (!initializer.is(Op::Dequantize) || !initializer.input().isConstant() ||
            initializer.input().element() != ElementType::Float16)
            return miss(initializer, "it writes the layer's state");
        first = &*initializer.input()->data;
        builder.erase(initializer);
    }
    if (first && !first->isAllZero())
        return miss(layer, "its state {} does not start at zero, and runtimes disagree on what it then is",
                    inQuotes(variable->name));
    return {};
}

OrMiss<States> States::of(NodeRef layer, Builder& builder, const TimeAxis& time,
                          const std::vector<Variable>& variables) {
    const std::optional<State> chosen = builder.settings().state;
    if (time.steps() == 1 && !chosen)
        return miss(Remedy::ChooseState, layer, "it has one timestep, so it most likely streams and needs its state");
    States states(builder, chosen.value_or(State::Reset));
    if (builder.model().isCalled(layer->graph))
        return miss(layer, "it is in a loop or a branch, where runtimes disagree on how long its state lasts");
    std::vector<Shape> shapes;
    for (const Variable& variable : variables) {
        GS_CHECK(retireVariable(layer, builder, variable.value));
        if (!variable.value.hasStaticShape() || variable.width <= 0)
            return miss(layer, "the size of its state is known only when the model runs");
        shapes.push_back({quotientOf(sizeOf(variable.value.shape()), variable.width), variable.width});
    }
    builder.noteState(states._mode);
    if (states._mode == State::Keep)
        states.readResources(variables, shapes);
    for (std::size_t index = 0, number = 0; index < variables.size() && states._mode != State::Keep; ++index) {
        if (states._mode == State::Reset) {
            states._current.push_back(initialStateOf(variables[index], shapes[index], builder));
            continue;
        }
        while (!builder.isNameFree(fmt::format("state_{}", number)) ||
               !builder.isNameFree(fmt::format("{}state_{}", nextStatePrefix, number)))
            ++number;
        states._homes.push_back(
            builder.addInput(fmt::format("state_{}", number), variables[index].storage.declare(shapes[index])));
        states._current.push_back(states._homes.back());
    }
    return states;
}

ValueRef States::handle(const std::string& name, const std::string& sharedName) {
    const Value declared{.type = {ElementType::Resource, Shape{}}};
    return _builder->addMany(Draft(Op::VarHandle, {}).set(attr::container, "").set(attr::sharedName, sharedName),
                             {name}, {&declared, 1})[0];
}

void States::readResources(const std::vector<Variable>& variables, const std::vector<Shape>& shapes) {
    // A variable goes by the name of the constant that it starts as, which no other tensor has.
    std::vector<std::string> sharedNames;
    const auto initialize = [&] {
        for (std::size_t index = 0; index < variables.size(); ++index) {
            const ValueRef first = initialStateOf(variables[index], shapes[index], *_builder);
            sharedNames.push_back(first->name);
            _builder->addMany(
                Draft(Op::AssignVariable, {handle("initialize/" + variables[index].name, first->name), first}), {});
        }
    };
    // Micro's tools expect one graph that initializes all variables.
    if (const NodeRef earlier = initializationBefore(_builder->root(), *_builder)) {
        _builder->inGraph(earlier[attr::initializer], initialize);
    } else {
        const GraphId initializer = _builder->addGraph(_builder->scopeName("initialize"), initialize);
        _builder->addMany(Draft(Op::CallOnce, {}).set(attr::initializer, initializer), {});
    }
    for (std::size_t index = 0; index < variables.size(); ++index) {
        const Value declared = variables[index].storage.declare(shapes[index]);
        _homes.push_back(handle(variables[index].name + "_variable", sharedNames[index]));
        _current.push_back(_builder->addMany(Draft(Op::ReadVariable, {_homes.back()}),
                                             {"previous_" + variables[index].name}, {&declared, 1})[0]);
    }
}

OrMiss<void> States::save() {
    for (std::size_t index = 0; index < _homes.size(); ++index) {
        if (_mode == State::Keep)
            _builder->addMany(Draft(Op::AssignVariable, {_homes[index], _current[index]}), {});
        else
            _builder->addOutput(_current[index], std::string(nextStatePrefix) + _homes[index]->name);
    }
    if (_mode != State::Io || _builder->root()->graph.index() != 0)
        return {};
    Manifest manifest = _builder->manifest();
    const Graph& main = _builder->model()[GraphId(0)];
    if (const Result<void> described =
            tflite::describePorts(manifest, tflite::portsAppended(main.inputs.size(), _homes.size()),
                                  tflite::portsAppended(main.outputs.size(), _homes.size()));
        !described)
        return miss(_builder->root(), "{}", described.error().message);
    _builder->change(std::move(manifest));
    return {};
}

} // namespace gs::passes
