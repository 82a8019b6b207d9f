#include "app/saving.h"

#include "core/base/words.h"
#include "core/formats/files.h"

#include <QFile>
#include <QSaveFile>

#include <algorithm>

namespace gs {

Result<void> saveAtomically(const std::filesystem::path& path, const Pieces& pieces) {
    QSaveFile file(QFile::decodeName(path.c_str()));
    const auto write = [&](const Bytes& piece) {
        const auto size = static_cast<qint64>(piece.size());
        return size == 0 || file.write(piece.view().data(), size) == size;
    };
    if (!file.open(QIODevice::WriteOnly) || !std::ranges::all_of(pieces, write) || !file.commit())
        return error("{}: cannot be written: {}", shown(path), printable(file.errorString().toStdString()));
    return {};
}

} // namespace gs
