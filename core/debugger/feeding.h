#pragma once

#include "core/debugger/plan.h"

#include <filesystem>

namespace gs {

struct LoadedFeed {
    Feed tensors;
    std::map<ValueId, std::filesystem::path> files;
};

/// This reads data for the main graph's inputs. Each argument is `NAME=FILE`, or a file for the first input that has
/// none yet.
Result<LoadedFeed> loadFeed(const Model& model, const std::vector<std::string>& arguments);

/// Each file goes to the input that it is named after, or else to the first free one that it fits.
Result<LoadedFeed> matchFeed(const Model& model, const std::vector<std::filesystem::path>& files);

void addFeed(Plan& plan, const LoadedFeed& feed);

} // namespace gs
