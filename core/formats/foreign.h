#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace gs {

constexpr std::string_view savedModelAdvice =
    "this is a TensorFlow SavedModel, whose weights are in other files. Convert it with "
    "tf.lite.TFLiteConverter.from_saved_model, or freeze it into one GraphDef.";

/// Some kinds of file get mistaken for a model that Graphstep reads. For those, the result says what the file is and
/// what to do about it.
std::optional<std::string_view> explainForeign(std::string_view content, const std::filesystem::path& name);

} // namespace gs
