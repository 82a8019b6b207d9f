#pragma once

#include "core/base/indexed.h"

namespace gs::views {

/// A Partition holds disjoint sets of ids that can be joined (union-find).
template <class Key>
class Partition {
public:
    explicit Partition(std::size_t count) : _sizes(count, 1) {
        for (const Key id : _sizes.ids())
            _leaders.add(id);
    }

    Key leaderOf(Key id) {
        while (_leaders[id] != id) {
            _leaders[id] = _leaders[_leaders[id]];
            id = _leaders[id];
        }
        return id;
    }
    std::size_t sizeOf(Key id) { return _sizes[leaderOf(id)]; }

    /// The smaller of the two leaders' ids leads the joined set.
    void join(Key one, Key other) {
        const auto [kept, lost] = std::minmax({leaderOf(one), leaderOf(other)});
        if (kept == lost)
            return;
        _sizes[kept] += _sizes[lost];
        _leaders[lost] = kept;
    }

private:
    Indexed<Key, Key> _leaders;
    Indexed<Key, std::size_t> _sizes;
};

} // namespace gs::views
