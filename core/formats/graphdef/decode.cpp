#include "core/formats/graphdef/decode.h"

#include "core/base/limits.h"
#include "core/base/words.h"
#include "core/formats/graphdef/graphdef.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/wire_format_lite.h>

namespace gs::graphdef {
namespace {

namespace protobuf = google::protobuf;

std::string_view withoutByteOrderMark(std::string_view text) {
    constexpr std::string_view mark = "\xef\xbb\xbf";
    return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

/// A mistyped field must not pass: a constant without its values would read as zeros.
class FirstComplaint : public protobuf::io::ErrorCollector {
public:
    void AddError(int line, int column, const std::string& message) override {
        if (text)
            return;
        position = {static_cast<std::size_t>(line + 1), static_cast<std::size_t>(column + 1)};
        text = shortenText(message, 200);
    }
    void AddWarning(int line, int column, const std::string& message) override {
        if (!message.starts_with("Message type \"" + proto::Skipped::descriptor()->full_name()))
            AddError(line, column, message);
    }

    TextPosition position;
    std::optional<std::string> text;
};

proto::Graph decodeText(std::string_view content) {
    FirstComplaint complaint;
    protobuf::TextFormat::Parser parser;
    parser.RecordErrorsTo(&complaint);
    parser.AllowUnknownField(true);
    parser.SetRecursionLimit(limits::nesting);
    protobuf::io::ArrayInputStream stream(content.data(), static_cast<int>(content.size()));
    proto::Graph graph;
    const bool isParsed = parser.Parse(&stream, &graph);
    if (complaint.text)
        throw Failure(errorAt(complaint.position, *complaint.text));
    if (!isParsed)
        fail("the text is no GraphDef");
    return graph;
}

/// Before memory is spent on them.
void countNodes(std::string_view content) {
    using Wire = protobuf::internal::WireFormatLite;
    protobuf::io::CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(content.data()),
                                          static_cast<int>(content.size()));
    for (std::size_t count = 0; std::cmp_less(stream.CurrentPosition(), content.size()); ++count) {
        const int start = stream.CurrentPosition();
        if (!Wire::SkipField(&stream, stream.ReadTag()))
            fail("the GraphDef is damaged or cut off in the part that starts at byte {}, of {}", start, content.size());
        if (count > limits::tensors)
            fail("the graph is past the limit of {} nodes", limits::tensors);
    }
}

} // namespace

bool looksLikeText(std::string_view content) {
    content = withoutByteOrderMark(content);
    const auto skipBlanks = [&] {
        content.remove_prefix(std::min(content.find_first_not_of(" \t\r\n"), content.size()));
    };
    for (skipBlanks(); content.starts_with('#'); skipBlanks())
        content.remove_prefix(std::min(content.find('\n'), content.size()));
    const std::string_view word = content.substr(0, content.find_first_of(" \t\r\n{:<"));
    content.remove_prefix(word.size());
    skipBlanks();
    return (word == "node" || word == "versions" || word == "library") && content.find_first_of("{:<") == 0;
}

bool looksLikeBinary(std::string_view content) {
    std::size_t last = 1;
    while (last < content.size() && static_cast<std::uint8_t>(content[last]) >= 0x80)
        ++last;
    return content.starts_with('\n') && last + 2 < content.size() && content[last + 1] == '\n' &&
           content.find('\x12') != std::string_view::npos;
}

proto::Graph decode(std::string_view content) {
    if (content.size() > limits::protobufBytes)
        fail("the file has {} bytes; the limit for a GraphDef is {} MiB", content.size(),
             limits::protobufBytes / limits::mebibyte);
    if (looksLikeText(content))
        return decodeText(withoutByteOrderMark(content));
    countNodes(content);
    proto::Graph graph;
    if (!graph.ParseFromArray(content.data(), static_cast<int>(content.size())))
        fail("the GraphDef is damaged: its node number {} cannot be read", graph.node_size());
    return graph;
}

const proto::Attribute* attributeOf(const proto::Node& node, std::string_view name) {
    // As in any protobuf map, the last entry counts.
    const auto found =
        std::find_if(node.attr().rbegin(), node.attr().rend(), [&](const auto& entry) { return entry.key() == name; });
    return found == node.attr().rend() ? nullptr : &found->value();
}

std::string mention(const proto::Node& node) {
    return fmt::format("the {} node {}", shortenText(node.op(), 40), inQuotes(node.name()));
}

} // namespace gs::graphdef
