#include "core/formats/tflite/trailer.h"

#include "core/base/result.h"
#include "core/ops/op.h"

#include <flatbuffers/flexbuffers.h>

namespace gs::tflite {
namespace {

// Offsets are patched where they stand, so that every other byte of the archive stays as it is.
namespace zip {
constexpr std::string_view fileMark = "PK\3\4", entryMark = "PK\1\2", endMark = "PK\5\6", locator64Mark = "PK\6\7";
constexpr std::size_t endSize = 22, directorySizeField = 12, directoryOffsetField = 16, commentSizeField = 20;
constexpr std::size_t entrySize = 46, nameSizeField = 28, fileOffsetField = 42, locator64Size = 20;
} // namespace zip

std::optional<std::size_t> findZipEnd(const Bytes& data) {
    const std::size_t end = data.view().rfind(zip::endMark);
    const bool isWhole = end != std::string_view::npos && data.holds(end, zip::endSize) &&
                         data.holds(end + zip::endSize, data.load<std::uint16_t>(end + zip::commentSizeField));
    return isWhole ? std::optional(end) : std::nullopt;
}

} // namespace

Trailer liftTrailer(const Bytes& file, std::size_t modelEnd) {
    const std::size_t start = file.view().find_first_not_of('\0', modelEnd);
    if (start == std::string_view::npos)
        return {};
    Bytes rest = file.slice(start, file.size() - start);
    if (!rest.view().starts_with(zip::fileMark))
        return {modelEnd, file.slice(modelEnd, file.size() - modelEnd)};
    if (!findZipEnd(rest))
        fail("the file ends at byte {}, inside its zip of associated files. It may be an incomplete download.",
             file.size());
    return {start, std::move(rest)};
}

Bytes movedTrailer(const Trailer& trailer, std::size_t offset) {
    const Bytes& data = trailer.data;
    const auto end = findZipEnd(data);
    if (!end || offset == trailer.offset)
        return data;
    if (*end >= zip::locator64Size && data.view().substr(*end - zip::locator64Size).starts_with(zip::locator64Mark))
        fail("its associated files are in a zip64 archive, which Graphstep cannot move");
    const std::size_t directorySize = data.load<std::uint32_t>(*end + zip::directorySizeField);
    const std::size_t directoryOffset = data.load<std::uint32_t>(*end + zip::directoryOffsetField);
    // A zip that was made apart and then appended counts from its own start, wherever that is.
    if (directorySize > *end || directoryOffset + directorySize != trailer.offset + *end)
        return data;

    std::string moved(data.view());
    const auto shift = [&](std::size_t field) {
        const std::uint64_t value = data.load<std::uint32_t>(field) - trailer.offset + offset;
        if (!std::in_range<std::uint32_t>(value))
            fail("its zip of associated files would start beyond the 4 GiB that a zip can address");
        const auto narrow = static_cast<std::uint32_t>(value);
        std::memcpy(&moved[field], &narrow, sizeof(narrow));
    };
    shift(*end + zip::directoryOffsetField);
    for (std::size_t entry = *end - directorySize; entry < *end;) {
        if (entry + zip::entrySize > *end || !data.view().substr(entry).starts_with(zip::entryMark))
            fail("its zip of associated files is damaged");
        shift(entry + zip::fileOffsetField);
        // The name, the extra field and the comment.
        const auto sizes = data.slice(entry + zip::nameSizeField, 6).elements<std::uint16_t>(3);
        entry += zip::entrySize + sizes[0] + sizes[1] + sizes[2];
    }
    return Bytes::from(std::move(moved));
}

bool pointsIntoTrailer(const Node& node) {
    return node.op == Op::Custom && node.customCode == "DISPATCH_OP" && node.details.get<Bytes>("custom_options");
}

Bytes movedOptions(const Node& node, const Trailer& trailer, std::size_t offset) {
    const Bytes& options = *node.details.get<Bytes>("custom_options");
    auto moved = options.elements<std::uint8_t>(options.size());
    if (!flexbuffers::VerifyBuffer(moved.data(), moved.size()))
        fail("the options of its DISPATCH_OP, which locate the accelerator's code, cannot be read");
    const flexbuffers::Map map = flexbuffers::GetRoot(moved).AsMap();
    flexbuffers::Reference start = map["bytecode_offset"];
    if (map["bytecode_size"].AsUInt64() == 0)
        return options;
    const std::uint64_t within = start.AsUInt64() - trailer.offset;
    if (!trailer.data.holds(within, map["bytecode_size"].AsUInt64()) || !start.MutateUInt(offset + within))
        fail("its DISPATCH_OP locates the accelerator's code by an offset that cannot be kept true");
    return Bytes::from(std::move(moved));
}

} // namespace gs::tflite
