#include "core/formats/graphdef/operators.h"

#include "core/formats/graphdef/constants.h"
#include "core/formats/graphdef/decode.h"
#include "core/ops/tensorflow/attributes.h"

#include <algorithm>

namespace gs::graphdef {
namespace {

Attribute symbolOf(int type) {
    const std::optional<ElementType> element = elementOf(static_cast<proto::DataType>(type));
    return element ? Attribute(Symbol{std::string(info(*element).symbol)}) : fmt::format("type {}", type);
}

Attribute describedShape(const proto::Shape& shape) {
    const std::optional<Shape> dims = shapeOf(shape);
    return dims ? toString(*dims) : "[*]";
}

Attribute listOf(const proto::Attribute::List& list) {
    List items(list.s().begin(), list.s().end());
    items.insert(items.end(), list.i().begin(), list.i().end());
    items.insert(items.end(), list.f().begin(), list.f().end());
    items.insert(items.end(), list.b().begin(), list.b().end());
    std::ranges::transform(list.type(), std::back_inserter(items), symbolOf);
    std::ranges::transform(list.shape(), std::back_inserter(items), describedShape);
    for (const proto::Function& function : list.func())
        items.emplace_back(function.name());
    return packSequence(std::move(items));
}

Attribute convertAttribute(const proto::Attribute& attribute) {
    switch (attribute.value_case()) {
    case proto::Attribute::kList: return listOf(attribute.list());
    case proto::Attribute::kS: return attribute.s();
    case proto::Attribute::kI: return std::int64_t{attribute.i()};
    case proto::Attribute::kF: return attribute.f();
    case proto::Attribute::kB: return attribute.b();
    case proto::Attribute::kType: return symbolOf(attribute.type());
    case proto::Attribute::kShape: return describedShape(attribute.shape());
    case proto::Attribute::kTensor: return Bytes::from(attribute.tensor().SerializeAsString());
    case proto::Attribute::kFunc: return attribute.func().name();
    default: return attribute.placeholder();
    }
}

/// Types follow from the operands, and counts from their number. The rest are hints, or matter only in training.
bool changesNoResult(const proto::Node::Entry& entry) {
    static constexpr auto names =
        std::to_array<std::string_view>({"N", "shape", "message", "use_cudnn_on_gpu", "grad_a", "grad_b", "grad_x",
                                         "grad_y", "exponential_avg_factor", "incompatible_shape_error"});
    return entry.value().has_type() || !entry.value().list().type().empty() ||
           std::ranges::count(names, entry.key()) > 0;
}

bool takeAttributes(Node& node, const proto::Node& source) {
    const TableSpec* options = info(node.op).options;
    for (const char* required : {"padding", "mode", "DstT", "num", "num_split", "block_size", "equation"})
        if (options && options->find(required) && !attributeOf(source, required))
            fail("it lacks the attribute {}", required);
    return std::ranges::all_of(source.attr(), [&](const proto::Node::Entry& entry) {
        const FieldSpec* field = options ? options->find(entry.key()) : nullptr;
        if (!field)
            return entry.key().starts_with('_') || changesNoResult(entry);
        const bool isSymbol = field->enumeration && entry.value().has_s();
        return setAttribute(node, entry.key(), isSymbol ? Symbol{entry.value().s()} : convertAttribute(entry.value()))
            .has_value();
    });
}

bool isIdentifier(std::string_view name) {
    const auto isLetter = [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; };
    return !name.empty() && isLetter(name[0]) && std::ranges::all_of(name, [&](char letter) {
        return isLetter(letter) || letter == '_' || (letter >= '0' && letter <= '9');
    });
}

} // namespace

Node nodeOf(const proto::Node& source) {
    Node known{.op = operatorNamed("tf." + source.op()).value_or(Op::TfUnknown)};
    if (known.op != Op::TfUnknown && takeAttributes(known, source))
        return known;
    Record attributes;
    for (const proto::Node::Entry& entry : source.attr())
        if (isIdentifier(entry.key()))
            attributes.set(entry.key(), convertAttribute(entry.value()));
    Node opaque{.op = Op::TfUnknown, .customCode = source.op()};
    if (!attributes.empty())
        opaque.details.set(foreignAttributes, std::move(attributes));
    return opaque;
}

std::optional<ElementType> declaredElement(const proto::Node& source) {
    for (const char* name : {"out_type", "output_type", "DstT", "Tout", "dtype", "Tparams", "T"})
        if (const proto::Attribute* attribute = attributeOf(source, name); attribute && attribute->has_type())
            return elementOf(attribute->type());
    return std::nullopt;
}

} // namespace gs::graphdef
