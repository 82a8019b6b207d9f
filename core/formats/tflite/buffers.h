#pragma once

#include "core/formats/format.h"

#include <map>

// Tensors and metadata find their data through a file's table of buffers.

namespace gs::tflite {

class BufferReader {
public:
    BufferReader(const Bytes& file, const std::vector<Record>& tables);

    /// The result is empty for a buffer without data. A bad index is a failure that names its `owner`.
    std::optional<Bytes> take(std::int64_t index, const std::function<std::string()>& owner);
    /// This reads data that lies behind the flatbuffer.
    Bytes outside(std::int64_t offset, std::int64_t size, std::string_view place);

    bool hasOutsideBuffers() const { return _hasOutsideBuffers; }
    std::size_t outsideEnd() const { return _outsideEnd; }
    /// This is the size of the data that nothing took.
    std::size_t unusedBytes() const;

private:
    struct Buffer {
        std::optional<Bytes> data;
        bool isTaken = false;
    };
    const Bytes& _file;
    std::vector<Buffer> _buffers;
    std::set<Bytes::Identity> _outsideRanges;
    std::size_t _outsideBytes = 0;
    std::size_t _outsideEnd = 0;
    bool _hasOutsideBuffers = false;
};

class BufferWriter {
public:
    /// With `outsideStart`, weights go behind the flatbuffer from that offset on.
    explicit BufferWriter(std::optional<std::size_t> outsideStart) : _outsideEnd(outsideStart) {}

    /// The result is the buffer's index. Weights that share their bytes share a buffer.
    std::int64_t addWeights(const Bytes& data);
    /// Metadata stays inside, where the tools that read it look.
    std::int64_t addMetadata(const Bytes& data);
    /// The result is the offset, if the data was put behind the flatbuffer.
    std::optional<std::int64_t> placeOutside(const Bytes& data);

    List takeTables() { return std::move(_tables); }
    const Pieces& outsidePieces() const { return _outside; }

private:
    List _tables{Attribute(Record{})};
    std::map<Bytes::Identity, std::int64_t> _indices;
    std::optional<std::size_t> _outsideEnd;
    Pieces _outside;
};

} // namespace gs::tflite
