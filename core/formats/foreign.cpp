#include "core/formats/foreign.h"

namespace gs {
namespace {

/// A ModelProto starts with field 1, a small version number, and goes on with one of its next few fields.
bool startsLikeOnnx(std::string_view content) {
    constexpr std::string_view followingTags = "\x12\x1a\x22\x28\x32\x3a\x42";
    return content.size() > 2 && content[0] == '\x08' && content[1] > 0 && content[1] < 32 &&
           followingTags.find(content[2]) != std::string_view::npos;
}

} // namespace

std::optional<std::string_view> explainForeign(std::string_view content, const std::filesystem::path& name) {
    const bool isZip = content.starts_with("PK\3\4");
    if (content.starts_with("version https://git-lfs"))
        return "this is a Git LFS pointer, not the model itself. Fetch the model with \"git lfs pull\".";
    if (content.starts_with("\x89HDF") || (isZip && content.find("model.weights.") != std::string_view::npos) ||
        name.extension() == ".keras")
        return "this is a Keras model. Convert it with tf.lite.TFLiteConverter first.";
    if (content.starts_with("\x08\x01\x12") || content.starts_with("saved_model_schema_version") ||
        content.starts_with("meta_graphs"))
        return savedModelAdvice;
    if (startsLikeOnnx(content) || name.extension() == ".onnx")
        return "this is an ONNX model. Convert it to TFLite or Circle first.";
    if (isZip)
        return "this is a zip archive. If it holds a model, unpack it first.";
    if (content.starts_with("<!") || content.starts_with("<html"))
        return "this is a web page, not a model. The download may have gone wrong.";
    if (name.extension() == ".meta")
        return "this is a checkpoint's MetaGraph. Freeze it first, with "
               "tf.compat.v1.graph_util.convert_variables_to_constants.";
    return std::nullopt;
}

} // namespace gs
