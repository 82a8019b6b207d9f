#pragma once

#include "core/rewrite/pipeline.h"

namespace gs {

/// These are the values of --inputs, --outputs, --rename, --channels-last, --signature and --pin as they were typed,
/// since only the model tells where a name ends.
struct PortOptions {
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::vector<std::string> renamings;
    /// An empty list of names stands for all ports that have their channels first.
    std::vector<std::string> turnings;
    std::optional<std::string> signature;
    std::vector<std::string> pins;

    bool operator==(const PortOptions&) const = default;
    bool empty() const { return *this == PortOptions(); }
};

/// This makes the edits that the options ask for, and applies them to the model.
Result<Edits> makePortEdits(const PortOptions& options, Model& model);

} // namespace gs
