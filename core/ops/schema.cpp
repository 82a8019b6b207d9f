#include "core/ops/schema.h"

#include "core/base/words.h"

#include <flatbuffers/reflection.h>
#include <fmt/format.h>

#include <algorithm>

namespace gs {

// The build compiles resources/schemas into these.
namespace compiled {
extern const unsigned char* const attributes;
extern const unsigned char* const tflite;
extern const unsigned char* const circle;
extern const unsigned char* const compression;
} // namespace compiled

namespace {

using Kind = FieldSpec::Kind;
using Refers = FieldSpec::Refers;

Kind kindOf(reflection::BaseType type) {
    switch (type) {
    case reflection::Bool: return Kind::Bool;
    case reflection::Float: return Kind::Float;
    case reflection::String: return Kind::String;
    case reflection::Obj: return Kind::Table;
    case reflection::Union: return Kind::Union;
    default: return Kind::Integer;
    }
}

Refers referenceOf(const reflection::Field& field) {
    const auto hasMark = [&](const char* mark) { return field.attributes() && field.attributes()->LookupByKey(mark); };
    return hasMark("subgraph") ? Refers::ToGraph : hasMark("tensor") ? Refers::ToValue : Refers::ToNothing;
}

template <class Range, class Key, class Projection>
auto* pointerTo(const Range& range, const Key& key, Projection projection) {
    const auto found = std::ranges::find(range, key, projection);
    return found == range.end() ? nullptr : &*found;
}

std::string memberNames(const EnumSpec& enumeration) {
    std::vector<std::string_view> names;
    for (const EnumSpec::Member& member : enumeration.members)
        names.push_back(member.name);
    return fmt::to_string(fmt::join(names, ", "));
}

Attribute conformElement(const FieldSpec& field, const Attribute& value) {
    if (field.refers == Refers::ToGraph) {
        if (!value.as<GraphId>() && value != Attribute(std::int64_t{-1}))
            fail("{} must name a graph, as in @body", field.name);
        return value;
    }
    if (field.kind == Kind::Float) {
        if (const auto* integer = value.as<std::int64_t>())
            return static_cast<float>(*integer);
        if (!value.as<float>())
            fail("{} must be a number", field.name);
        return value;
    }
    if (field.kind == Kind::String) {
        if (!value.as<std::string>())
            fail("{} must be a string, in double quotes", field.name);
        return value;
    }
    return field.fromNumber(field.toNumber(value));
}

EnumSpec readEnum(const reflection::Enum& source, const std::deque<TableSpec>& tables) {
    EnumSpec spec{source.name()->string_view(), {}};
    for (const reflection::EnumVal* member : *source.values()) {
        const int table = member->union_type() ? member->union_type()->index() : -1;
        spec.members.push_back({member->name()->string_view(), member->value(),
                                source.is_union() && table >= 0 ? &tables[table] : nullptr});
    }
    return spec;
}

FieldSpec readField(const reflection::Field& source, const std::deque<TableSpec>& tables,
                    const std::deque<EnumSpec>& enums) {
    const reflection::Type& type = *source.type();
    const bool isVector = type.base_type() == reflection::Vector;
    const reflection::BaseType base = isVector ? type.element() : type.base_type();
    const bool isTable = base == reflection::Obj;
    return {
        .name = source.name()->string_view(),
        .slot = source.id(),
        .kind = kindOf(base),
        .isVector = isVector,
        .isSigned = base == reflection::Byte || base == reflection::Short || base == reflection::Int ||
                    base == reflection::Long,
        .width = flatbuffers::GetTypeSize(base),
        .refers = referenceOf(source),
        .enumeration = !isTable && type.index() >= 0 ? &enums[type.index()] : nullptr,
        .table = isTable ? &tables[type.index()] : nullptr,
        .defaultInteger = source.default_integer(),
        .defaultFloat = static_cast<float>(source.default_real()),
        .lacksDefault = source.optional() && flatbuffers::IsScalar(type.base_type()),
    };
}

} // namespace

const EnumSpec::Member* EnumSpec::find(std::string_view memberName) const {
    return pointerTo(members, memberName, &Member::name);
}

const EnumSpec::Member* EnumSpec::find(std::int64_t number) const {
    return pointerTo(members, number, &Member::number);
}

const FieldSpec* TableSpec::find(std::string_view fieldName) const {
    return pointerTo(fields, fieldName, &FieldSpec::name);
}

Attribute FieldSpec::fromNumber(std::int64_t number) const {
    if (kind == Kind::Bool)
        return number != 0;
    if (const auto* member = enumeration ? enumeration->find(number) : nullptr)
        return Symbol{std::string(member->name)};
    return number;
}

std::int64_t FieldSpec::toNumber(const Attribute& value) const {
    if (kind == Kind::Bool) {
        if (!value.as<bool>())
            fail("{} must be true or false", name);
        return *value.as<bool>() ? 1 : 0;
    }
    if (const auto* symbol = value.as<Symbol>(); symbol && enumeration) {
        if (const auto* member = enumeration->find(symbol->name))
            return member->number;
        fail("{} cannot be {}; it is one of {}", name, shortenText(symbol->name), memberNames(*enumeration));
    }
    const auto* number = value.as<std::int64_t>();
    if (!number)
        fail("{} must be {}", name, enumeration ? "one of " + memberNames(*enumeration) : "an integer");
    if (width < sizeof(std::int64_t)) {
        const std::int64_t range = std::int64_t{1} << (8 * width);
        const std::int64_t least = isSigned ? -range / 2 : 0;
        if (*number < least || *number >= least + range)
            fail("{} cannot be {}; it goes from {} to {}", name, *number, least, least + range - 1);
    }
    return *number;
}

std::optional<Attribute> FieldSpec::defaultValue() const {
    if (!isScalar() || lacksDefault || refers != Refers::ToNothing)
        return std::nullopt;
    return kind == Kind::Float ? Attribute(defaultFloat) : fromNumber(defaultInteger);
}

Schema::Schema(const unsigned char* compiled) {
    const reflection::Schema& schema = *reflection::GetSchema(compiled);
    for (const reflection::Object* object : *schema.objects()) {
        _tables.push_back({object->name()->string_view(), {}});
        if (object == schema.root_table())
            _root = &_tables.back();
    }
    for (const reflection::Enum* source : *schema.enums())
        _enums.push_back(readEnum(*source, _tables));
    for (flatbuffers::uoffset_t index = 0; index < _tables.size(); ++index) {
        for (const reflection::Field* source : *schema.objects()->Get(index)->fields())
            _tables[index].fields.push_back(readField(*source, _tables, _enums));
        std::ranges::sort(_tables[index].fields, {}, &FieldSpec::slot);
    }
}

const TableSpec* Schema::find(std::string_view tableName) const {
    return pointerTo(_tables, tableName, &TableSpec::name);
}

const Schema& Schema::attributes() {
    static const Schema schema(compiled::attributes);
    return schema;
}

const Schema& Schema::tflite() {
    static const Schema schema(compiled::tflite);
    return schema;
}

const Schema& Schema::circle() {
    static const Schema schema(compiled::circle);
    return schema;
}

const Schema& Schema::compression() {
    static const Schema schema(compiled::compression);
    return schema;
}

Result<Attribute> conform(const FieldSpec& field, const Attribute& value) {
    return capture([&]() -> Attribute {
        if (!field.isVector)
            return conformElement(field, value);
        if (field.isBytes()) {
            if (!value.as<Bytes>())
                fail("{} must be bytes, as in x\"00ff\"", field.name);
            return value;
        }
        std::optional<List> items = unpackSequence(value);
        if (!items)
            fail("{} must be a list, as in [1, 2]", field.name);
        for (Attribute& item : *items)
            item = conformElement(field, item);
        return packSequence(std::move(*items));
    });
}

} // namespace gs
