#include "core/ir/attribute.h"

#include <algorithm>

namespace gs {
namespace {

template <class Fields>
auto placeOf(Fields& fields, std::string_view name) {
    return std::partition_point(fields.begin(), fields.end(), [&](const auto& field) {
        // The first letter nearly always decides, and needs no call.
        return name.empty() || field.name[0] == name[0]
                   ? field.name < name
                   : static_cast<unsigned char>(field.name[0]) < static_cast<unsigned char>(name[0]);
    });
}

void visitLeaves(const Attribute& attribute, const std::function<void(const Attribute&)>& visit) {
    if (const auto* record = attribute.as<Record>())
        record->forEachLeaf(visit);
    else if (const auto* list = attribute.as<List>())
        for (const Attribute& item : *list)
            visitLeaves(item, visit);
    else
        visit(attribute);
}

template <class T>
std::optional<std::vector<T>> allOfType(const List& items) {
    std::vector<T> values;
    for (const Attribute& item : items) {
        if (!item.as<T>())
            return std::nullopt;
        values.push_back(*item.as<T>());
    }
    return values;
}

} // namespace

Record::Record() = default;

Record::Record(std::initializer_list<Field> fields) {
    _fields.reserve(fields.size());
    for (const Field& field : fields)
        set(field.name, field.value);
}

bool Record::empty() const {
    return _fields.empty();
}

std::vector<Record::Field>::const_iterator Record::begin() const {
    return _fields.begin();
}

std::vector<Record::Field>::const_iterator Record::end() const {
    return _fields.end();
}

const Attribute* Record::find(std::string_view name) const {
    const auto place = placeOf(_fields, name);
    return place != _fields.end() && place->name == name ? &place->value : nullptr;
}

void Record::set(std::string_view name, Attribute value) {
    // A record of one field is common and lasts. One that gets a second is most often a whole table in the making.
    constexpr std::size_t usualFields = 6;
    if (_fields.size() == 1)
        _fields.reserve(usualFields);
    const auto place = placeOf(_fields, name);
    if (place != _fields.end() && place->name == name)
        place->value = std::move(value);
    else
        _fields.insert(place, Field{std::string(name), std::move(value)});
}

void Record::update(const Record& other) {
    for (const Field& field : other)
        set(field.name, field.value);
}

void Record::erase(std::string_view name) {
    if (has(name))
        _fields.erase(placeOf(_fields, name));
    if (_fields.empty())
        _fields.shrink_to_fit();
}

void Record::forEachLeaf(const std::function<void(const Attribute&)>& visit) const {
    for (const Field& field : _fields)
        visitLeaves(field.value, visit);
}

void Record::changeEachLeaf(const std::function<void(Attribute&)>& change) {
    forEachLeaf([&](const Attribute& leaf) { change(const_cast<Attribute&>(leaf)); });
}

bool Record::operator==(const Record& other) const {
    return _fields == other._fields;
}

bool Attribute::operator==(const Attribute& other) const {
    if (as<float>() && other.as<float>())
        return sameBits({as<float>(), 1}, {other.as<float>(), 1});
    if (as<Floats>() && other.as<Floats>())
        return sameBits(*as<Floats>(), *other.as<Floats>());
    return _value == other._value;
}

bool sameBits(std::span<const float> a, std::span<const float> b) {
    return std::ranges::equal(std::as_bytes(a), std::as_bytes(b));
}

Attribute packSequence(List items) {
    if (auto ints = allOfType<std::int64_t>(items))
        return std::move(*ints);
    if (auto floats = allOfType<float>(items))
        return std::move(*floats);
    return items;
}

std::optional<List> unpackSequence(const Attribute& sequence) {
    if (const auto* ints = sequence.as<Ints>())
        return List(ints->begin(), ints->end());
    if (const auto* floats = sequence.as<Floats>())
        return List(floats->begin(), floats->end());
    if (const auto* list = sequence.as<List>())
        return *list;
    return std::nullopt;
}

} // namespace gs
