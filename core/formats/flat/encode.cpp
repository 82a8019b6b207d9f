#include "core/formats/flat/encode.h"

#include "core/base/words.h"

#include <flatbuffers/flatbuffers.h>

#include <algorithm>
#include <map>

namespace gs::flat {
namespace {

using Offset = flatbuffers::Offset<void>;

template <class T>
const T& expect(const Attribute& value, const FieldSpec& field, std::string_view what) {
    if (!value.as<T>())
        fail("{} must be {}", field.name, what);
    return *value.as<T>();
}

/// A number that the source's schema did not know must not take on a meaning in this one.
std::int64_t storedNumber(const FieldSpec& field, const Attribute& value) {
    const std::int64_t number = field.toNumber(value);
    if (const auto* member = field.enumeration && !value.as<Symbol>() ? field.enumeration->find(number) : nullptr)
        fail("{} is the unknown number {}, which would mean {} here", field.name, number, member->name);
    return number;
}

float storedFloat(const FieldSpec& field, const Attribute& value) {
    const auto* integer = value.as<std::int64_t>();
    return integer ? static_cast<float>(*integer) : expect<float>(value, field, "a number");
}

} // namespace

class Encoder::Writer {
public:
    Pieces finish(Offset root, const char* identifier) {
        _builder.Finish(root, identifier);
        std::string tables(reinterpret_cast<const char*>(_builder.GetBufferPointer()), _builder.GetSize());
        Pieces pieces(1);
        std::size_t end = tables.size();
        std::map<Bytes::Identity, std::size_t> starts;
        for (const DeferredBytes& deferred : _deferred) {
            const auto [start, isNew] = starts.try_emplace(deferred.data.identity());
            if (isNew) {
                std::string header(paddingAfter(end + 4, dataAlignment).view());
                start->second = end + header.size();
                appendRaw(header, static_cast<std::uint32_t>(deferred.data.size()));
                end += header.size() + deferred.data.size();
                pieces.push_back(Bytes::from(std::move(header)));
                pieces.push_back(deferred.data);
            }
            const std::size_t field = tables.size() - deferred.distanceFromEnd;
            flatbuffers::WriteScalar(&tables[field], static_cast<std::uint32_t>(start->second - field));
        }
        if (end >= FLATBUFFERS_MAX_BUFFER_SIZE)
            fail("its tables and metadata would take more than the 2 GiB that a flatbuffer can hold");
        pieces[0] = Bytes::from(std::move(tables));
        return pieces;
    }

    static Offset offsetOf(Table table) { return static_cast<flatbuffers::uoffset_t>(table.index()); }

    Offset table(const Record& record, const TableSpec& spec, std::span<const Children> children = {}) {
        struct Entry {
            const FieldSpec* field;
            const Attribute* value;
            Offset child;
        };
        std::vector<Entry> entries;
        entries.reserve(spec.fields.size());
        for (const auto& [name, tables] : children) {
            std::vector<Offset> offsets(tables.size());
            std::ranges::transform(tables, offsets.begin(), offsetOf);
            entries.push_back({spec.find(name), nullptr, _builder.CreateVector(offsets).Union()});
        }
        for (const auto& [name, value] : record) {
            const FieldSpec* field = spec.find(name);
            if (!field)
                fail("{} has no field {}", spec.name, shortenText(name));
            const bool isInline = field->isScalar() || field->isBytes();
            entries.push_back({field, &value, isInline ? Offset() : child(*field, value, record, spec)});
        }
        const auto start = _builder.StartTable();
        // The widest first, so that none needs padding.
        for (const std::size_t width : {8, 4, 2, 1})
            for (const Entry& entry : entries)
                if ((entry.field->isScalar() ? entry.field->width : 4) == width)
                    add(*entry.field, entry.value, entry.child);
        return _builder.EndTable(start);
    }

private:
    struct DeferredBytes {
        std::size_t distanceFromEnd;
        Bytes data;
    };

    void push(const FieldSpec& field, std::int64_t number) {
        switch (field.width) {
        case 1: _builder.PushElement(static_cast<std::uint8_t>(number)); break;
        case 2: _builder.PushElement(static_cast<std::uint16_t>(number)); break;
        case 4: _builder.PushElement(static_cast<std::uint32_t>(number)); break;
        default: _builder.PushElement(number);
        }
    }

