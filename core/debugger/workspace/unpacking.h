#pragma once

#include "core/base/words.h"
#include "core/debugger/workspace/cbor.h"
#include "core/debugger/workspace/fields.h"

#include <bit>

namespace gs::workspace {

/// The Unpacker does the reverse of the Packer. It checks the form of what it reads, and fails if that is wrong.
/// A key that is missing keeps its default.
class Unpacker {
public:
    Unpacker(const Json& pools, Bytes data, PassRegistry& registry)
        : _pools(pools), _data(std::move(data)), _registry(registry) {}

    template <class T>
    T read(const Json& packed) {
        T value{};
        unpack(packed, value);
        return value;
    }

private:
    struct FieldReader {
        static constexpr bool isReading = true;
        Unpacker& unpacker;
        const Json& map;

        void operator()(const char* key, auto&& member) {
            unpacker._key = key;
            if (const auto stored = map.find(key); stored != map.end())
                unpacker.unpack(*stored, member);
        }
    };

    void expect(bool holds) const {
        if (!holds)
            fail("its field {} is malformed", _key);
    }

    const Json& expectList(const Json& packed, std::size_t least = 0, std::size_t most = SIZE_MAX) const {
        expect(packed.is_array() && packed.size() >= least && packed.size() <= most);
        return packed;
    }

    template <class T>
    void unpack(const Json& packed, T& value) {
        if constexpr (std::is_integral_v<T>) {
            expect(packed.is_number_integer());
            const auto number = packed.get<std::int64_t>();
            expect(sizeof(T) == sizeof(number) || std::in_range<T>(number));
            value = static_cast<T>(number);
        } else if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(read<std::underlying_type_t<T>>(packed));
            expect(value <= lastOf<T>.value_or(value));
        } else if constexpr (isList<T>) {
            for (const Json& item : expectList(packed))
                value.insert(value.end(), read<typename T::value_type>(item));
        } else {
            expect(packed.is_object());
            FieldReader reader{*this, packed};
            fields(reader, value);
        }
    }

    void unpack(const Json& packed, bool& value) {
        expect(packed.is_boolean());
        value = packed.get<bool>();
    }
    void unpack(const Json& packed, double& value) {
        expect(packed.is_number());
        value = packed.get<double>();
    }
    void unpack(const Json& packed, float& value) { value = std::bit_cast<float>(read<std::uint32_t>(packed)); }
    void unpack(const Json& packed, std::string& value) {
        expect(packed.is_binary());
        value.assign(packed.get_binary().begin(), packed.get_binary().end());
    }
    void unpack(const Json& packed, Printable& value) { value.text = printable(read<std::string>(packed)); }
    void unpack(const Json& packed, Label& value) {
        expect(packed.is_string());
        value.text = printable(packed.get<std::string>());
    }
    void unpack(const Json& packed, Fold& value) { value = read<int>(packed) == 0 ? Fold::Open : Fold::Closed; }

    template <class Tag>
    void unpack(const Json& packed, Id<Tag>& id) {
        id = packed.is_null() ? Id<Tag>() : Id<Tag>(read<std::uint32_t>(packed));
    }
    template <class T>
    void unpack(const Json& packed, std::optional<T>& value) {
        value = read<T>(expectList(packed, 1, 1)[0]);
    }
    template <class First, class Second>
    void unpack(const Json& packed, std::pair<First, Second>& pair) {
        unpack(expectList(packed, 2, 2)[0], pair.first);
        unpack(packed[1], pair.second);
    }
    template <class Key, class T>
    void unpack(const Json& packed, std::map<Key, T>& map) {
        for (const Json& item : expectList(packed))
            map.insert(read<std::pair<Key, T>>(item));
    }
    template <class... Types>
    void unpack(const Json& packed, std::variant<Types...>& value) {
        const auto position = read<std::size_t>(expectList(packed, 2, 2)[0]);
        unpackAlternative(position, packed[1], value);
    }

    template <std::size_t position = 0, class Variant>
    void unpackAlternative(std::size_t wanted, const Json& packed, Variant& value) {
        if constexpr (position == std::variant_size_v<Variant>)
            expect(false);
        else if (wanted == position)
            unpack(packed, value.template emplace<position>());
        else
            unpackAlternative<position + 1>(wanted, packed, value);
    }

    template <class T>
    void unpack(const Json& packed, Shared<T>& entity) {
        const auto position = read<std::uint32_t>(packed);
        std::shared_ptr<const void>& known = _entities[{poolOf<T>, position}];
        if (!known)
            known = share(read<T>(expectList(memberOf(_pools, poolOf<T>), std::size_t{position} + 1)[position]));
        entity = std::static_pointer_cast<const T>(known);
    }

    void unpack(const Json& packed, const Rule*& rule) {
        const auto name = read<std::string>(expectList(packed, 2)[0]);
        if (packed.size() == 2) {
            rule = &_registry.ruleOrStandIn(name, read<std::string>(packed[1]));
            return;
        }
        const Pass* home = read<const Pass*>(packed[2]);
        expect(home != nullptr);
        const auto found = std::ranges::find(home->rules, name, &Rule::name);
        expect(found != home->rules.end());
        rule = *found;
    }

    void unpack(const Json& packed, RuleOrEdit& author) {
        const auto name = read<std::string>(expectList(packed, 2)[0]);
        author.edit = packed.size() == 2 ? editKindNamed(name) : std::nullopt;
        if (!author.edit)
            unpack(packed, author.rule);
    }

    void unpack(const Json& packed, const Pass*& pass) {
        const auto name = read<std::string>(expectList(packed, 2)[0]);
        if (packed.size() == 2) {
            pass = name == editsName ? nullptr : &_registry.passOrStandIn(name, read<std::string>(packed[1]));
            return;
        }
        const Result<const Pass*> own = _registry.parseOwnPass(name, read<Bytes>(packed[2]).view());
        if (!own)
            fail("its rules {} are damaged at {}", inQuotes(name), own.error().message);
        pass = *own;
    }

    void unpack(const Json& packed, Bytes& bytes) {
        const auto [offset, size] = read<std::pair<std::size_t, std::size_t>>(packed);
        expect(_data.holds(offset, size));
        bytes = _data.slice(offset, size);
    }

    void unpack(const Json& packed, Record& record) {
        for (const Json& field : expectList(packed)) {
            const std::string name = printable(read<std::string>(expectList(field, 2, 2)[0]));
            record.set(name, readAttribute(field[1]));
        }
    }
    void unpack(const Json& packed, List& list) {
        for (const Json& item : expectList(packed))
            list.push_back(readAttribute(item));
    }
    Attribute readAttribute(const Json& packed) {
        return std::visit([](auto held) { return Attribute(std::move(held)); }, read<Attribute::Variant>(packed));
    }

    const Json& _pools;
    Bytes _data;
    PassRegistry& _registry;
    std::map<std::pair<std::string_view, std::uint32_t>, std::shared_ptr<const void>> _entities;
    /// Errors name the key that was read last.
    const char* _key = "";
};

} // namespace gs::workspace
