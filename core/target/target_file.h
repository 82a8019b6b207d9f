#pragma once

#include "core/target/target.h"

namespace gs {

constexpr const char* targetSuffix = ".gstarget";
constexpr auto builtInTargetNames = std::to_array<std::string_view>({"tflite", "tflite-micro", "ethos-u55"});

/// The word is the name of a built-in target, or a file. An error has the file, the line and the cause.
Result<ChosenTarget> openTarget(const std::string& word);

/// This reads a target again from what it has kept of its files, and needs none of them.
Result<ChosenTarget> restoreTarget(const std::string& origin, const std::map<std::string, std::string>& texts);

/// A C array is meant for this target, unless another is chosen.
const Target& microTarget();

} // namespace gs
