#include "core/formats/flat/decode.h"

#include "core/base/limits.h"

#include <algorithm>
#include <set>

namespace gs::flat {
namespace {

using Kind = FieldSpec::Kind;

class Decoder {
public:
    explicit Decoder(const Bytes& file)
        : _file(file), _budget(std::min(limits::structureBytes, 16 * limits::mebibyte + 256 * file.size())) {}

    Decoded run(const TableSpec& root) {
        _decoded.root = table(follow(0), root);
        return std::move(_decoded);
    }

private:
    struct PathStep {
        std::string_view field;
        std::optional<std::size_t> index;
    };

    std::string place() const {
        std::string text;
        for (const PathStep& step : _path) {
            text += fmt::format("{}{}", text.empty() ? "" : ".", step.field);
            if (step.index)
                text += fmt::format("[{}]", *step.index);
        }
        return text.empty() ? "the root table" : text;
    }

    void reach(std::uint64_t offset, std::uint64_t size) {
        if (!_file.holds(offset, size))
            expectInFile(_file, offset, size, place());
        _decoded.end = std::max<std::size_t>(_decoded.end, offset + size);
    }

    void spend(std::size_t bytes) {
        if (bytes > _budget)
            fail("its tables unfold to more memory than the limit allows, at {}. The file may be damaged.", place());
        _budget -= bytes;
    }

    template <class T>
    T read(std::size_t offset) {
        reach(offset, sizeof(T));
        return _file.load<T>(offset);
    }

    std::size_t follow(std::size_t offset) {
        const auto distance = read<std::uint32_t>(offset);
        if (distance == 0)
            fail("the file is damaged at byte {}: {} points at itself", offset, place());
        return offset + distance;
    }

    std::int64_t integer(std::size_t offset, std::size_t width, bool isSigned) {
        switch (width) {
        case 1: return isSigned ? std::int64_t{read<std::int8_t>(offset)} : read<std::uint8_t>(offset);
        case 2: return isSigned ? std::int64_t{read<std::int16_t>(offset)} : read<std::uint16_t>(offset);
        case 4: return isSigned ? std::int64_t{read<std::int32_t>(offset)} : read<std::uint32_t>(offset);
        default: return read<std::int64_t>(offset);
        }
    }

    Attribute fromNumber(const FieldSpec& field, std::int64_t number) const {
        if (field.refers == FieldSpec::Refers::ToNothing || number == -1)
            return field.fromNumber(number);
        if (number < 0 || number > std::numeric_limits<std::int32_t>::max())
            fail("{} is {}, which is no index", place(), number);
        const auto index = static_cast<std::size_t>(number);
        return field.refers == FieldSpec::Refers::ToGraph ? Attribute(GraphId(index)) : Attribute(ValueId(index));
    }

    Attribute element(std::size_t offset, const FieldSpec& field) {
        switch (field.kind) {
        case Kind::Float: return read<float>(offset);
        case Kind::Table: return table(follow(offset), *field.table);
        case Kind::String: {
            const std::size_t start = follow(offset);
            const std::size_t size = read<std::uint32_t>(start);
            reach(start + 4, size + 1);
            spend(size);
            return std::string(_file.view().substr(start + 4, size));
        }
        default: return fromNumber(field, integer(offset, field.width, field.isSigned));
        }
    }

    /// Data that many tables share is written once to a binary file, but data that overlaps is written in full.
    Bytes bytes(std::size_t start, std::size_t size) {
        Bytes slice = _file.slice(start, size);
        const bool isRepeated = !_byteVectors.insert(slice.identity()).second;
        if (isRepeated) {
            spend(size);
            return slice;
        }
        _distinctBytes += size;
        if (_distinctBytes > _file.size())
            fail("the file is damaged at byte {}: the data of {} overlaps other data", start, place());
        return slice;
    }

    Attribute vector(std::size_t offset, const FieldSpec& field) {
        const std::size_t count = read<std::uint32_t>(offset);
        const std::size_t start = offset + 4;
        reach(start, count * field.width);
        if (field.isBytes())
            return bytes(start, count);
        if (field.kind == Kind::Float && count > 0) {
            spend(count * sizeof(float));
            return _file.slice(start, count * sizeof(float)).elements<float>(count);
        }
        if (field.kind == Kind::Integer && !field.enumeration && field.refers == FieldSpec::Refers::ToNothing) {
            spend(count * sizeof(std::int64_t));
            Ints numbers(count);
            for (std::size_t index = 0; index < count; ++index)
                numbers[index] = integer(start + index * field.width, field.width, field.isSigned);
            return numbers;
        }
        spend(count * sizeof(Attribute));
        List items;
        items.reserve(count);
        for (std::size_t index = 0; index < count; ++index) {
            _path.back().index = index;
            items.push_back(element(start + index * field.width, field));
        }
        return packSequence(std::move(items));
    }

