#include "core/formats/registry.h"

#include "core/formats/disk.h"
#include "core/formats/graphdef/graphdef.h"
#include "core/formats/onnx/onnx.h"
#include "core/formats/text/text.h"
#include "core/formats/tflite/flavour.h"
#include "core/formats/tflite/tflite.h"
#include "core/ops/onnx/dialect.h"

#include <algorithm>

namespace gs {
namespace {

template <Format format>
bool hasIdentifier(std::string_view content) {
    return content.size() >= 8 && content.substr(4, 4) == tflite::flavourOf(format).identifier;
}

template <Format format>
Result<Opened> readFlatbuffer(const Bytes& content, const std::filesystem::path& /*path*/) {
    return tflite::read(content, format);
}

template <Format format>
Result<Saved> writeFlatbuffer(const Model& model) {
    return tflite::write(model, format);
}

Result<Opened> readGraphDef(const Bytes& content, const std::filesystem::path& /*path*/) {
    return graphdef::read(content);
}

Result<Opened> readTextForm(const Bytes& content, const std::filesystem::path& /*path*/) {
    GS_TRY(model, text::parse(content.view()));
    return Opened{std::move(model), Format::Text, {}};
}

Result<Saved> writeTextForm(const Model& model) {
    return Saved{text::print(model, text::Detail::Exact), {}};
}

Result<Opened> refuseCArray(const Bytes& /*content*/, const std::filesystem::path& /*path*/) {
    return error("Graphstep writes C arrays, but does not read them. Open the .tflite file that it was made of");
}

} // namespace

/// Content is shown to the formats in this order.
std::span<const FileFormat> fileFormats() {
    static const std::vector<FileFormat> formats{
        {.id = Format::TFLite,
         .title = "TFLite",
         .extensions = {".tflite", ".lite"},
         .identifies = hasIdentifier<Format::TFLite>,
         .read = readFlatbuffer<Format::TFLite>,
         .write = writeFlatbuffer<Format::TFLite>},
        {.id = Format::Circle,
         .title = "Circle",
         .extensions = {".circle"},
         .identifies = hasIdentifier<Format::Circle>,
         .read = readFlatbuffer<Format::Circle>,
         .write = writeFlatbuffer<Format::Circle>},
        {.id = Format::GraphDef,
         .title = "GraphDef",
         .extensions = {".pb", ".pbtxt"},
         .identifies = graphdef::looksLikeText,
         .resembles = graphdef::looksLikeBinary,
         .read = readGraphDef,
         .mayLackShapes = true,
         .mostBytes = limits::protobufBytes},
        {.id = Format::Onnx,
         .title = "ONNX",
         .extensions = {".onnx"},
         .identifies = [](std::string_view /*content*/) { return false; },
         .resembles = onnx::looksLikeModel,
         .read = onnx::read,
         .write = onnx::write,
         .onlyDialect = &onnx::dialect(),
         .mayLackShapes = true,
         .mostBytes = limits::protobufBytes},
        {.id = Format::Text,
         .title = "Text form",
         .extensions = {".gsir"},
         .identifies = text::looksLikeModel,
         .read = readTextForm,
         .write = writeTextForm,
         .holdsUnrolledParts = true},
        {.id = Format::CArray,
         .title = "C array",
         .extensions = {".cc", ".cpp"},
         .identifies = [](std::string_view /*content*/) { return false; },
         .read = refuseCArray,
         .write = writeFlatbuffer<Format::TFLite>,
         .isOnlyWritten = true},
    };
    return formats;
}

const FileFormat& info(Format format) {
    return *std::ranges::find(fileFormats(), format, &FileFormat::id);
}

Format usualFormatFor(const Model& model, Format source) {
    const std::set<NodeId>& nodes = model.nodesOf(model.mainGraph());
    for (const FileFormat& format : fileFormats()) {
        const auto isHeld = [&](NodeId id) { return &dialectOf(model[id]) == format.onlyDialect; };
        if (format.onlyDialect && (nodes.empty() ? format.id == source : std::ranges::all_of(nodes, isHeld)))
            return format.id;
    }
    return source == Format::Circle ? Format::Circle : Format::TFLite;
}

const FileFormat* formatWithExtensionOf(const std::filesystem::path& path) {
    for (const FileFormat& format : fileFormats())
        if (std::ranges::any_of(format.extensions, std::bind_front(hasSuffix, path)))
            return &format;
    return nullptr;
}

} // namespace gs