    Offset vector(const FieldSpec& field, const Attribute& value) {
        if (const auto* floats = value.as<Floats>(); floats && field.kind == FieldSpec::Kind::Float)
            return _builder.CreateVector(*floats).Union();
        if (const auto* integers = value.as<Ints>(); integers && field.kind == FieldSpec::Kind::Integer) {
            _builder.StartVector(integers->size(), field.width);
            for (auto item = integers->rbegin(); item != integers->rend(); ++item)
                push(field, storedNumber(field, *item));
            return _builder.EndVector(integers->size());
        }
        const std::optional<List> numbers = value.as<List>() ? std::nullopt : unpackSequence(value);
        const List& items = numbers ? *numbers : expect<List>(value, field, "a list");
        if (field.kind == FieldSpec::Kind::Table) {
            std::vector<Offset> tables;
            tables.reserve(items.size());
            for (const Attribute& item : items)
                tables.push_back(table(expect<Record>(item, field, "a list of records"), *field.table));
            return _builder.CreateVector(tables).Union();
        }
        _builder.StartVector(items.size(), field.width);
        for (auto item = items.rbegin(); item != items.rend(); ++item) {
            if (field.kind == FieldSpec::Kind::Float)
                _builder.PushElement(storedFloat(field, *item));
            else
                push(field, storedNumber(field, *item));
        }
        return _builder.EndVector(items.size());
    }

    Offset member(const FieldSpec& field, const Attribute& value, const Record& siblings, const TableSpec& spec) {
        const FieldSpec& tagField = spec.fields[field.slot - 1];
        const Attribute* tag = siblings.find(tagField.name);
        if (!tag)
            fail("{} needs a {}", field.name, tagField.name);
        const auto* known = field.enumeration->find(storedNumber(tagField, *tag));
        static const TableSpec unknown{"an unknown table", {}};
        return table(expect<Record>(value, field, "a record"), known && known->table ? *known->table : unknown);
    }

    Offset child(const FieldSpec& field, const Attribute& value, const Record& siblings, const TableSpec& spec) {
        if (field.isVector)
            return vector(field, value);
        if (field.kind == FieldSpec::Kind::String)
            return _builder.CreateString(expect<std::string>(value, field, "a string")).Union();
        if (field.kind == FieldSpec::Kind::Union)
            return member(field, value, siblings, spec);
        return table(expect<Record>(value, field, "a record"), *field.table);
    }

    void add(const FieldSpec& field, const Attribute* value, Offset child) {
        if (field.isBytes()) {
            _builder.PushElement(std::uint32_t{0});
            _deferred.push_back({_builder.GetSize(), expect<Bytes>(*value, field, "bytes")});
        } else if (!field.isScalar()) {
            _builder.PushElement(_builder.ReferTo(child.o));
        } else if (field.kind == FieldSpec::Kind::Float) {
            _builder.PushElement(storedFloat(field, *value));
        } else if (const std::int64_t number = storedNumber(field, *value); number != field.defaultInteger) {
            push(field, number);
        } else {
            return;
        }
        _builder.TrackField(flatbuffers::FieldIndexToOffset(field.slot), _builder.GetSize());
    }

    flatbuffers::FlatBufferBuilder _builder;
    std::vector<DeferredBytes> _deferred;
};

Encoder::Encoder() : _writer(std::make_unique<Writer>()) {}
Encoder::~Encoder() = default;

Encoder::Table Encoder::add(const Record& record, const TableSpec& spec, std::span<const Children> children) {
    return Table(_writer->table(record, spec, children).o);
}

Pieces Encoder::finish(Table root, const char* identifier) {
    return _writer->finish(Writer::offsetOf(root), identifier);
}

Pieces encode(const Record& root, const TableSpec& spec, const char* identifier) {
    Encoder encoder;
    return encoder.finish(encoder.add(root, spec), identifier);
}

Bytes paddingAfter(std::size_t position, std::size_t alignment, std::size_t remainder) {
    return Bytes::from(std::string((alignment + remainder % alignment - position % alignment) % alignment, '\0'));
}

} // namespace gs::flat
