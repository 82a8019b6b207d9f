#pragma once

#include "app/workspace/fields.h"
#include "app/workspace/names.h"
#include "core/base/words.h"

#include <QCborArray>
#include <QCborMap>

namespace gs::workspace {

/// The reverse of Packer. It checks the form of what it reads, and throws Failure. A key that is missing keeps its
/// default.
class Unpacker {
public:
    Unpacker(const QCborMap& pools, Bytes data) : _pools(pools), _data(std::move(data)) {}

    template <class T>
    T unpacked(const QCborValue& packed) {
        T value{};
        unpack(packed, value);
        return value;
    }

private:
    void expect(bool holds) const {
        if (!holds)
            fail("its field {} is malformed", _key);
    }

    QCborArray itemsOf(const QCborValue& packed, std::optional<qsizetype> count = {}) const {
        expect(packed.isArray() && packed.toArray().size() == count.value_or(packed.toArray().size()));
        return packed.toArray();
    }

    template <class T>
    void unpack(const QCborValue& packed, T& value) {
        if constexpr (std::is_same_v<T, float>) {
            value = std::bit_cast<float>(unpacked<std::uint32_t>(packed));
        } else if constexpr (std::is_integral_v<T>) {
            expect(packed.isInteger() && (sizeof(T) == sizeof(qint64) || std::in_range<T>(packed.toInteger())));
            value = static_cast<T>(packed.toInteger());
        } else if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(unpacked<std::underlying_type_t<T>>(packed));
            expect(value <= lastOf<T>.value_or(value));
        } else if constexpr (isA<T, Id>) {
            value = packed.isNull() ? T() : T(unpacked<std::uint32_t>(packed));
        } else if constexpr (isA<T, std::optional>) {
            value = unpacked<typename T::value_type>(itemsOf(packed, 1).at(0));
        } else if constexpr (isA<T, std::shared_ptr>) {
            value = pooled<std::remove_const_t<typename T::element_type>>(unpacked<std::uint32_t>(packed));
        } else if constexpr (isA<T, std::pair>) {
            const QCborArray both = itemsOf(packed, 2);
            value = {unpacked<typename T::first_type>(both.at(0)), unpacked<typename T::second_type>(both.at(1))};
        } else if constexpr (isA<T, std::variant>) {
            const QCborArray tagged = itemsOf(packed, 2);
            unpackAlternative(unpacked<std::size_t>(tagged.at(0)), tagged.at(1), value);
        } else if constexpr (isA<T, std::map>) {
            for (const QCborValue item : itemsOf(packed))
                value.insert(unpacked<std::pair<typename T::key_type, typename T::mapped_type>>(item));
        } else if constexpr (isList<T>) {
            for (const QCborValue item : itemsOf(packed))
                value.insert(value.end(), unpacked<typename T::value_type>(item));
        } else {
            expect(packed.isMap());
            const auto field = [this, map = packed.toMap()](const char* key, auto&& member) {
                if (const QCborValue stored = map.value(QLatin1String(_key = key)); !stored.isUndefined())
                    unpack(stored, member);
            };
            fields(field, value);
        }
    }

    template <std::size_t position = 0, class Variant>
    void unpackAlternative(std::size_t wanted, const QCborValue& packed, Variant& value) {
        if constexpr (position == std::variant_size_v<Variant>)
            expect(false);
        else if (wanted == position)
            unpack(packed, value.template emplace<position>());
        else
            unpackAlternative<position + 1>(wanted, packed, value);
    }

    void unpack(const QCborValue& packed, bool& value) {
        expect(packed.isBool());
        value = packed.toBool();
    }

    void unpack(const QCborValue& packed, double& value) {
        expect(packed.isDouble() || packed.isInteger());
        value = packed.toDouble();
    }

    void unpack(const QCborValue& packed, std::string& value) {
        expect(packed.isByteArray());
        value = packed.toByteArray().toStdString();
    }

    void unpack(const QCborValue& packed, QString& value) {
        expect(packed.isString());
        value = QString::fromStdString(printable(packed.toString().toStdString()));
    }

    void unpack(const QCborValue& packed, views::Fold& value) {
        value = unpacked<int>(packed) == 0 ? views::Fold::Open : views::Fold::Closed;
    }
    void unpack(const QCborValue& packed, Printable& value) { value.text = printable(unpacked<std::string>(packed)); }
    void unpack(const QCborValue& packed, std::string_view& value) { value = lasting(unpacked<std::string>(packed)); }

    void unpack(const QCborValue& packed, const Rule*& value) {
        const QCborArray parts = itemsOf(packed);
        const auto name = unpacked<std::string>(parts.at(0));
        if (parts.size() < 3) {
            value = &ruleKnownAs(name, unpacked<std::string>(parts.at(1)));
            return;
        }
        const std::vector<const Rule*>& rules = unpacked<const Pass*>(parts.at(2))->rules;
        const auto found = std::ranges::find(rules, name, &Rule::name);
        expect(found != rules.end());
        value = *found;
    }

    void unpack(const QCborValue& packed, const Pass*& value) {
        const QCborArray parts = itemsOf(packed);
        const auto name = unpacked<std::string>(parts.at(0));
        value = parts.size() < 3 ? &passKnownAs(name, unpacked<std::string>(parts.at(1)))
                                 : &ownPassFrom(name, unpacked<Bytes>(parts.at(2)));
    }

    void unpack(const QCborValue& packed, Bytes& value) {
        const auto [offset, size] = unpacked<std::pair<std::size_t, std::size_t>>(packed);
        expect(_data.holds(offset, size));
        value = _data.slice(offset, size);
    }

    void unpack(const QCborValue& packed, Record& value) {
        for (const QCborValue item : itemsOf(packed)) {
            const QCborArray field = itemsOf(item, 2);
            value.set(printable(unpacked<std::string>(field.at(0))), attributeOf(field.at(1)));
        }
    }

    void unpack(const QCborValue& packed, List& value) {
        for (const QCborValue item : itemsOf(packed))
            value.push_back(attributeOf(item));
    }

    Attribute attributeOf(const QCborValue& packed) {
        return std::visit([](auto held) { return Attribute(std::move(held)); }, unpacked<Attribute::Variant>(packed));
    }

    template <class T>
    Shared<T> pooled(std::uint32_t position) {
        std::shared_ptr<const void>& known = _entities[{poolOf<T>, position}];
        if (!known)
            known = share(unpacked<T>(_pools.value(QLatin1String(poolOf<T>)).toArray().at(position)));
        return std::static_pointer_cast<const T>(known);
    }

    QCborMap _pools;
    Bytes _data;
    std::map<std::pair<std::string_view, std::uint32_t>, std::shared_ptr<const void>> _entities;
    const char* _key = "";
};

} // namespace gs::workspace
