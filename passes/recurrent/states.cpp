#include "passes/recurrent/states.h"

#include "core/base/words.h"
#include "core/formats/tflite/description.h"

namespace gs::passes {
namespace {

bool isAllZero(const Bytes& data) {
    return data.view().find_first_not_of('\0') == std::string_view::npos;
}

Value declaredAs(TensorType type) {
    Value value;
    value.type = std::move(type);
    return value;
}

} // namespace

OrMiss<void> retireVariable(NodeRef layer, Builder& patch, ValueRef variable) {
    const Model& model = patch.model();
    if (!variable->isVariable)
        return miss(layer, "its state {} is not a variable, which TFLite requires", inQuotes(variable->name));
    if (!variable.hasOneUse())
        return miss(layer, "its state {} is also used elsewhere", inQuotes(variable->name));
    const Bytes* first = variable->details.get<Bytes>("data");
    if (const NodeId source = model.producer(variable.id())) {
        const NodeRef initializer = patch.ref(source);
        if (!initializer.is(Op::Dequantize) || !initializer[Slot{0}].isConstant() ||
            initializer[Slot{0}].element() != ElementType::Float16)
            return miss(initializer, "it writes the layer's state");
        first = &*initializer[Slot{0}]->data;
        patch.erase(initializer);
    }
    if (first && !isAllZero(*first))
        return miss(layer, "its state {} does not start at zero, and runtimes disagree on what it then is",
                    inQuotes(variable->name));
    return {};
}

OrMiss<States> States::of(NodeRef layer, Builder& patch, const TimeAxis& time, const std::vector<Variable>& variables) {
    const std::optional<State> chosen = patch.settings().state;
    if (time.steps() == 1 && !chosen)
        return miss(layer, "it has one timestep, so it most likely streams and needs its state; choose what becomes of "
                           "that with --state");
    States states(patch, chosen.value_or(State::Reset));
    if (patch.model().isCalled(layer->graph))
        return miss(layer, "it is in a loop or a branch, where runtimes disagree on how long its state lasts");
    std::vector<Shape> shapes;
    for (const Variable& variable : variables) {
        GS_CHECK(retireVariable(layer, patch, variable.value));
        if (!variable.value.hasStaticShape() || variable.width <= 0)
            return miss(layer, "the size of its state is known only when the model runs");
        shapes.push_back({quotientOf(sizeOf(variable.value.shape()), variable.width), variable.width});
    }
    patch.noteState(states._mode);
    if (states._mode == State::Keep)
        states.readResources(variables, shapes);
    for (std::size_t index = 0, number = 0; index < variables.size() && states._mode != State::Keep; ++index) {
        if (states._mode == State::Reset) {
            states._current.push_back(zeros(patch, "initial_" + variables[index].name, shapes[index]));
            continue;
        }
        while (!patch.isNameFree(fmt::format("state_{}", number)) ||
               !patch.isNameFree(fmt::format("next_state_{}", number)))
            ++number;
        states._homes.push_back(patch.addInput(fmt::format("state_{}", number), {ElementType::Float32, shapes[index]}));
        states._current.push_back(states._homes.back());
    }
    return states;
}

ValueRef States::handle(const std::string& name, const std::string& sharedName) {
    const Value declared = declaredAs({ElementType::Resource, Shape{}});
    return _patch->addMany(Draft(Op::VarHandle, {}).set(attr::sharedName, sharedName), {name}, {&declared, 1})[0];
}

void States::readResources(const std::vector<Variable>& variables, const std::vector<Shape>& shapes) {
    // A variable goes by the name of the constant that it starts as, which no other tensor has.
    std::vector<std::string> sharedNames;
    const GraphId initializer = _patch->addGraph(_patch->scoped("initialize"), [&] {
        for (std::size_t index = 0; index < variables.size(); ++index) {
            const ValueRef first = zeros(*_patch, "initial_" + variables[index].name, shapes[index]);
            sharedNames.push_back(first->name);
            _patch->addMany(
                Draft(Op::AssignVariable, {handle("initialize/" + variables[index].name, first->name), first}), {});
        }
    });
    _patch->addMany(Draft(Op::CallOnce, {}).set(attr::initializer, initializer), {});
    for (std::size_t index = 0; index < variables.size(); ++index) {
        const Value declared = declaredAs({ElementType::Float32, shapes[index]});
        _homes.push_back(handle(variables[index].name + "_variable", sharedNames[index]));
        _current.push_back(_patch->addMany(Draft(Op::ReadVariable, {_homes.back()}),
                                           {"previous_" + variables[index].name}, {&declared, 1})[0]);
    }
}

OrMiss<void> States::save() {
    for (std::size_t index = 0; index < _homes.size(); ++index) {
        if (_mode == State::Keep)
            _patch->addMany(Draft(Op::AssignVariable, {_homes[index], _current[index]}), {});
        else
            _patch->addOutput(_current[index], "next_" + _homes[index]->name);
    }
    if (_mode != State::Io || _patch->root()->graph.index() != 0)
        return {};
    Manifest manifest = _patch->manifest();
    const Graph& main = _patch->model()[GraphId(0)];
    if (const Result<void> described =
            tflite::describePorts(manifest, tflite::portsAppended(main.inputs.size(), _homes.size()),
                                  tflite::portsAppended(main.outputs.size(), _homes.size()));
        !described)
        return miss(_patch->root(), "{}", described.error().message);
    _patch->change(std::move(manifest));
    return {};
}

} // namespace gs::passes