    /// Where each slot of a table is, counted from the table's start, and how long the table is.
    struct TableLayout {
        std::vector<std::uint16_t> offsets;
        std::size_t size = 0;

        std::size_t roomAt(std::size_t offset) const {
            std::size_t next = size;
            for (const std::size_t other : offsets)
                if (other > offset)
                    next = std::min(next, other);
            return next - offset;
        }
    };

    TableLayout layoutOf(std::size_t start) {
        const std::int64_t vtable = static_cast<std::int64_t>(start) - read<std::int32_t>(start);
        const auto position = static_cast<std::size_t>(vtable);
        const std::size_t size = vtable < 0 ? 0 : read<std::uint16_t>(position);
        if (size < 4 || size % 2 != 0)
            fail("the file is damaged at byte {}: {} is not a table", start, place());
        reach(position, size);
        spend(size);
        return {_file.slice(position + 4, size - 4).elements<std::uint16_t>(size / 2 - 2),
                read<std::uint16_t>(position + 2)};
    }

    std::optional<Attribute> member(std::size_t offset, const FieldSpec& field, const Record& siblings) {
        const Attribute* tag = siblings.find(std::string(field.name) + "_type");
        if (!tag)
            return std::nullopt;
        if (const auto* symbol = tag->as<Symbol>())
            return table(follow(offset), *field.enumeration->find(symbol->name)->table);
        const std::string name = fmt::format("{} {}", field.enumeration->name, *tag->as<std::int64_t>());
        return table(follow(offset), TableSpec{name, {}});
    }

    Record table(std::size_t start, const TableSpec& spec) {
        const TableLayout layout = layoutOf(start);
        for (std::size_t slot = spec.fields.size(); slot < layout.offsets.size(); ++slot)
            if (layout.offsets[slot] != 0)
                noteUnreadable(spec, slot);
        Record record;
        for (const FieldSpec& field : spec.fields) {
            const std::size_t offset = field.slot < layout.offsets.size() ? layout.offsets[field.slot] : 0;
            const bool isReference = field.refers != FieldSpec::Refers::ToNothing && !field.isVector;
            if (offset == 0 && !isReference)
                continue;
            _path.push_back({field.name, std::nullopt});
            std::optional<Attribute> value;
            if (offset == 0)
                value = fromNumber(field, field.defaultInteger);
            else if (field.isVector)
                value = vector(follow(start + offset), field);
            else if (field.kind == Kind::Union)
                value = member(start + offset, field, record);
            else if (field.width == 8 && layout.roomAt(offset) == 4) // Random seeds were int32 in older schemas.
                value = integer(start + offset, 4, field.isSigned);
            else
                value = element(start + offset, field);
            if (value && value != field.defaultValue()) {
                spend(2 * sizeof(Record::Field));
                record.set(field.name, std::move(*value));
            }
            _path.pop_back();
        }
        return record;
    }

    void noteUnreadable(const TableSpec& spec, std::size_t slot) {
        constexpr std::size_t most = 8;
        if (_decoded.unreadable.size() >= most)
            return;
        const bool isNew = _noted.emplace(spec.name, slot).second;
        if (isNew)
            _decoded.unreadable.push_back(fmt::format("field {} of {}, at {}", slot, spec.name, place()));
    }

    const Bytes& _file;
    std::size_t _budget;
    std::size_t _distinctBytes = 0;
    std::set<Bytes::Identity> _byteVectors;
    std::set<std::pair<std::string, std::size_t>> _noted;
    std::vector<PathStep> _path;
    Decoded _decoded;
};

} // namespace

Decoded decode(const Bytes& file, const TableSpec& root) {
    return Decoder(file).run(root);
}

void expectInFile(const Bytes& file, std::uint64_t offset, std::uint64_t size, std::string_view place) {
    if (!file.holds(offset, size))
        fail("the file ends at byte {}, {} {}, which starts at byte {}. It may be an incomplete download, or damaged.",
             file.size(), offset < file.size() ? "inside" : "before", place, offset);
}

std::vector<Record> takeTables(Record& record, std::string_view name) {
    List items = record.take<List>(name).value_or(List{});
    record.erase(name);
    std::vector<Record> tables;
    tables.reserve(items.size());
    for (Attribute& item : items)
        tables.push_back(std::move(*item.as<Record>()));
    return tables;
}

} // namespace gs::flat
