#pragma once

#include "core/rewrite/rule.h"

#include <filesystem>

namespace gs {

/// In the order in which they are best run.
std::span<const Pass> passCatalog();

/// The error suggests the nearest name.
Result<const Pass*> passNamed(std::string_view name, std::span<const Pass* const> own = {});

Result<const Rule*> ruleNamed(std::string_view name, std::span<const Pass* const> own = {});
/// A user's rule file, whose name must not be that of a built-in pass.
Result<const Pass*> openOwnPass(const std::filesystem::path& path);
/// Has no rules. It holds the steps that are made by hand where there is no other pass.
const Pass& byHandPass();
/// Turns the cells and iterations that a half-done unrolling leaves into operators that files have.
const Pass& finishingPass();
bool needsFinishing(const Model& model);

/// The passes that have something to do in the model, or something to explain.
std::vector<const Pass*> suggestedPasses(const Model& model);

} // namespace gs
