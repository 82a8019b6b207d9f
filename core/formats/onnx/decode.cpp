// A file is surveyed before it is parsed. That tells where it is damaged, and what it would take in memory.
#include "core/base/limits.h"
#include "core/formats/onnx/messages.h"
#include "core/formats/onnx/onnx.h"

#include <google/protobuf/wire_format_lite.h>

namespace gs::onnx {
namespace {

namespace protobuf = google::protobuf;
using Wire = protobuf::internal::WireFormatLite;

/// A graph inside a graph lies in an attribute of a node.
constexpr int deepestMessage = 3 * limits::nesting + 8;

class Survey {
public:
    explicit Survey(std::string_view content)
        : _size(static_cast<int>(content.size())),
          _stream(reinterpret_cast<const std::uint8_t*>(content.data()), _size) {}

    void visit(const protobuf::Descriptor& kind, int end, int depth) {
        if (depth > deepestMessage)
            fail("subgraphs lie in each other more than {} deep, which is the limit", limits::nesting);
        while (_stream.CurrentPosition() < end) {
            const int start = _stream.CurrentPosition();
            const std::uint32_t tag = _stream.ReadTag();
            const protobuf::FieldDescriptor* field = kind.FindFieldByNumber(Wire::GetTagFieldNumber(tag));
            const bool isMessage =
                field && field->message_type() && Wire::GetTagWireType(tag) == Wire::WIRETYPE_LENGTH_DELIMITED;
            int length = 0;
            const bool isWhole =
                isMessage ? _stream.ReadVarintSizeAsInt(&length)
                          : Wire::GetTagWireType(tag) != Wire::WIRETYPE_START_GROUP && Wire::SkipField(&_stream, tag);
            const std::int64_t fieldEnd = std::int64_t{_stream.CurrentPosition()} + length;
            if (fieldEnd > _size && depth == 0)
                fail("the file ends at byte {}, inside its {}. It may be an incomplete download.", _size,
                     field->name());
            if (!isWhole || fieldEnd > end)
                fail("the ONNX model is damaged or cut off at byte {} of {}, in a {}", start, _size, kind.name());
            charge(field, isMessage, _stream.CurrentPosition() - start);
            if (isMessage)
                visit(*field->message_type(), static_cast<int>(fieldEnd), depth + 1);
        }
    }

private:
    /// Weights do not count, as far as they are no larger in memory than in the file.
    void charge(const protobuf::FieldDescriptor* field, bool isMessage, std::size_t bytesInFile) {
        constexpr std::size_t bytesPerMessage = 160;
        constexpr std::size_t bytesPerText = 48;
        if (isMessage)
            _bytes += bytesPerMessage;
        else if (!field || field->cpp_type() == protobuf::FieldDescriptor::CPPTYPE_STRING)
            _bytes += bytesPerText;
        else if (field->is_repeated() && field->cpp_type() != protobuf::FieldDescriptor::CPPTYPE_FLOAT)
            _bytes += 4 * bytesInFile;
        if (_bytes > limits::structureBytes)
            fail("its tables would take more than {} MiB of memory, which is the limit",
                 limits::structureBytes / limits::mebibyte);
    }

    int _size;
    protobuf::io::CodedInputStream _stream;
    std::size_t _bytes = 0;
};

} // namespace

/// A ModelProto starts with field 1, a small version number, and goes on with one of its next few fields.
bool looksLikeModel(std::string_view content) {
    constexpr std::string_view followingTags = "\x12\x1a\x22\x28\x32\x3a\x42";
    return content.size() > 2 && content[0] == '\x08' && content[1] > 0 && content[1] < 32 &&
           followingTags.find(content[2]) != std::string_view::npos;
}

proto::ModelProto decode(std::string_view content) {
    if (content.size() > limits::protobufBytes)
        fail("the file has {} bytes; the limit for ONNX is {} MiB", content.size(),
             limits::protobufBytes / limits::mebibyte);
    const auto size = static_cast<int>(content.size());
    Survey(content).visit(*proto::ModelProto::descriptor(), size, 0);

    protobuf::io::CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(content.data()), size);
    stream.SetRecursionLimit(deepestMessage + 1);
    proto::ModelProto model;
    if (!model.ParseFromCodedStream(&stream))
        fail("the ONNX model is damaged: a list of numbers in it cannot be read");
    if (!model.has_graph())
        fail("the ONNX model has no graph. It may be an incomplete download.");
    return model;
}

} // namespace gs::onnx
