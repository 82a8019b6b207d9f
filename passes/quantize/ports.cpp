// An input or an output gets another type. It keeps its name, its place, and its entries in signatures.

#include "core/base/words.h"
#include "core/ops/cone.h"
#include "core/ops/state_ports.h"
#include "passes/common/conversions.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// A port goes by its own name, and by those in signatures.
std::vector<std::string_view> namesOfPort(const Model& model, ValueId port) {
    std::vector<std::string_view> names{model[port].name};
    for (const Signature& signature : model.manifest().signatures)
        for (const auto* entries : {&signature.inputs, &signature.outputs})
            for (const Signature::Port& entry : *entries)
                if (entry.value == port)
                    names.push_back(entry.name);
    return names;
}

/// Those of a graph that an operator runs must stay as that operator has them.
std::vector<ValueId> outerPortsOf(const Model& model) {
    std::vector<ValueId> ports;
    for (const GraphId graph : entriesOf(model))
        for (const auto* side : {&model[graph].inputs, &model[graph].outputs})
            if (!model.isCalled(graph))
                ports.insert(ports.end(), side->begin(), side->end());
    return ports;
}

/// This is the storage in which the model computes with the port's numbers, behind any conversion.
Storage innerStorageOf(const Model& model, ValueId port) {
    if (const NodeId producer = model.producer(port))
        return Storage::of(model[isConversion(model, producer) ? model[producer].operands[0] : port]).value();
    std::optional<Storage> shared;
    for (const Use& use : model.uses(port)) {
        const std::optional<Storage> taken =
            Storage::of(model[isConversion(model, use.node) ? model[use.node].results[0] : port]);
        if (shared.value_or(*taken) != taken)
            return Storage::of(model[port]).value();
        shared = taken;
    }
    return shared.value_or(Storage::of(model[port]).value());
}

/// A Wish is what the user asks of one port.
struct Wish {
    ElementType element;
    /// The storage is empty if only the port's range can tell it.
    std::optional<Storage> storage;
};

/// A state would lose in each invocation what a narrower type lacks, so it comes out in the type that it has inside.
std::optional<Storage> storageOfState(const Model& model, ValueId port) {
    for (const StatePorts& state : statePortsOf(model, model[port].graph)) {
        const std::optional<Storage> input = Storage::of(model[state.input]);
        if (input && (port == state.input || port == state.output))
            return input->isFloat() ? innerStorageOf(model, state.input) : input;
    }
    return std::nullopt;
}

/// The result is empty if the port is to stay as it is.
std::optional<Wish> wishFor(const Model& model, ValueId port, const PortTypes& types) {
    const std::optional<Storage> own = Storage::of(model[port]);
    auto named = types.end();
    for (const std::string_view name : namesOfPort(model, port))
        if (named == types.end() && !name.empty())
            named = types.find(std::string(name));
    const auto asked = named == types.end() ? types.find("") : named;
    if (!own || asked == types.end())
        return std::nullopt;

    Wish wish{asked->second};
    const Storage inner = innerStorageOf(model, port);
    const Storage known = inner.isFloat() ? *own : inner;
    const std::optional<Storage> ofState = named == types.end() ? storageOfState(model, port) : std::nullopt;
    if (wish.element == ElementType::Float32)
        wish.storage = Storage();
    else if (ofState)
        wish = {ofState->element, ofState};
    else if (wish.element == known.element)
        wish.storage = known;
    else if (info(own->element).bits == 8 && info(wish.element).bits == 8)
        wish.storage = own->shiftedTo(wish.element);
    else if (info(known.element).bits == 8)
        wish.storage = wish.element == ElementType::Int16 ? Storage{wish.element, known.scale / 128}
                                                          : known.shiftedTo(wish.element);
    return wish.element == own->element ? std::nullopt : std::optional(wish);
}

void expectPortsForAllNames(const Model& model, const PortTypes& types) {
    std::map<std::string_view, ValueId> ports;
    std::vector<std::string_view> names;
    for (const ValueId port : outerPortsOf(model))
        for (const std::string_view name : namesOfPort(model, port))
            ports.emplace(names.emplace_back(name), port);
    for (const auto& [name, element] : types) {
        if (name.empty())
            continue;
        if (!ports.contains(name))
            fail("the model has no input or output {}.{}", inQuotes(name), suggestion(name, names));
        if (const Value& port = model[ports[name]]; !Storage::of(port))
            fail("{} is {} without one scale, and so holds no real numbers", inQuotes(name), toString(port.type));
    }
}

/// A wish that cannot be met ends the pass, so that no file is written with other ports than were asked for.
Calibration calibratePorts(const Model& model, const RuleSettings& settings, const Workload& workload,
                           const Budget& budget) {
    expectPortsForAllNames(model, settings.portTypes);
    std::optional<Calibration> calibration;
    for (const ValueId port : outerPortsOf(model)) {
        const std::optional<Wish> wish = wishFor(model, port, settings.portTypes);
        const std::string name = inQuotes(model[port].name);
        if (wish && !model.producer(port) && (model.uses(port).empty() || model[port].data))
            fail("no operator computes or reads {}, so its type cannot be changed", name);
        if (!wish || wish->storage)
            continue;
        if (!calibration && workload.isReal())
            calibration = observe(model, workload, budget);
        const bool isSeen = calibration && calibration->observed.contains(port) && calibration->observed[port].isFinite;
        if (!isSeen && innerStorageOf(model, port).isFloat() && Storage::of(model[port])->isFloat())
            failAs(ErrorKind::NotKnownYet, "the model has {} in float, so only real data can tell its range", name);
    }
    return calibration.value_or(Calibration());
}

