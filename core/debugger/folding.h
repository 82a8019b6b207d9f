#pragma once

#include "core/ir/ids.h"

#include <map>
#include <string>

namespace gs {

/// A BlockKey names a block from one step to the next: by the node that was unrolled into it, or by its name scope.
struct BlockKey {
    NodeId origin;
    std::string scope;

    explicit operator bool() const { return origin || !scope.empty(); }
    auto operator<=>(const BlockKey&) const = default;
};

enum class Fold : bool { Open, Closed };

/// The Folding says which blocks are drawn as one card.
struct Folding {
    enum class Others : std::uint8_t {
        /// Large unrollings are closed, and so are the parts of what the user opened, unless the step is about them.
        Automatic,
        Open,
        Closed,
    };

    std::map<BlockKey, Fold> chosen;
    Others others = Others::Automatic;
};

} // namespace gs
