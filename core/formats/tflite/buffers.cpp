#include "core/formats/tflite/buffers.h"

#include "core/base/words.h"
#include "core/formats/flat/decode.h"
#include "core/formats/flat/encode.h"

namespace gs::tflite {

BufferReader::BufferReader(const Bytes& file, const std::vector<Record>& tables)
    : _file(file), _buffers(std::max<std::size_t>(tables.size(), 1)) {
    // Runtimes ignore the data of buffer 0.
    for (std::size_t index = 1; index < tables.size(); ++index) {
        const auto* data = tables[index].get<Bytes>("data");
        const auto* offset = tables[index].get<std::int64_t>("offset");
        const auto* size = tables[index].get<std::int64_t>("size");
        if (offset && *offset != 1 && (!data || data->empty())) {
            _buffers[index].data = outside(*offset, size ? *size : 0, fmt::format("the data of buffers[{}]", index));
            _hasOutsideBuffers = true;
        } else if (data) {
            _buffers[index].data = *data;
        }
    }
}

std::optional<Bytes> BufferReader::take(std::int64_t index, const std::function<std::string()>& owner) {
    if (index < 0 || index >= std::ssize(_buffers))
        fail("{} refers to buffer {}, but the model has {}", owner(), index, formatCount(_buffers.size(), "buffer"));
    Buffer& buffer = _buffers[static_cast<std::size_t>(index)];
    buffer.isTaken = true;
    return buffer.data;
}

Bytes BufferReader::outside(std::int64_t offset, std::int64_t size, std::string_view place) {
    const auto start = static_cast<std::size_t>(offset);
    const auto count = static_cast<std::size_t>(size);
    flat::expectInFile(_file, start, count, place);
    _outsideEnd = std::max(_outsideEnd, start + count);
    Bytes data = _file.slice(start, count);
    if (_outsideRanges.insert(data.identity()).second && (_outsideBytes += count) > _file.size())
        fail("the file is damaged: {} overlaps other data", place);
    return data;
}

std::size_t BufferReader::unusedBytes() const {
    std::size_t size = 0;
    for (const Buffer& buffer : _buffers)
        size += !buffer.isTaken && buffer.data ? buffer.data->size() : 0;
    return size;
}

std::int64_t BufferWriter::addWeights(const Bytes& data) {
    const auto [entry, isNew] = _indices.try_emplace(data.identity(), std::ssize(_tables));
    if (isNew) {
        const auto offset = data.empty() ? std::nullopt : placeOutside(data);
        _tables.emplace_back(offset ? Record{{"offset", *offset}, {"size", static_cast<std::int64_t>(data.size())}}
                                    : Record{{"data", data}});
    }
    return entry->second;
}

std::int64_t BufferWriter::addMetadata(const Bytes& data) {
    _tables.emplace_back(Record{{"data", data}});
    return std::ssize(_tables) - 1;
}

std::optional<std::int64_t> BufferWriter::placeOutside(const Bytes& data) {
    if (!_outsideEnd)
        return std::nullopt;
    _outside.push_back(flat::paddingAfter(*_outsideEnd, flat::dataAlignment));
    const std::size_t offset = *_outsideEnd + _outside.back().size();
    _outside.push_back(data);
    _outsideEnd = offset + data.size();
    return static_cast<std::int64_t>(offset);
}

} // namespace gs::tflite
