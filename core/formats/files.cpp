#include "core/formats/files.h"

#include "core/formats/foreign.h"

namespace gs {
namespace {

Result<Opened> readAs(const FileFormat& format, const Bytes& content, const std::filesystem::path& name) {
    return format.read(content, name).map_error([&](const Error& cause) { return errorInFile(name, cause); });
}

/// Old TFLite files have no identifier, so content that nothing else claims is tried as a flatbuffer.
Result<Opened> readAsFlatbuffer(const FileFormat& format, const Bytes& content, const std::filesystem::path& name) {
    if (Result<Opened> opened = format.read(content, name))
        return opened;
    if (content.size() < 8)
        return error("{}: the file ends at byte {}, inside its header. It may be an incomplete download.",
                     printablePath(name), content.size());
    return error(
        "{}: this is not a TFLite, Circle, ONNX, GraphDef or .gsir model: bytes 4 to 7 are neither TFL3 nor CIR0",
        printablePath(name));
}

} // namespace

Result<Opened> readModel(const Bytes& content, const std::filesystem::path& name) {
    if (content.empty())
        return error("{}: the file is empty", printablePath(name));
    for (const FileFormat& format : fileFormats())
        if (format.identifies(content.view()))
            return readAs(format, content, name);
    if (const auto explanation = explainForeign(content.view(), name))
        return error("{}: {}", printablePath(name), *explanation);
    for (const FileFormat& format : fileFormats())
        if (format.resembles && format.resembles(content.view()))
            return readAs(format, content, name);

    const FileFormat* named = formatWithExtensionOf(name);
    const FileFormat& presumed = named ? *named : info(Format::TFLite);
    const bool isFlatbuffer = presumed.id == Format::TFLite || presumed.id == Format::Circle;
    return isFlatbuffer ? readAsFlatbuffer(presumed, content, name) : readAs(presumed, content, name);
}

Result<Opened> openModel(const std::filesystem::path& path) {
    std::error_code unreadable;
    if (std::filesystem::exists(path / "saved_model.pb", unreadable))
        return error("{}: {}", printablePath(path), savedModelAdvice);
    const FileFormat* named = formatWithExtensionOf(path);
    GS_TRY(content, readFile(path, named ? named->mostBytes : limits::fileBytes));
    return readModel(content, path);
}

Result<Format> formatFor(const std::filesystem::path& path) {
    if (const FileFormat* named = formatWithExtensionOf(path); named && named->write)
        return named->id;
    std::vector<std::string_view> extensions;
    for (const FileFormat& format : fileFormats())
        if (format.write)
            extensions.push_back(format.extensions[0]);
    return error("{}: the name must end in {} or {}, which picks the format", printablePath(path),
                 fmt::join(extensions.begin(), extensions.end() - 1, ", "), extensions.back());
}

Result<Saved> writeModel(const Model& model, Format format) {
    if (const auto& unreadable = model.manifest().unreadable; !unreadable.empty())
        return error("saving would lose what a newer schema added, and Graphstep cannot read: {}", unreadable[0]);
    if (!info(format).write)
        return error("Graphstep reads {}, but does not write it", info(format).title);
    return info(format).write(model);
}

} // namespace gs
