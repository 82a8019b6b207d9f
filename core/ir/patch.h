#pragma once

#include "core/ir/entities.h"

#include <memory>

namespace gs {

template <class T>
using Shared = std::shared_ptr<const T>;

template <class T>
Shared<T> share(T entity) {
    return std::make_shared<const T>(std::move(entity));
}

/// One thing added (no `before`), removed (no `after`) or changed.
template <class T>
struct Change {
    Id<T> id;
    Shared<T> before;
    Shared<T> after;
};

enum class Side : std::uint8_t { Before, After };

template <class T>
const Shared<T>& on(Side side, const Change<T>& change) {
    return side == Side::Before ? change.before : change.after;
}

/// A reversible change to a model, and the only kind there is. Each id appears at most once.
struct Patch {
    std::vector<Change<Node>> nodes;
    std::vector<Change<Value>> values;
    std::vector<Change<Graph>> graphs;
    std::optional<Change<Manifest>> manifest;

    bool empty() const { return nodes.empty() && values.empty() && graphs.empty() && !manifest; }
};

/// The one patch that does what these do in turn.
Patch composePatches(std::span<const Patch* const> patches);

} // namespace gs
