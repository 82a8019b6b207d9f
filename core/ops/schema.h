#pragma once

#include "core/base/result.h"
#include "core/ir/attribute.h"

#include <deque>

namespace gs {

struct TableSpec;

/// An EnumSpec describes an enum or a union.
struct EnumSpec {
    struct Member {
        std::string_view name;
        std::int64_t number = 0;
        /// Only a member of a union has a table.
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
    /// This is the kind of the field, or of its elements if it is a vector.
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
    /// Such a scalar means something else where it is left out.
    bool lacksDefault = false;

    bool isScalar() const { return !isVector && kind <= Kind::Float; }
    bool isBytes() const { return isVector && kind == Kind::Integer && width == 1 && !isSigned; }
    /// This turns a stored number into an attribute: a bool, a symbol or an integer.
    Attribute fromNumber(std::int64_t number) const;
    /// This is the reverse of `fromNumber`. It fails on a value that the field cannot hold.
    std::int64_t toNumber(const Attribute& value) const;
    /// Strings, vectors, tables and references have no default.
    std::optional<Attribute> defaultValue() const;
};

struct TableSpec {
    std::string_view name;
    /// The fields are in the order of their slots.
    std::vector<FieldSpec> fields;

    const FieldSpec* find(std::string_view fieldName) const;
};

/// A Schema holds the tables of a compiled flatbuffers schema. Files are read and written, and attributes checked, by
/// these alone.
class Schema {
public:
    /// This schema has the attributes of operators inside Graphstep: the options of both formats, and those of its own
    /// operators.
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

/// The result is the value in the form that the field stores: 1 becomes 1.0 for a float, and an enum's number its
/// symbol.
Result<Attribute> conform(const FieldSpec& field, const Attribute& value);

} // namespace gs
