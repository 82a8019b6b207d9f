#include "core/formats/zip.h"

#include "core/base/words.h"

#include <zip.h>

#include <algorithm>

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
        return error("its entry {} claims {}, which is past the limit", inQuotes(name), counted(entry->size, "byte"));
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(_handle.get(), static_cast<zip_uint64_t>(entry - _entries.begin()), 0), zip_fclose);
    if (!file)
        return error("its entry {} cannot be read: {}", inQuotes(name), zip_strerror(_handle.get()));
    bool isWhole = false;
    Bytes content = Bytes::filled(entry->size, [&](std::span<std::uint8_t> memory) {
        // Only reading past the end checks the sum.
        char beyond = 0;
        isWhole = std::cmp_equal(zip_fread(file.get(), memory.data(), memory.size()), memory.size()) &&
                  zip_fread(file.get(), &beyond, 1) == 0;
    });
    if (!isWhole)
        return error("its entry {} is damaged", inQuotes(name));
    return content;
}

} // namespace gs
