#include "core/formats/files.h"

#include "core/base/limits.h"
#include "core/base/words.h"
#include "core/formats/foreign.h"
#include "core/formats/graphdef/graphdef.h"
#include "core/formats/text/text.h"
#include "core/formats/tflite/dialect.h"
#include "core/formats/tflite/tflite.h"

#include <fstream>

namespace gs {
namespace {

std::optional<Format> identifiedFormat(std::string_view content) {
    for (const tflite::Dialect& dialect : {tflite::tfliteDialect, tflite::circleDialect})
        if (content.size() >= 8 && content.substr(4, 4) == dialect.identifier)
            return dialect.format;
    if (graphdef::looksLikeText(content))
        return Format::GraphDef;
    return text::looksLikeModel(content) ? std::optional(Format::Text) : std::nullopt;
}

Result<Opened> readAs(Format format, const Bytes& content, const std::filesystem::path& name) {
    const auto naming = [&](const Error& cause) {
        const bool startsWithLine = format == Format::GraphDef && std::isdigit(cause.message[0]) != 0;
        return Error{fmt::format("{}:{}{}", printablePath(name), startsWithLine ? "" : " ", cause.message)};
    };
    if (format != Format::Text)
        return (format == Format::GraphDef ? graphdef::read(content) : tflite::read(content, format)).map_error(naming);
    Result<Model> model = text::parse(content.view());
    if (!model)
        return error("{}:{}", printablePath(name), model.error().message);
    return Opened{std::move(*model), Format::Text, {}};
}

} // namespace

std::string printablePath(const std::filesystem::path& path) {
    return printable(path.string());
}

Result<Bytes> readFile(const std::filesystem::path& path, std::size_t mostBytes) {
    std::error_code problem;
    const std::uintmax_t size = std::filesystem::file_size(path, problem);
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

Result<Opened> readModel(const Bytes& content, const std::filesystem::path& name) {
    if (content.empty())
        return error("{}: the file is empty", printablePath(name));
    if (const auto format = identifiedFormat(content.view()))
        return readAs(*format, content, name);
    if (const auto explanation = explainForeign(content.view(), name))
        return error("{}: {}", printablePath(name), *explanation);
    if (name.extension() == ".pb" || name.extension() == ".pbtxt" || graphdef::looksLikeBinary(content.view()))
        return readAs(Format::GraphDef, content, name);
    const Format presumed = formatFor(name).value_or(Format::TFLite);
    Result<Opened> opened = readAs(presumed, content, name);
    if (opened || presumed == Format::Text)
        return opened;
    if (content.size() < 8)
        return error("{}: the file ends at byte {}, inside its header. It may be an incomplete download.",
                     printablePath(name), content.size());
    return error("{}: this is not a TFLite, Circle, GraphDef or .gsir model: bytes 4 to 7 are neither TFL3 nor CIR0",
                 printablePath(name));
}

Result<Opened> openModel(const std::filesystem::path& path) {
    std::error_code unreadable;
    if (std::filesystem::exists(path / "saved_model.pb", unreadable))
        return error("{}: {}", printablePath(path), savedModelAdvice);
    GS_TRY(content, readFile(path));
    return readModel(content, path);
}

Result<Format> formatFor(const std::filesystem::path& path) {
    for (const auto& [extension, format] :
         {std::pair{".tflite", Format::TFLite}, {".circle", Format::Circle}, {".gsir", Format::Text}})
        if (path.extension() == extension)
            return format;
    return error("{}: the name must end in .tflite, .circle or .gsir, which picks the format", printablePath(path));
}

Result<Saved> writeModel(const Model& model, Format format) {
    if (const auto& unreadable = model.manifest().unreadable; !unreadable.empty())
        return error("saving would lose what a newer schema added, and Graphstep cannot read: {}", unreadable[0]);
    if (format == Format::Text)
        return Saved{text::print(model, text::Detail::Exact), {}};
    return tflite::write(model, format);
}

} // namespace gs
