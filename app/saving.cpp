#include "app/saving.h"

#include "core/base/words.h"
#include "core/formats/files.h"

#include <QFile>
#include <QSaveFile>

#include <unistd.h>

#include <algorithm>

namespace gs {

Result<void> saveAtomically(const std::filesystem::path& path, const Pieces& pieces) {
    QSaveFile file(QFile::decodeName(path.c_str()));
    const auto write = [&](const Bytes& piece) {
        const auto size = static_cast<qint64>(piece.size());
        return size == 0 || file.write(piece.view().data(), size) == size;
    };
    const auto failed = [&](const std::string& cause) {
        return error("{}: cannot be written: {}", printablePath(path), printable(cause));
    };
    // Committing ignores a failure to flush or to sync, and would put a cut file in the old one's place.
    if (!file.open(QIODevice::WriteOnly) || !std::ranges::all_of(pieces, write) || !file.flush())
        return failed(file.errorString().toStdString());
    if (fsync(file.handle()) != 0 && errno != EINVAL)
        return failed(std::generic_category().message(errno));
    if (!file.commit())
        return failed(file.errorString().toStdString());
    return {};
}

Result<void> makeFolder(const std::filesystem::path& folder) {
    if (std::error_code problem; !std::filesystem::create_directories(folder, problem) && problem)
        return error("{}: cannot be made: {}", printablePath(folder), problem.message());
    return {};
}

} // namespace gs
