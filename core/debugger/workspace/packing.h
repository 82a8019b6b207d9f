#pragma once

#include "core/debugger/workspace/cbor.h"
#include "core/debugger/workspace/fields.h"

#include <bit>

namespace gs::workspace {

/// The Packer turns values into CBOR. What many share is stored once: entities in pools, and bytes in one run of data.
class Packer {
public:
    template <class T>
    Json pack(const T& value) {
        if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
            return static_cast<std::int64_t>(value);
        else if constexpr (isList<T>)
            return packEach(value);
        else
            return packFields(value);
    }

    Json pack(bool value) { return value; }
    Json pack(double value) { return value; }
    Json pack(float value) { return std::bit_cast<std::uint32_t>(value); }
    Json pack(std::string_view text) { return Json::binary({text.begin(), text.end()}); }
    Json pack(const std::string& text) { return pack(std::string_view(text)); }
    Json pack(const Printable& printable) { return pack(printable.text); }
    Json pack(const Label& label) { return label.text; }
    Json pack(const Attribute& attribute) { return pack(attribute.variant()); }
    Json pack(const Record& record) { return packEach(record); }
    Json pack(const Record::Field& field) { return packAll(field.name, field.value); }

    template <class Tag>
    Json pack(const Id<Tag>& id) {
        return id ? pack(id.index()) : Json();
    }
    template <class T>
    Json pack(const std::optional<T>& value) {
        return value ? packAll(*value) : Json();
    }
    template <class First, class Second>
    Json pack(const std::pair<First, Second>& pair) {
        return packAll(pair.first, pair.second);
    }
    template <class... Types>
    Json pack(const std::variant<Types...>& value) {
        return std::visit([&](const auto& held) { return packAll(value.index(), held); }, value);
    }

    template <class T>
    Json pack(const Shared<T>& entity) {
        if (!entity)
            return {};
        if (!_positions.contains(entity.get())) {
            Json packed = pack(*entity);
            Json& pool = _pools[poolOf<T>];
            _positions[entity.get()] = pool.size();
            pool.push_back(std::move(packed));
        }
        return _positions[entity.get()];
    }

    Json pack(const Rule* rule) {
        return rule->home ? packAll(rule->name, rule->law, rule->home) : packAll(rule->name, rule->law);
    }
    Json pack(const RuleOrEdit& author) {
        return author.edit ? packAll(toString(*author.edit), summaryOf(*author.edit)) : pack(author.rule);
    }
    Json pack(const Pass* pass) {
        if (!pass)
            return packAll(editsName, editsSummary);
        return pass->source.empty() ? packAll(pass->name, pass->summary)
                                    : packAll(pass->name, pass->summary, pass->source);
    }

    Json pack(const Bytes& bytes) {
        constexpr std::size_t alignment = 16;
        static const Bytes padding = Bytes::from(std::string(alignment, '\0'));
        const auto [place, isNew] = _offsets.try_emplace(bytes.identity(), _dataSize);
        if (isNew) {
            _data.insert(_data.end(), {bytes, padding.slice(0, -bytes.size() % alignment)});
            _dataSize += bytes.size() + _data.back().size();
        }
        return packAll(place->second, bytes.size());
    }

    Json takePools() { return std::move(_pools); }
    const Pieces& data() const { return _data; }

private:
    /// A FieldWriter leaves out what is null or an empty list.
    struct FieldWriter {
        static constexpr bool isReading = false;
        Packer& packer;
        Json map = Json::object();

        void operator()(const char* key, const auto& member) {
            Json packed = packer.pack(member);
            if (!packed.is_null() && !(packed.is_array() && packed.empty()))
                map[key] = std::move(packed);
        }
    };

    template <class T>
    Json packFields(const T& value) {
        FieldWriter writer{*this};
        // The fields are shared with the reader, and change nothing for a writer.
        fields(writer, const_cast<T&>(value));
        return std::move(writer.map);
    }

    Json packEach(const auto& list) {
        Json items = Json::array();
        for (const auto& item : list)
            items.push_back(pack(item));
        return items;
    }

    template <class... Types>
    Json packAll(const Types&... values) {
        Json items = Json::array();
        (items.push_back(pack(values)), ...);
        return items;
    }

    Json _pools = Json::object();
    std::unordered_map<const void*, std::size_t> _positions;
    std::map<Bytes::Identity, std::size_t> _offsets;
    Pieces _data;
    std::size_t _dataSize = 0;
};

} // namespace gs::workspace
