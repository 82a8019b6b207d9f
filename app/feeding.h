#pragma once

#include "core/verify/inputs.h"

#include <filesystem>

namespace gs {

/// Data for the main graph's inputs. Each argument is `NAME=FILE`, or a file for the first input that has none yet.
Result<Feed> loadFeed(const Model& model, const std::vector<std::string>& arguments);

Result<Tensor> loadInput(const Value& input, const std::filesystem::path& path);

} // namespace gs
