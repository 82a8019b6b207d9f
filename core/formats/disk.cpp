#include "core/formats/disk.h"

#include "core/base/words.h"

#include <cstdio>
#include <fstream>
#include <random>
#include <unistd.h>

namespace gs {
namespace {

namespace fs = std::filesystem;
using FileHandle = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void failWithErrno() {
    fail("{}", std::generic_category().message(errno));
}

void writePieces(std::FILE* file, const Pieces& pieces, const std::stop_token& stop) {
    // A stop is noticed between two chunks.
    constexpr std::size_t chunkBytes = 16 * limits::mebibyte;
    for (const Bytes& piece : pieces) {
        for (std::size_t offset = 0; offset < piece.size() && !stop.stop_requested(); offset += chunkBytes) {
            const std::size_t size = std::min(chunkBytes, piece.size() - offset);
            if (std::fwrite(piece.data() + offset, 1, size, file) != size)
                failWithErrno();
        }
    }
    // Some kinds of file cannot be synced, and say so with EINVAL.
    if (std::fflush(file) != 0 || (fsync(fileno(file)) != 0 && errno != EINVAL))
        failWithErrno();
    if (stop.stop_requested())
        fail("it was cancelled");
}

/// A link keeps pointing at the file, even at one that is not there yet.
fs::path followLinks(fs::path path) {
    constexpr int mostLinks = 40;
    std::error_code problem;
    for (int count = 0; count < mostLinks && fs::is_symlink(path, problem); ++count)
        path = path.parent_path() / fs::read_symlink(path, problem);
    return path;
}

void replaceFile(const fs::path& target, const Pieces& pieces, const std::stop_token& stop) {
    std::error_code problem;
    const fs::file_status old = fs::status(target, problem);
    if (fs::is_directory(old))
        fail("it is a folder");
    if (fs::exists(old) && access(target.c_str(), W_OK) != 0)
        failWithErrno();

    const fs::path draft = target.parent_path() / fmt::format(".graphstep-{:08x}", std::random_device()());
    const FileHandle file(std::fopen(draft.c_str(), "wbxe"), std::fclose);
    if (!file)
        failWithErrno();
    if (fs::exists(old))
        fs::permissions(draft, old.permissions(), problem);
    const Result<void> written = capture([&] {
        writePieces(file.get(), pieces, stop);
        if (std::rename(draft.c_str(), target.c_str()) != 0)
            failWithErrno();
    });
    if (!written)
        fs::remove(draft, problem);
    orFail(written);
}

} // namespace

std::string printablePath(const fs::path& path) {
    return printable(path.string());
}

Error errorInFile(const fs::path& path, Error cause) {
    cause.message = fmt::format("{}:{}{}", printablePath(path), cause.position ? "" : " ", cause.message);
    cause.position.reset();
    return cause;
}

Result<Bytes> readFile(const fs::path& path, std::size_t mostBytes) {
    std::error_code problem;
    const std::uintmax_t size = fs::file_size(path, problem);
    if (problem)
        return error("{}: cannot be read: {}", printablePath(path), problem.message());
    if (const bool isLarge = mostBytes >> 30 > 0; size > mostBytes)
        return error("{}: the file has {} bytes; the limit is {} {}", printablePath(path), size,
                     mostBytes >> (isLarge ? 30 : 20), isLarge ? "GiB" : "MiB");

    std::ifstream file(path, std::ios::binary);
    Bytes content = Bytes::allocate(size, [&](std::span<std::uint8_t> memory) {
        file.read(reinterpret_cast<char*>(memory.data()), static_cast<std::streamsize>(memory.size()));
    });
    if (!file)
        return error("{}: cannot be read: {}", printablePath(path),
                     file.eof() ? "it shrank meanwhile" : std::generic_category().message(errno));
    return content;
}

Result<void> saveAtomically(const fs::path& path, const Pieces& pieces, const std::stop_token& stop) {
    if (const Result<void> saved = capture([&] { replaceFile(followLinks(path), pieces, stop); }); !saved)
        return error("{}: cannot be written: {}", printablePath(path), saved.error().message);
    return {};
}

Result<void> makeFolder(const fs::path& folder) {
    std::error_code problem;
    fs::create_directories(folder, problem);
    if (problem)
        return error("{}: cannot be made: {}", printablePath(folder), problem.message());
    return {};
}

} // namespace gs
