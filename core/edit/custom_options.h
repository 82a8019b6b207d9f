#pragma once

#include "core/edit/edits.h"

/// Most custom operators keep their options in a FlexBuffers map, whose entries have names.
namespace gs::edit {

struct CustomOption {
    /// Neither of these two is safe to print as it is.
    std::string name;
    std::string value;
    /// Numbers, truth values and texts can be typed.
    bool isEditable = false;
};

/// The result is empty unless the node's custom options are such a map.
std::vector<CustomOption> customOptionsOf(const Node& node);

/// The option keeps its type, and all others stay as they are.
Result<Edit> setCustomOption(const Model& model, NodeId id, const std::string& name, const std::string& typed);

} // namespace gs::edit
