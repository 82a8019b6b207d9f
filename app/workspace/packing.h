#pragma once

#include "app/workspace/fields.h"

#include <QCborArray>
#include <QCborMap>

namespace gs::workspace {

/// Turns values into CBOR. What many share is stored once: entities in pools, and bytes in one run of data.
class Packer {
public:
    template <class T>
    QCborValue pack(const T& value) {
        if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, double> || std::is_same_v<T, QString>) {
            return value;
        } else if constexpr (std::is_same_v<T, float>) {
            return qint64{std::bit_cast<std::uint32_t>(value)};
        } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
            return static_cast<qint64>(value);
        } else if constexpr (std::is_convertible_v<T, std::string_view>) {
            return QByteArray(value.data(), std::ssize(value));
        } else if constexpr (isA<T, Id>) {
            return value ? pack(value.index()) : nullptr;
        } else if constexpr (isA<T, std::optional>) {
            return value ? QCborValue(QCborArray{pack(*value)}) : nullptr;
        } else if constexpr (isA<T, std::shared_ptr>) {
            return value ? pooled(*value) : nullptr;
        } else if constexpr (isA<T, std::pair>) {
            return QCborArray{pack(value.first), pack(value.second)};
        } else if constexpr (isA<T, std::variant>) {
            return QCborArray{pack(value.index()), std::visit([&](const auto& held) { return pack(held); }, value)};
        } else if constexpr (isList<T> || std::is_same_v<T, Record>) {
            QCborArray items;
            for (const auto& item : value)
                items.append(pack(item));
            return items;
        } else {
            QCborMap map;
            const auto field = [&](const char* key, const auto& member) {
                if (const QCborValue packed = pack(member);
                    !packed.isNull() && !(packed.isArray() && packed.toArray().isEmpty()))
                    map.insert(QLatin1String(key), packed);
            };
            fields(field, const_cast<T&>(value));
            return map;
        }
    }

    QCborValue pack(const Printable& printable) { return pack(printable.text); }
    QCborValue pack(const Attribute& attribute) { return pack(attribute.variant()); }
    QCborValue pack(const Record::Field& field) { return QCborArray{pack(field.name), pack(field.value)}; }

    QCborValue pack(const Rule* rule) {
        return !rule        ? QCborValue(nullptr)
               : rule->home ? QCborArray{pack(rule->name), pack(rule->law), pack(rule->home)}
                            : pack(std::pair(rule->name, rule->law));
    }

    QCborValue pack(const Pass* pass) {
        return !pass                  ? QCborValue(nullptr)
               : pass->source.empty() ? pack(std::pair(pass->name, pass->summary))
                                      : QCborArray{pack(pass->name), pack(pass->summary), pack(pass->source)};
    }

    QCborValue pack(const Bytes& bytes) {
        constexpr std::size_t alignment = 16;
        static const Bytes padding = Bytes::from(std::string(alignment, '\0'));
        const auto [place, isNew] = _offsets.try_emplace(bytes.identity(), _dataSize);
        if (isNew) {
            _data.insert(_data.end(), {bytes, padding.slice(0, -bytes.size() % alignment)});
            _dataSize += bytes.size() + _data.back().size();
        }
        return pack(std::pair(place->second, bytes.size()));
    }

    QCborMap pools() const {
        QCborMap map;
        for (const auto& [name, pool] : _pools)
            map.insert(QLatin1String(name.data()), pool);
        return map;
    }
    const Pieces& data() const { return _data; }

private:
    template <class T>
    QCborValue pooled(const T& entity) {
        if (const auto known = _positions.find(&entity); known != _positions.end())
            return known->second;
        const QCborValue packed = pack(entity);
        QCborArray& pool = _pools[poolOf<T>];
        pool.append(packed);
        return _positions[&entity] = pool.size() - 1;
    }

    std::map<std::string_view, QCborArray> _pools;
    std::unordered_map<const void*, qint64> _positions;
    std::map<Bytes::Identity, std::size_t> _offsets;
    Pieces _data;
    std::size_t _dataSize = 0;
};

} // namespace gs::workspace
