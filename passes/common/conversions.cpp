#include "passes/common/conversions.h"

#include "core/interpreter/weights.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// A Link is one operator of a conversion.
struct Link {
    Op op;
    std::vector<ValueRef> operands;

    Draft draft() const {
        if (op == Op::Add)
            return integerSum(op, operands[0], operands[1]);
        Draft made(op, operands);
        if (op == Op::Cast)
            made.set(attr::castFrom, operands[0].element()).set(attr::castTo, ElementType::Int16);
        return made;
    }
};

std::string nameIn(ValueRef value, const Storage& storage) {
    return fmt::format("{}_{}", value->name, info(storage.element).name);
}

ValueRef addOnce(const Link& link, const Storage& storage, Builder& builder) {
    const ValueRef source = link.operands[0];
    for (const NodeRef user : builder.usersOf(source))
        if (user.is(link.op) && user.result() && Storage::of(*user.result()) == storage && !user.result().isPinned() &&
            user.operands() == link.operands && user.activation() == Activation::None)
            return user.result();
    return builder.define(builder.declare(nameIn(source, storage), storage.declare(source->type.shape)), link.draft());
}

/// TFLite's Quantize goes from i16 to i8 only, and never from bytes to i16. The links before the last are added here.
Link lastLinkTo(ValueRef source, const Storage& to, Builder& builder) {
    const Storage from = Storage::of(*source).value();
    if (to.isFloat())
        return {Op::Dequantize, {source}};
    if (from.element == ElementType::Int16 && to.element == ElementType::UInt8)
        return {Op::Quantize, {converted(source, to.shiftedTo(ElementType::Int8), builder)}};
    if (from.isFloat() || from.element == ElementType::Int16 || to.element != ElementType::Int16)
        return {Op::Quantize, {source}};

    // A Cast keeps the stored numbers, so the zero point is still in them.
    const Storage widened{ElementType::Int16, from.scale};
    if (from.zeroPoint == 0 && to == widened)
        return {Op::Cast, {source}};
    const ValueRef wide = addOnce({Op::Cast, {source}}, widened, builder);
    if (from.zeroPoint == 0)
        return {Op::Quantize, {wide}};
    const Value offset = widened.store({}, {-from.scale * static_cast<float>(from.zeroPoint)});
    return {Op::Add, {wide, builder.constant(source->name + "_offset", offset)}};
}

/// Each reader comes once.
std::vector<NodeRef> readersOf(ValueRef value) {
    std::vector<NodeRef> readers = value.users();
    readers.erase(std::unique(readers.begin(), readers.end()), readers.end());
    return readers;
}

} // namespace

bool isConversion(const Model& model, NodeId node) {
    return node && model.find(node) && convertsPrecision(model[node]) && Storage::of(model[model[node].operands[0]]) &&
           !model[model[node].operands[0]].data && Storage::of(model[model[node].results[0]]) &&
           !model[model[node].results[0]].isVariable;
}

ValueRef converted(ValueRef source, const Storage& storage, Builder& builder) {
    return Storage::of(*source) == storage ? source : addOnce(lastLinkTo(source, storage, builder), storage, builder);
}

void convertInto(ValueRef result, ValueRef source, Builder& builder) {
    const Storage storage = Storage::of(*result).value();
    if (Storage::of(*source) == storage && (storage.isFloat() || !result.isPinned()))
        builder.assign({result}, {source});
    else
        builder.define(result, lastLinkTo(source, storage, builder).draft());
}

Retyping::Retyping(ValueRef value, ValueRef home, Builder& builder)
    : _builder(&builder), _value(value), _before(Storage::of(*value).value()), _home(home), _readers(readersOf(value)) {
}

Retyping::Retyping(ValueRef value, const Storage& storage, Builder& builder, Ports ports)
    : Retyping(value, value, builder) {
    const auto givesPortAsWanted = [&](NodeRef reader) {
        return isConversion(builder.model(), reader.id()) && reader.result().isPinned() &&
               Storage::of(*reader.result()) == storage;
    };
    const auto last = ports == Ports::Stay ? std::ranges::find_if(_readers, givesPortAsWanted) : _readers.end();
    if (last != _readers.end()) {
        _home = last->result();
        builder.erase(*last);
        _readers.erase(last);
    } else if (value.isPinned() && ports == Ports::Stay) {
        _home = builder.declare(nameIn(value, storage), storage.declare(value->type.shape));
    } else {
        builder.retype(value, storage.element, storage.quantization());
    }
}

void Retyping::serveReaders() const {
    const ValueRef asBefore =
        _home == _value ? _builder->declare(nameIn(_value, _before), _before.declare(_value->type.shape)) : _value;
    for (const NodeRef reader : _readers) {
        if (isConversion(_builder->model(), reader.id())) {
            const ValueRef result = reader.result();
            _builder->erase(reader);
            convertInto(result, _home, *_builder);
        } else if (asBefore != _value) {
            _builder->reconnect(reader, _value, asBefore);
        }
    }
    convertInto(asBefore, _home, *_builder);
}

void replaceRetyped(NodeRef node, const Draft& draft, std::span<const std::optional<Storage>> storages,
                    Builder& builder) {
    std::vector<ValueRef> results = node.results();
    std::vector<Retyping> retypings;
    for (std::size_t index = 0; index < results.size(); ++index)
        if (storages[index])
            results[index] = retypings.emplace_back(results[index], *storages[index], builder).home();
    builder.erase(node);
    builder.define(results, draft);
    for (const Retyping& retyping : retypings)
        retyping.serveReaders();
}

} // namespace gs::passes
