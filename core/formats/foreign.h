#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace gs {

/// What the file is and what to do about it, if it is of a kind that gets mistaken for a model of ours.
std::optional<std::string_view> explainForeign(std::string_view content, const std::filesystem::path& name);

} // namespace gs
