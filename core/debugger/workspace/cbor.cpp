#include "core/debugger/workspace/cbor.h"

namespace gs::workspace {
namespace {

/// A Head starts each item, and gives its kind and a number: its value, its length or its count.
struct Head {
    enum Kind : std::uint8_t { ByteString = 2, Text = 3, Array = 4, Map = 5, Tag = 6 };

    std::uint8_t kind;
    std::uint64_t number;
    std::size_t size;
};

/// The result is empty for a head that is cut off, or that no workspace has: a tag, or an indefinite length.
std::optional<Head> headAt(const Bytes& data, std::size_t offset) {
    constexpr unsigned firstLongForm = 24;
    constexpr unsigned lastLongForm = 27;
    const unsigned form = data.data()[offset] & 0x1fU;
    Head head{static_cast<std::uint8_t>(data.data()[offset] >> 5), form, 1};
    if (form > lastLongForm || head.kind == Head::Tag)
        return std::nullopt;
    if (form < firstLongForm)
        return head;
    head.size += std::size_t{1} << (form - firstLongForm);
    if (!data.holds(offset, head.size))
        return std::nullopt;
    head.number = 0;
    for (std::size_t index = 1; index < head.size; ++index)
        head.number = head.number << 8 | data.data()[offset + index];
    return head;
}

/// The library's reader recurses without a limit, so the nesting is checked before it sees the data.
/// The result is the offset of the first item that is malformed or too deep.
std::optional<std::size_t> findUnsafeItem(const Bytes& data) {
    constexpr std::size_t deepest = 1024;
    std::vector<std::uint64_t> itemsLeft{1};
    for (std::size_t offset = 0; !itemsLeft.empty();) {
        if (itemsLeft.back() == 0) {
            itemsLeft.pop_back();
            continue;
        }
        --itemsLeft.back();
        const std::optional<Head> head = offset < data.size() ? headAt(data, offset) : std::nullopt;
        const bool hasContents = head && head->kind >= Head::ByteString && head->kind <= Head::Map;
        if (!head || itemsLeft.size() > deepest || (hasContents && !data.holds(offset + head->size, head->number)))
            return offset;
        offset += head->size;
        if (head->kind == Head::ByteString || head->kind == Head::Text)
            offset += head->number;
        else if (hasContents)
            itemsLeft.push_back(head->kind == Head::Map ? 2 * head->number : head->number);
    }
    return std::nullopt;
}

} // namespace

Result<Json> decodeCbor(const Bytes& data) {
    if (const std::optional<std::size_t> offset = findUnsafeItem(data))
        return error("damaged at byte {}", *offset);
    try {
        return Json::from_cbor(data.data(), data.data() + data.size(), false);
    } catch (const Json::parse_error& damage) {
        return error("damaged at byte {}", damage.byte);
    }
}

const Json& memberOf(const Json& map, const char* key) {
    static const Json absent;
    const auto found = map.find(key);
    return found == map.end() ? absent : *found;
}

} // namespace gs::workspace
