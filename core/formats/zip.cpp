#include "core/formats/zip.h"

#include "core/base/words.h"

#include <zip.h>

#include <algorithm>
#include <ctime>

namespace gs {

Result<ZipReader> ZipReader::open(Bytes archive) {
    zip_error_t problem;
    zip_error_init(&problem);
    const std::unique_ptr<zip_error_t, decltype(&zip_error_fini)> cleanUp(&problem, zip_error_fini);
    zip_source_t* const source = zip_source_buffer_create(archive.data(), archive.size(), 0, &problem);
    zip_t* const handle = source ? zip_open_from_source(source, ZIP_RDONLY, &problem) : nullptr;
    if (!handle) {
        zip_source_free(source);
        return error("its zip archive cannot be read: {}", zip_error_strerror(&problem));
    }
    ZipReader reader;
    reader._archive = std::move(archive);
    reader._handle = {handle, zip_discard};
    for (zip_stat_t entry; zip_stat_index(handle, reader._entries.size(), 0, &entry) == 0;)
        reader._entries.push_back({entry.name, entry.size});
    return reader;
}

Result<Bytes> ZipReader::extract(std::string_view name, std::size_t mostBytes) const {
    const auto entry = std::ranges::find(_entries, name, &Entry::name);
    if (entry == _entries.end())
        return error("it has no entry {}", inQuotes(name));
    // Deflate cannot do better, so a larger claim is a lie, and must not get its memory.
    constexpr std::size_t bestRatio = 1032;
    if (entry->size > std::min(mostBytes, _archive.size() * bestRatio))
        return error("its entry {} claims {}, which is past the limit", inQuotes(name),
                     formatCount(entry->size, "byte"));
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(_handle.get(), static_cast<zip_uint64_t>(entry - _entries.begin()), 0), zip_fclose);
    if (!file)
        return error("its entry {} cannot be read: {}", inQuotes(name), zip_strerror(_handle.get()));
    bool isWhole = false;
    Bytes content = Bytes::allocate(entry->size, [&](std::span<std::uint8_t> memory) {
        // Only reading past the end checks the sum.
        char beyond = 0;
        isWhole = std::cmp_equal(zip_fread(file.get(), memory.data(), memory.size()), memory.size()) &&
                  zip_fread(file.get(), &beyond, 1) == 0;
    });
    if (!isWhole)
        return error("its entry {} is damaged", inQuotes(name));
    return content;
}

Result<Bytes> zipOf(std::span<const ZipMember> members) {
    const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> memory(
        zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    zip_source_keep(memory.get());
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr),
                                                           zip_discard);
    bool isWhole = archive != nullptr;
    for (zip_uint64_t index = 0; isWhole && index < members.size(); ++index) {
        std::vector<zip_buffer_fragment_t> fragments;
        for (const Bytes& piece : members[index].contents)
            if (!piece.empty())
                fragments.push_back({const_cast<std::uint8_t*>(piece.data()), piece.size()});
        std::tm newYear{.tm_mday = 1, .tm_year = 100, .tm_isdst = -1};
        isWhole =
            zip_file_add(archive.get(), members[index].name,
                         zip_source_buffer_fragment(archive.get(), fragments.data(), fragments.size(), 0), 0) >= 0 &&
            zip_set_file_compression(archive.get(), index, members[index].isCompressed ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                                     3) == 0 &&
            zip_file_set_mtime(archive.get(), index, std::mktime(&newYear), 0) == 0;
    }
    const bool isClosed = isWhole && zip_close(archive.get()) == 0;
    if (!isClosed)
        return error("the zip archive cannot be made: {}",
                     archive ? zip_strerror(archive.get()) : "there is not enough memory");
    std::ignore = archive.release();
    zip_stat_t written;
    const bool isOpen = zip_source_stat(memory.get(), &written) == 0 && zip_source_open(memory.get()) == 0;
    if (!isOpen)
        return error("the zip archive cannot be read back");
    const Bytes file = Bytes::allocate(written.size, [&](std::span<std::uint8_t> bytes) {
        isWhole = std::cmp_equal(zip_source_read(memory.get(), bytes.data(), bytes.size()), bytes.size());
    });
    zip_source_close(memory.get());
    return isWhole ? Result<Bytes>(file) : error("the zip archive cannot be read back");
}

} // namespace gs
