#include "core/formats/tflite/description.h"

#include "core/formats/flat/encode.h"

#include <flatbuffers/flatbuffers.h>

#include <map>

namespace gs::tflite {
namespace {

constexpr flatbuffers::voffset_t subgraphsSlot = 3, inputsSlot = 2, outputsSlot = 3;

/// Puts new tables in front of an old flatbuffer, so that all that they point to needs no schema. The two tables
/// that are replaced hold nothing but offsets.
class Prefixer {
public:
    using Offset = flatbuffers::Offset<void>;
    using Fields = std::map<flatbuffers::voffset_t, Offset>;

    explicit Prefixer(const Bytes& old) : _old(old) {
        _builder.PreAlign(old.size(), flat::dataAlignment);
        _builder.PushBytes(old.data(), old.size());
        _oldStart = _builder.GetSize();
    }

    Offset root() const { return follow(0); }

    Fields fieldsOf(Offset table) const {
        const std::size_t start = _oldStart - table.o;
        const std::size_t vtable = start - static_cast<std::size_t>(read<std::int32_t>(start));
        Fields fields;
        for (std::size_t entry = 4; entry < read<std::uint16_t>(vtable); entry += 2)
            if (const auto offset = read<std::uint16_t>(vtable + entry))
                fields[static_cast<flatbuffers::voffset_t>(entry / 2 - 2)] = follow(start + offset);
        return fields;
    }

    std::vector<Offset> itemsOf(Offset vector) const {
        const std::size_t start = _oldStart - vector.o;
        std::vector<Offset> items;
        while (items.size() < read<std::uint32_t>(start))
            items.push_back(follow(start + 4 + 4 * items.size()));
        return items;
    }

    Offset table(const Fields& fields) {
        const auto start = _builder.StartTable();
        for (const auto& [slot, target] : fields)
            _builder.AddOffset(flatbuffers::FieldIndexToOffset(slot), target);
        return _builder.EndTable(start);
    }

    Offset vector(const std::vector<Offset>& items) { return _builder.CreateVector(items).Union(); }

    Bytes finish(Offset root) {
        _builder.Finish(root, "M001");
        return Bytes::from(std::vector(_builder.GetBufferPointer(), _builder.GetBufferPointer() + _builder.GetSize()));
    }

private:
    template <class T>
    T read(std::size_t position) const {
        if (!_old.holds(position, sizeof(T)))
            fail("the model's {} is damaged, so it cannot be told of the new ports", descriptionMetadataName);
        return _old.load<T>(position);
    }

    Offset follow(std::size_t position) const {
        const std::size_t target = position + read<std::uint32_t>(position);
        read<std::uint32_t>(target);
        return static_cast<flatbuffers::uoffset_t>(_oldStart - target);
    }

    const Bytes& _old;
    flatbuffers::FlatBufferBuilder _builder;
    std::size_t _oldStart = 0;
};

Bytes withPorts(const Bytes& description, const PortOrigins& inputs, const PortOrigins& outputs) {
    Prefixer prefixer(description);
    Prefixer::Fields root = prefixer.fieldsOf(prefixer.root());
    auto subgraphs =
        root.contains(subgraphsSlot) ? prefixer.itemsOf(root[subgraphsSlot]) : std::vector<Prefixer::Offset>();
    if (subgraphs.empty())
        return description;
    Prefixer::Fields main = prefixer.fieldsOf(subgraphs[0]);
    for (const auto& [slot, origins] : {std::pair(inputsSlot, &inputs), {outputsSlot, &outputs}}) {
        if (!main.contains(slot))
            continue;
        const std::vector<Prefixer::Offset> old = prefixer.itemsOf(main[slot]);
        const Prefixer::Offset empty = prefixer.table({});
        std::vector<Prefixer::Offset> ports;
        for (const std::optional<std::size_t> origin : *origins)
            ports.push_back(origin && *origin < old.size() ? old[*origin] : empty);
        main[slot] = prefixer.vector(ports);
    }
    subgraphs[0] = prefixer.table(main);
    root[subgraphsSlot] = prefixer.vector(subgraphs);
    return prefixer.finish(prefixer.table(root));
}

} // namespace

PortOrigins portsAppended(std::size_t kept, std::size_t added) {
    PortOrigins origins(kept + added);
    for (std::size_t index = 0; index < kept; ++index)
        origins[index] = index;
    return origins;
}

Result<void> describePorts(Manifest& manifest, const PortOrigins& inputs, const PortOrigins& outputs) {
    return capture([&] {
        for (Metadata& entry : manifest.metadata)
            if (entry.name == descriptionMetadataName)
                entry.data = withPorts(entry.data, inputs, outputs);
    });
}

} // namespace gs::tflite