OrMiss<Storage> storageFor(NodeRef node, ValueId port, const Wish& wish, const Builder& builder) {
    if (wish.storage)
        return *wish.storage;
    const Shared<Calibration>& calibration = builder.settings().calibration;
    if (calibration && calibration->observed.contains(port) && calibration->observed.at(port).isFinite)
        return Storage::covering(wish.element, calibration->observed.at(port).range());
    for (const Storage& known : {innerStorageOf(builder.model(), port), *Storage::of(builder.model()[port])})
        if (!known.isFloat())
            return Storage::covering(wish.element, known.range());
    return unrelated(node, "no port of it is to get another type in this way");
}

/// Nothing is lost if all that is stored in integers, inside and at the port, has the same numbers.
bool keepsRealValues(const Model& model, ValueId port, const Storage& wanted) {
    const Storage inner = innerStorageOf(model, port);
    const auto fits = [&](const Storage& outer) { return outer.isFloat() || outer.hasNumbersOf(inner); };
    return !inner.isFloat() && fits(*Storage::of(model[port])) && fits(wanted);
}

void retypeOutput(ValueRef port, const Storage& wanted, Builder& builder) {
    const Model& model = builder.model();
    const NodeRef producer = builder.ref(model.producer(port.id()));
    const Storage before = Storage::of(*port).value();
    ValueRef inner;
    if (isConversion(model, producer.id())) {
        inner = producer.input();
        builder.erase(producer);
    } else {
        inner = builder.declare(fmt::format("{}_{}", port->name, info(before.element).name),
                                before.declare(port->type.shape));
        builder.reconnect(producer, port, inner);
    }
    for (const NodeRef reader : port.users())
        builder.reconnect(reader, port, converted(inner, before, builder));
    builder.retype(port, wanted.element, wanted.quantization());
    if (Storage::of(*inner) != wanted || !builder.redirect(port, inner))
        convertInto(port, inner, builder);
}

void retypeInput(ValueRef port, const Storage& wanted, Builder& builder) {
    const Storage before = Storage::of(*port).value();
    const Storage inner = innerStorageOf(builder.model(), port.id());
    if (!inner.isFloat() && !wanted.isFloat() && wanted.range().covers(inner.range()))
        builder.noteHarmlessClipping();
    if (inner != before || before.isFloat())
        return Retyping(port, wanted, builder, Retyping::Ports::Change).serveReaders();

    // A Quantize among the readers would round otherwise if it took the new type directly.
    const ValueRef asBefore =
        builder.declare(fmt::format("{}_{}", port->name, info(before.element).name), before.declare(port->type.shape));
    for (const NodeRef reader : port.users())
        builder.reconnect(reader, port, asBefore);
    builder.retype(port, wanted.element, wanted.quantization());
    convertInto(asBefore, port, builder);
}

Outcome retypePort(NodeRef node, Builder& builder, Fidelity::Kind fidelity) {
    const Model& model = builder.model();
    for (const ValueId port : builder.settings().portTypes.empty() ? std::vector<ValueId>() : outerPortsOf(model)) {
        const NodeId producer = model.producer(port);
        const bool isOwn = producer ? producer == node.id() : std::ranges::count(model[node.id()].operands, port) > 0;
        const std::optional<Wish> wish = isOwn ? wishFor(model, port, builder.settings().portTypes) : std::nullopt;
        if (!wish)
            continue;
        GS_TRY(wanted, storageFor(node, port, *wish, builder));
        if (keepsRealValues(model, port, wanted) != (fidelity == Fidelity::Kind::SameRealValues))
            continue;
        builder.labelRole(node, producer ? "gives the output" : "reads the input");
        if (producer)
            retypeOutput(builder.ref(port), wanted, builder);
        else
            retypeInput(builder.ref(port), wanted, builder);
        return builder.finish();
    }
    return unrelated(node, "no port of it is to get another type in this way");
}

const Rule retypePortExactly{
    .name = "retype-port",
    .law = "a port holds the same real numbers in another type",
    .propose = [](NodeRef node, Builder& builder) { return retypePort(node, builder, Fidelity::Kind::SameRealValues); },
    .example = R"(graph main(x: u8[20,3] quant(scale=0.5, zero_point=100)) -> (y) {
  y: u8[20,3] quant(scale=0.5, zero_point=0) = RELU(x)
})",
    .guards = {"no port of it is to get another type in this way"},
    .handlesState = true,
    .fidelity = {Fidelity::Kind::SameRealValues},
    .calibrate = calibratePorts,
};

const Rule requantizePort{
    .name = "requantize-port",
    .law = "a port holds the nearest real numbers that another type has",
    .propose = [](NodeRef node, Builder& builder) { return retypePort(node, builder, Fidelity::Kind::Lossy); },
    .example = R"(graph main(x: f32[40,3]) -> (y) {
  y = TANH(x)
})",
    .guards = {"no port of it is to get another type in this way"},
    .handlesState = true,
    .fidelity = {Fidelity::Kind::Lossy, 12},
    .calibrate = calibratePorts,
};

} // namespace

Rules portRules() {
    return {retypePortExactly, requantizePort};
}

} // namespace gs::passes
