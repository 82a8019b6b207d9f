#pragma once

#include "views/document/workspace.h"

/// `.graphstep` files. docs/workspaces.md has the format.
namespace gs::workspace {

constexpr std::int64_t version = 1;
constexpr const char* suffix = ".graphstep";

Result<Bytes> write(const views::Workspace& workspace);
Result<views::Workspace> read(const Bytes& file);

// Errors of these begin with the file's name.
Result<void> save(const views::Workspace& workspace, const std::filesystem::path& path);
bool isNamedSo(const std::filesystem::path& path);
/// A workspace as it is, or a model as a workspace without a pipeline.
Result<views::Workspace> open(const std::filesystem::path& path);
/// Of a workspace, the model at its cursor.
Result<Model> openModelIn(const std::filesystem::path& path);

} // namespace gs::workspace
