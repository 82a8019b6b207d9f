#include "core/formats/onnx/operators.h"

#include "core/base/words.h"
#include "core/formats/onnx/elements.h"
#include "core/formats/text/lexer.h"
#include "core/ops/inference.h"
#include "core/ops/onnx/attributes.h"
#include "core/ops/onnx/dialect.h"

#include <algorithm>

namespace gs::onnx {
namespace {

using Stored = proto::AttributeProto;

/// The result is empty for an attribute that is no number, text or list of them.
std::optional<Attribute> plainValueOf(const Stored& stored) {
    switch (stored.type()) {
    case Stored::FLOAT: return stored.f();
    case Stored::INT: return std::int64_t{stored.i()};
    case Stored::STRING: return stored.s();
    case Stored::FLOATS: return packSequence(List(stored.floats().begin(), stored.floats().end()));
    case Stored::INTS: return Ints(stored.ints().begin(), stored.ints().end());
    case Stored::STRINGS: return packSequence(List(stored.strings().begin(), stored.strings().end()));
    default: return std::nullopt;
    }
}

Stored::AttributeType storedTypeOf(const FieldSpec& field) {
    if (field.refers == FieldSpec::Refers::ToGraph)
        return Stored::GRAPH;
    if (field.kind == FieldSpec::Kind::Float)
        return field.isVector ? Stored::FLOATS : Stored::FLOAT;
    if (field.kind == FieldSpec::Kind::String || (field.enumeration && field.enumeration != elementField().enumeration))
        return field.isVector ? Stored::STRINGS : Stored::STRING;
    return field.isVector ? Stored::INTS : Stored::INT;
}

/// With these values, the attributes leave an operator what it is without them.
bool changesNothing(const Stored& stored) {
    static const Record usual{
        {"auto_pad", std::string()},
        {"block_size", std::int64_t{0}},
        {"channels_last", std::int64_t{0}},
        {"input_forget", std::int64_t{0}},
        {"output_dtype", std::int64_t{0}},
        {"precision", std::int64_t{0}},
        {"softcap", 0.0F},
        {"softmax_precision", std::int64_t{1}},
        {"spatial", std::int64_t{1}},
        {"stash_type", std::int64_t{1}},
        {"training_mode", std::int64_t{0}},
        {"qk_matmul_output_mode", std::int64_t{0}},
    };
    // These matter only for a result, a mode or a type that makes the operator an unknown one anyway.
    static constexpr auto idle =
        std::to_array<std::string_view>({"storage_order", "extrapolation_value", "round_mode"});
    const Attribute* value = usual.find(stored.name());
    return (value && plainValueOf(stored) == *value) || std::ranges::count(idle, stored.name()) > 0;
}

bool takeAttribute(Node& node, const Stored& stored) {
    const TableSpec* options = info(node.op).options;
    const FieldSpec* field = options ? options->find(stored.name()) : nullptr;
    if (node.op == Op::OnnxConstantOfShape)
        return stored.name() == "value" && stored.has_t();
    if (!field || stored.type() != storedTypeOf(*field))
        return false;
    if (stored.type() == Stored::GRAPH)
        return stored.has_g();
    Attribute value = *plainValueOf(stored);
    if (field->kind == FieldSpec::Kind::Bool) {
        if (stored.i() != 0 && stored.i() != 1)
            return false;
        value = stored.i() != 0;
    } else if (field->enumeration && stored.type() == Stored::STRING) {
        value = Symbol{stored.s()};
    }
    return setAttribute(node, stored.name(), value).has_value();
}

bool hasAllItsGraphs(const Node& node, const proto::NodeProto& source) {
    const TableSpec* options = info(node.op).options;
    return !options || std::ranges::all_of(options->fields, [&](const FieldSpec& field) {
        return field.refers != FieldSpec::Refers::ToGraph ||
               std::ranges::count(source.attribute(), field.name, &Stored::name) == 1;
    });
}

bool hasFittingArity(Node node, const proto::NodeProto& source) {
    for (const std::string& name : source.input())
        node.operands.push_back(name.empty() ? ValueId() : ValueId(0));
    node.results.assign(static_cast<std::size_t>(source.output_size()), ValueId(0));
    const bool takesOwnOperands = node.op == Op::OnnxIf || node.op == Op::OnnxConstantOfShape;
    return capture([&] { checkArity(node); }) && !node.results.empty() &&
           (!takesOwnOperands || node.operands.size() == 1) &&
           (node.op != Op::OnnxLoop || node.operands.size() >= slot::carried);
}

void clearValue(Stored& stored) {
    stored.clear_type();
    stored.clear_f();
    stored.clear_i();
    stored.clear_s();
    stored.clear_floats();
    stored.clear_ints();
    stored.clear_strings();
}

/// Of an attribute that the node has, the name stays, unless the node alone makes the writer spell it.
void leaveRests(proto::NodeProto& source, const Node& node) {
    auto& attributes = *source.mutable_attribute();
    for (Stored& stored : attributes)
        if (plainValueOf(stored) && !changesNothing(stored))
            clearValue(stored);
    const auto isImplied = [&](const Stored& stored) {
        Stored bare;
        bare.set_name(stored.name());
        return node.attributes.has(stored.name()) && stored.ByteSizeLong() == bare.ByteSizeLong();
    };
    attributes.erase(std::remove_if(attributes.begin(), attributes.end(), isImplied), attributes.end());
    source.clear_op_type();
    if (source.domain() != "ai.onnx")
        source.clear_domain();
}

void store(Stored& stored, const FieldSpec& field, const Attribute& value) {
    clearValue(stored);
    stored.set_type(storedTypeOf(field));
    const auto textOf = [&](const Attribute& item) {
        if (!item.as<Symbol>() && !item.as<std::string>())
            fail("its {} has a value that ONNX has no name for", field.name);
        return item.as<Symbol>() ? item.as<Symbol>()->name : *item.as<std::string>();
    };
    switch (stored.type()) {
    case Stored::FLOAT: return stored.set_f(*value.as<float>());
    case Stored::INT: return stored.set_i(field.toNumber(value));
    case Stored::STRING: return stored.set_s(textOf(value));
    default: break;
    }
    for (const Attribute& item : unpackSequence(value).value_or(List())) {
        if (stored.type() == Stored::FLOATS)
            stored.add_floats(*item.as<float>());
        else if (stored.type() == Stored::INTS)
            stored.add_ints(*item.as<std::int64_t>());
        else
            stored.add_strings(textOf(item));
    }
}

void nameOperator(proto::NodeProto& message, std::string_view qualified) {
    const std::size_t dot = qualified.rfind('.');
    message.set_op_type(std::string(qualified.substr(dot + 1)));
    if (dot != std::string_view::npos && qualified.substr(0, dot) != domainNamed(""))
        message.set_domain(std::string(qualified.substr(0, dot)));
}

} // namespace

std::string qualifiedNameOf(const proto::NodeProto& source) {
    return domainNamed(source.domain()) + "." + source.op_type();
}

Node opaqueOperatorOf(const proto::NodeProto& source, Op op) {
    Node node{.op = op, .customCode = qualifiedNameOf(source)};
    Record shown;
    for (const Stored& stored : source.attribute())
        if (text::isBareName(stored.name()))
            shown.set(stored.name(), plainValueOf(stored).value_or(Symbol{Stored::AttributeType_Name(stored.type())}));
    if (!shown.empty())
        node.details.set(foreignAttributes, std::move(shown));
    return node;
}

Node takeOperator(proto::NodeProto& source, std::int32_t opset) {
    Node node{.op = operatorNamed(qualifiedNameOf(source)).value_or(Op::OnnxUnknown)};
    const auto isTaken = [&](const Stored& stored) { return changesNothing(stored) || takeAttribute(node, stored); };
    const bool isTooOld = domainNamed(source.domain()) == domainNamed("") && opset < oldestOpset;
    if (!owns(node.op) || node.op == Op::OnnxUnknown || node.op == Op::OnnxCall || isTooOld ||
        !std::ranges::all_of(source.attribute(), isTaken) || !hasAllItsGraphs(node, source) ||
        !hasFittingArity(node, source))
        return opaqueOperatorOf(source, Op::OnnxUnknown);
    leaveRests(source, node);
    return node;
}

proto::AttributeProto& attributeNamed(proto::NodeProto& message, const std::string& name) {
    auto& attributes = *message.mutable_attribute();
    if (const auto found = std::ranges::find(attributes, name, &Stored::name); found != attributes.end())
        return *found;
    message.add_attribute()->set_name(name);
    return *attributes.rbegin();
}

proto::NodeProto messageOf(const Node& node) {
    auto message = restOf<proto::NodeProto>(node.details, rest::message);
    if (node.op == Op::OnnxUnknown || node.op == Op::OnnxCall) {
        if (!message.has_op_type() && node.details.has(foreignAttributes))
            fail("the types of its attributes are not known");
        if (!message.has_op_type())
            nameOperator(message, node.customCode);
        return message;
    }
    nameOperator(message, info(node.op).name);
    const TableSpec* options = info(node.op).options;
    for (const FieldSpec& field : options ? std::span(options->fields) : std::span<const FieldSpec>()) {
        const auto spelled = std::ranges::find(message.attribute(), field.name, &Stored::name);
        const bool wasSpelled = spelled != message.attribute().end() && !spelled->has_type();
        const std::optional<Attribute> value = attributeIn(node, field);
        if (value && field.refers != FieldSpec::Refers::ToGraph && (wasSpelled || node.attributes.has(field.name)))
            store(attributeNamed(message, std::string(field.name)), field, *value);
    }
    auto& attributes = *message.mutable_attribute();
    attributes.erase(std::remove_if(attributes.begin(), attributes.end(), std::not_fn(&Stored::has_type)),
                     attributes.end());
    return message;
}

} // namespace gs::onnx
