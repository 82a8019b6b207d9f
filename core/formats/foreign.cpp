#include "core/formats/foreign.h"

#include "core/formats/disk.h"

namespace gs {

std::optional<std::string_view> explainForeign(std::string_view content, const std::filesystem::path& name) {
    const bool isZip = content.starts_with("PK\3\4");
    if (content.starts_with("version https://git-lfs"))
        return "this is a Git LFS pointer, not the model itself. Fetch the model with \"git lfs pull\".";
    if (content.starts_with("\x89HDF") || (isZip && content.find("model.weights.") != std::string_view::npos) ||
        hasSuffix(name, ".keras"))
        return "this is a Keras model. Convert it with tf.lite.TFLiteConverter first.";
    if (content.starts_with("\x08\x01\x12") || content.starts_with("saved_model_schema_version") ||
        content.starts_with("meta_graphs"))
        return savedModelAdvice;
    if (content.size() >= 8 && content.substr(4, 4) == "ORTM")
        return "this is in onnxruntime's own format. Open the .onnx file that it was made of.";
    if (isZip && content.find("/data.pkl") != std::string_view::npos)
        return "this is a PyTorch file. Export it with torch.onnx.export first.";
    if (content.starts_with("\x1f\x8b"))
        return "this is a gzip file. Unpack it first, with gunzip, or with tar if it is an archive.";
    // A bundle may have padding in front, which aligns the models in it.
    if (hasSuffix(name, ".task") || content.starts_with(std::string_view("\0\0PK\3\4", 6)))
        return "this is a MediaPipe task bundle, a zip archive of models. Unzip it, and open one of its .tflite files.";
    if (isZip)
        return "this is a zip archive. If it holds a model, unpack it first.";
    if (content.starts_with("<!") || content.starts_with("<html"))
        return "this is a web page, not a model. The download may have gone wrong.";
    if (hasSuffix(name, ".meta"))
        return "this is a checkpoint's MetaGraph. Freeze it first, with "
               "tf.compat.v1.graph_util.convert_variables_to_constants.";
    return std::nullopt;
}

} // namespace gs
