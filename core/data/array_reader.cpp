#include "core/data/array_reader.h"

#include "core/base/words.h"
#include "core/formats/disk.h"

#include <zip.h>

#include <cstdio>

namespace gs {
namespace {

constexpr std::string_view arraySuffix = ".npy";

std::shared_ptr<zip_t> openArchive(const std::filesystem::path& npz) {
    int code = 0;
    zip_t* archive = zip_open(npz.c_str(), ZIP_RDONLY, &code);
    if (!archive)
        fail("{}: {}", printablePath(npz),
             code == ZIP_ER_NOENT ? "there is no such file" : "this is no whole .npz file, as numpy.savez writes it");
    return {archive, zip_discard};
}

auto readerOfEntry(const std::filesystem::path& npz, const std::string& entry) {
    const std::shared_ptr<zip_t> archive = openArchive(npz);
    zip_file_t* opened = zip_fopen(archive.get(), (entry + std::string(arraySuffix)).c_str(), 0);
    if (!opened)
        fail("{}: its array {} cannot be read: {}", printablePath(npz), inQuotes(entry), zip_strerror(archive.get()));
    const std::shared_ptr<zip_file_t> file(opened, [archive](zip_file_t* open) { zip_fclose(open); });
    return [file](std::span<std::uint8_t> memory) {
        return static_cast<std::size_t>(std::max<zip_int64_t>(zip_fread(file.get(), memory.data(), memory.size()), 0));
    };
}

auto readerOfFile(const std::filesystem::path& path) {
    std::FILE* opened = std::fopen(path.c_str(), "rbe");
    if (!opened)
        fail("{}: {}", printablePath(path), std::generic_category().message(errno));
    const std::shared_ptr<std::FILE> file(opened, [](std::FILE* open) { std::fclose(open); });
    return [file](std::span<std::uint8_t> memory) { return std::fread(memory.data(), 1, memory.size(), file.get()); };
}

} // namespace

std::vector<std::string> arraysIn(const std::filesystem::path& npz) {
    const std::shared_ptr<zip_t> archive = openArchive(npz);
    std::vector<std::string> names;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive.get(), 0); ++index) {
        const char* name = zip_get_name(archive.get(), static_cast<zip_uint64_t>(index), 0);
        if (const std::string_view entry = name ? name : ""; entry.ends_with(arraySuffix))
            names.emplace_back(entry.substr(0, entry.size() - arraySuffix.size()));
    }
    return names;
}

ArrayReader::ArrayReader(const std::filesystem::path& file, const std::string& entry) : _name(printablePath(file)) {
    if (entry.empty()) {
        _read = readerOfFile(file);
    } else {
        _name += ", array " + inQuotes(entry);
        _read = readerOfEntry(file, entry);
    }
    const Result<npy::Header> header = npy::readHeader([&](std::size_t size) { return take(size); });
    if (!header)
        fail("{}: {}", _name, header.error().message);
    _header = *header;

    // A file that is cut off is refused now, and not after thousands of samples.
    std::error_code isNoPlainFile;
    const std::uintmax_t size = std::filesystem::file_size(file, isNoPlainFile);
    if (entry.empty() && !isNoPlainFile && size < _position + *type().byteSize())
        fail("{}: the file ends at byte {}, inside the data of its {}", _name, size, toString(type()));
    if (_header.isColumnMajor) {
        _whole = next(*type().shape).data;
        _position = 0;
    }
}

Bytes ArrayReader::take(std::size_t size) {
    if (size > limits::sampleBytes)
        fail("{}: one sample of it is larger than {} MiB", _name, limits::sampleBytes / limits::mebibyte);
    std::size_t given = 0;
    const Bytes bytes = Bytes::allocate(size, [&](std::span<std::uint8_t> memory) { given = _read(memory); });
    _position += given;
    return bytes.slice(0, given);
}

npy::Array ArrayReader::next(const Shape& shape) {
    npy::Header part = _header;
    part.type.shape = shape;
    const std::size_t size = *part.type.byteSize();
    if (_whole) {
        _position += size;
        return {part.type, _whole->slice(_position - size, size)};
    }
    const Bytes data = take(size);
    if (data.size() < size)
        fail("{}: it ends at byte {}, inside the data of its {}", _name, _position, toString(type()));
    return npy::decode(part, data);
}

} // namespace gs
