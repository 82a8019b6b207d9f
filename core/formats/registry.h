#pragma once

#include "core/base/limits.h"
#include "core/formats/format.h"

#include <filesystem>

namespace gs {

class Dialect;

/// A FileFormat is a row of the registry, which is all that the rest of Graphstep knows of a format.
struct FileFormat {
    Format id;
    std::string_view title;
    /// The first extension is the one that a written file gets.
    std::vector<std::string_view> extensions;
    /// This tells whether the content says beyond doubt that it has this format.
    bool (*identifies)(std::string_view content);
    /// This tells whether content without an identifier may well have this format. It is null if there is no telling.
    bool (*resembles)(std::string_view content) = nullptr;
    /// The path tells where the files are that the content refers to.
    Result<Opened> (*read)(const Bytes& content, const std::filesystem::path& path);
    /// The writer is null for a format that Graphstep only reads. That of a C array gives the bytes of the array.
    Result<Saved> (*write)(const Model& model) = nullptr;
    /// If this is set, the format holds the operators of that dialect, and no others.
    const Dialect* onlyDialect = nullptr;
    /// If this is set, the format has operators for the cells and iterations of an unrolling that is half done.
    bool holdsUnrolledParts = false;
    /// If this is set, a file often leaves the shapes of its inputs open, and the user is asked for them.
    bool mayLackShapes = false;
    /// If this is set, the reader only says so.
    bool isOnlyWritten = false;
    /// A larger file with one of the extensions is refused before it is read.
    std::size_t mostBytes = limits::fileBytes;
};

std::span<const FileFormat> fileFormats();
const FileFormat& info(Format format);

/// A model stays in its dialect's format until a part of it is lowered. Any other is TFLite, unless it came as Circle.
Format usualFormatFor(const Model& model, Format source);

/// The result is null if no format has the path's extension.
const FileFormat* formatWithExtensionOf(const std::filesystem::path& path);

} // namespace gs
