#pragma once

#include "core/base/result.h"
#include "core/ir/attribute.h"

#include <deque>

namespace gs {

struct TableSpec;

/// An enum or a union.
struct EnumSpec {
    struct Member {
        std::string_view name;
        std::int64_t number = 0;
        /// For a union.
        const TableSpec* table = nullptr;
    };
    std::string_view name;
    std::vector<Member> members;

    const Member* find(std::string_view memberName) const;
    const Member* find(std::int64_t number) const;
};

struct FieldSpec {
    enum class Kind : std::uint8_t { Bool, Integer, Float, String, Table, Union };
    enum class Refers : std::uint8_t { ToNothing, ToGraph, ToValue };

    std::string_view name;
    std::uint16_t slot = 0;
    /// Of the field, or of its elements if it is a vector.
    Kind kind = Kind::Integer;
    bool isVector = false;
    bool isSigned = false;
    std::size_t width = 0;
    Refers refers = Refers::ToNothing;
    /// A union's tag is the field before it, with the same members.
    const EnumSpec* enumeration = nullptr;
    const TableSpec* table = nullptr;
    std::int64_t defaultInteger = 0;
    float defaultFloat = 0;

    bool isScalar() const { return !isVector && kind <= Kind::Float; }
    bool isBytes() const { return isVector && kind == Kind::Integer && width == 1 && !isSigned; }
    /// A stored number as an attribute: a bool, a symbol or an integer.
    Attribute fromNumber(std::int64_t number) const;
    /// The reverse. Fails on what the field cannot hold.
    std::int64_t toNumber(const Attribute& value) const;
    /// Nothing for strings, vectors, tables and references, which have none.
    std::optional<Attribute> defaultValue() const;
};

struct TableSpec {
    std::string_view name;
    /// In the order of their slots.
    std::vector<FieldSpec> fields;

    const FieldSpec* find(std::string_view fieldName) const;
};

/// The tables of a compiled flatbuffers schema. Files are read and written, and attributes checked, by these alone.
class Schema {
public:
    /// The attributes of operators inside Graphstep: the options of both formats, and those of its own operators.
    static const Schema& attributes();
    static const Schema& tflite();
    static const Schema& circle();
    static const Schema& compression();

    Schema(const Schema&) = delete;
    Schema& operator=(const Schema&) = delete;

    const TableSpec& root() const { return *_root; }
    const TableSpec* find(std::string_view tableName) const;

private:
    explicit Schema(const unsigned char* compiled);

    std::deque<TableSpec> _tables;
    std::deque<EnumSpec> _enums;
    const TableSpec* _root = nullptr;
};

/// The value in the form that the field stores: 1 becomes 1.0 for a float, and an enum's number its symbol.
Result<Attribute> conform(const FieldSpec& field, const Attribute& value);

} // namespace gs
