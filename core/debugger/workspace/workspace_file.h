#pragma once

#include "core/debugger/registry.h"
#include "core/debugger/workspace.h"

#include <stop_token>

/// These functions write and read `.graphstep` files. docs/workspaces.md has the format.
namespace gs::workspace {

constexpr std::int64_t version = 2;
constexpr const char* suffix = ".graphstep";

Result<Bytes> write(const Workspace& workspace);
/// The registry gets the user's rules that the file brings along.
Result<Workspace> read(const Bytes& file, PassRegistry& registry);

bool hasWorkspaceSuffix(const std::filesystem::path& path);

// The errors of these two begin with the file's name.
Result<void> save(const Workspace& workspace, const std::filesystem::path& path, const std::stop_token& stop = {});
/// A model is opened as a workspace without a pipeline.
Result<Workspace> open(const std::filesystem::path& path, PassRegistry& registry);

} // namespace gs::workspace
