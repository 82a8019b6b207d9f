#include "core/formats/disk.h"

#include "core/base/words.h"

#include <cstdio>
#include <fstream>
#include <functional>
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

void writeStream(const fs::path& target, const Pieces& pieces, const std::stop_token& stop) {
    const FileHandle stream(std::fopen(target.c_str(), "wbe"), std::fclose);
    if (!stream)
        failWithErrno();
    writePieces(stream.get(), pieces, stop);
}

std::string spellLimit(std::size_t bytes) {
    constexpr std::size_t gibibyte = 1024 * limits::mebibyte;
    return bytes % gibibyte == 0 ? fmt::format("{} GiB", bytes / gibibyte)
                                 : fmt::format("{} MiB", bytes / limits::mebibyte);
}

Bytes readRegularFile(const fs::path& path, std::size_t mostBytes) {
    std::error_code problem;
    const std::uintmax_t size = fs::file_size(path, problem);
    if (problem)
        fail("cannot be read: {}", problem.message());
    if (size > mostBytes)
        fail("the file has {} bytes; the limit is {}", size, spellLimit(mostBytes));

    std::ifstream file(path, std::ios::binary);
    Bytes content = Bytes::allocate(size, [&](std::span<std::uint8_t> memory) {
        file.read(reinterpret_cast<char*>(memory.data()), static_cast<std::streamsize>(memory.size()));
    });
    if (!file)
        fail("cannot be read: {}", file.eof() ? "it shrank meanwhile" : std::generic_category().message(errno));
    return content;
}

/// A pipe does not tell its size, so one that never ends is cut off at a lower limit.
Bytes readPipe(const fs::path& path, std::size_t mostBytes) {
    mostBytes = std::min(mostBytes, 2048 * limits::mebibyte);
    std::ifstream pipe(path, std::ios::binary);
    Pieces chunks;
    for (std::size_t size = 0; pipe;) {
        std::string chunk(limits::mebibyte, '\0');
        pipe.read(chunk.data(), std::ssize(chunk));
        chunk.resize(static_cast<std::size_t>(pipe.gcount()));
        size += chunk.size();
        if (size > mostBytes)
            fail("the pipe brings more than the limit of {}", spellLimit(mostBytes));
        chunks.push_back(Bytes::from(std::move(chunk)));
    }
    if (!pipe.eof())
        fail("cannot be read: {}", std::generic_category().message(errno));
    return joinPieces(chunks);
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

bool hasSuffix(const fs::path& path, std::string_view suffix) {
    return equalIgnoringCase(path.extension().string(), suffix);
}

Result<Bytes> readFile(const fs::path& path, std::size_t mostBytes) {
    std::error_code problem;
    const auto read = fs::is_fifo(path, problem) ? readPipe : readRegularFile;
    return capture([&] { return read(path, mostBytes); }).map_error(std::bind_front(errorInFile, path));
}

Result<void> saveAtomically(const fs::path& path, const Pieces& pieces, const std::stop_token& stop) {
    const auto save = [&] {
        if (std::error_code problem; fs::is_other(path, problem))
            writeStream(path, pieces, stop);
        else
            replaceFile(followLinks(path), pieces, stop);
    };
    if (const Result<void> saved = capture(save); !saved)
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
