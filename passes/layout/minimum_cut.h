#pragma once

#include <span>
#include <vector>

namespace gs::passes {

/// A Net ties some items together. It costs its weight if they do not all end up on one side.
struct Net {
    std::vector<std::size_t> items;
    /// The net is also tied to something that is always chosen.
    bool hasChosenEnd = false;
    /// The net is also tied to something that is never chosen.
    bool hasOtherEnd = false;
    int weight = 1;
};

/// A Choice says for each item whether it is chosen.
using Choice = std::vector<bool>;

int costOf(std::span<const Net> nets, const Choice& choice);

/// Of all choices with the lowest cost, the result is the one with the fewest items.
Choice cheapestChoice(std::span<const Net> nets, std::size_t itemCount);

} // namespace gs::passes
