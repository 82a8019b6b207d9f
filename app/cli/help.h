#pragma once

#include "core/debugger/registry.h"

namespace gs::cli {

struct Flag {
    const char* name;
    /// The value's name is empty for a flag that takes none.
    const char* valueName;
    const char* help;
    const char* letter = nullptr;

    bool hasOptionalValue() const {
        return std::string_view(valueName).starts_with('[') && std::string_view(valueName).ends_with(']');
    }
};

/// The result has every flag. Those of a run's options come from the debugger's table.
std::vector<Flag> allFlags();

std::string helpText();
/// The text lists the catalog and then the user's own passes, each with its rules.
std::string passList(const PassRegistry& registry, std::span<const Pass* const> own);

} // namespace gs::cli
