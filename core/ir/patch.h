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

/// A Change adds one thing (it has no `before`), removes it (it has no `after`) or replaces it.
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

/// A Patch is a reversible change to a model, and the only way to change one. Each id appears at most once.
struct Patch {
    std::vector<Change<Node>> nodes;
    std::vector<Change<Value>> values;
    std::vector<Change<Graph>> graphs;
    std::optional<Change<Manifest>> manifest;

    bool empty() const { return nodes.empty() && values.empty() && graphs.empty() && !manifest; }
};

/// The result is one patch that does what the given ones do in turn.
Patch composePatches(std::span<const Patch* const> patches);

} // namespace gs
