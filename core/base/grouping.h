#pragma once

#include <functional>
#include <map>
#include <vector>

namespace gs {

/// Items with equal keys come together, and the groups keep the order of their first items.
template <class Items, class KeyOf>
auto groupBy(const Items& items, KeyOf keyOf) {
    using Item = typename Items::value_type;
    using Key = std::decay_t<std::invoke_result_t<KeyOf, const Item&>>;
    std::vector<std::vector<const Item*>> groups;
    std::map<Key, std::size_t> places;
    for (const Item& item : items) {
        const auto [place, isNew] = places.try_emplace(std::invoke(keyOf, item), groups.size());
        if (isNew)
            groups.emplace_back();
        groups[place->second].push_back(&item);
    }
    return groups;
}

} // namespace gs
