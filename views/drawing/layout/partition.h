#pragma once

#include "core/base/indexed.h"

namespace gs::views {

/// Sets of ids that can be joined.
template <class Key>
class Partition {
public:
    explicit Partition(std::size_t count) : _sizes(count, 1) {
        for (const Key id : _sizes.ids())
            _leaders.add(id);
    }

    Key leaderOf(Key id) {
        while (_leaders[id] != id)
            id = _leaders[id] = _leaders[_leaders[id]];
        return id;
    }
    std::size_t sizeOf(Key id) { return _sizes[leaderOf(id)]; }

    /// The lesser leader leads both.
    void join(Key one, Key other) {
        const auto [kept, lost] = std::minmax({leaderOf(one), leaderOf(other)});
        _sizes[kept] += kept == lost ? 0 : _sizes[lost];
        _leaders[lost] = kept;
    }

private:
    Indexed<Key, Key> _leaders;
    Indexed<Key, std::size_t> _sizes;
};

} // namespace gs::views
