#pragma once

#include "core/base/bytes.h"
#include "core/ir/ids.h"

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace gs {

class Attribute;

/// A Symbol is the name of an enum's member, such as RELU.
struct Symbol {
    std::string name;
    bool operator==(const Symbol&) const = default;
};

using Ints = std::vector<std::int64_t>;
using Floats = std::vector<float>;
using List = std::vector<Attribute>;

/// A Record holds named attributes, sorted by name.
class Record {
public:
    struct Field;

    Record();
    Record(std::initializer_list<Field> fields);

    bool empty() const;
    std::vector<Field>::const_iterator begin() const;
    std::vector<Field>::const_iterator end() const;

    const Attribute* find(std::string_view name) const;
    bool has(std::string_view name) const { return find(name) != nullptr; }
    /// `get` returns null unless the field is there and is a T.
    template <class T>
    const T* get(std::string_view name) const;

    void set(std::string_view name, Attribute value);
    /// `update` sets each field that `other` has.
    void update(const Record& other);
    void erase(std::string_view name);
    /// `take` removes and returns the field, if it is there and is a T.
    template <class T>
    std::optional<T> take(std::string_view name);

    /// A leaf is an attribute, at any depth, that is not itself a list or a record.
    void forEachLeaf(const std::function<void(const Attribute&)>& visit) const;
    void changeEachLeaf(const std::function<void(Attribute&)>& change);

    bool operator==(const Record& other) const;

private:
    std::vector<Field> _fields;
};

/// An Attribute is one value of an operator's options, or of any other table in a model file.
class Attribute {
public:
    using Variant = std::variant<bool, std::int64_t, float, std::string, Symbol, GraphId, ValueId, Bytes, Ints, Floats,
                                 List, Record>;

    template <class T, class = std::enable_if_t<!std::is_same_v<T, Attribute>>>
    Attribute(T value) : _value(std::move(value)) {}

    template <class T>
    const T* as() const {
        return std::get_if<T>(&_value);
    }
    template <class T>
    T* as() {
        return std::get_if<T>(&_value);
    }
    const Variant& variant() const { return _value; }

    /// Floats compare by their bits: NaN equals itself, and 0 differs from -0.
    bool operator==(const Attribute& other) const;

private:
    Variant _value;
};

struct Record::Field {
    std::string name;
    Attribute value;
    bool operator==(const Field&) const = default;
};

template <class T>
const T* Record::get(std::string_view name) const {
    const Attribute* found = find(name);
    return found ? found->as<T>() : nullptr;
}

template <class T>
std::optional<T> Record::take(std::string_view name) {
    T* found = const_cast<T*>(get<T>(name));
    if (!found)
        return std::nullopt;
    std::optional<T> taken(std::move(*found));
    erase(name);
    return taken;
}

bool sameBits(std::span<const float> a, std::span<const float> b);

/// A sequence has only one form. It is Ints if it is empty or all integers, Floats if all floats, and otherwise a List.
Attribute packSequence(List items);
/// `unpackSequence` returns the items of Ints, Floats or a List, and nothing for any other attribute.
std::optional<List> unpackSequence(const Attribute& sequence);

} // namespace gs
