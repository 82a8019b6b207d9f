#include "core/target/packing.h"

#include <map>
#include <numeric>

namespace gs {
namespace {

/// Placed buffers are listed under each stretch of so many operators in which they are live.
constexpr std::size_t timesPerStretch = 32;
/// Beyond this many comparisons, the peak of the live buffers must do as an estimate.
constexpr std::size_t mostComparisons = 200'000'000;

double lowestGapFor(const Buffer& buffer, std::vector<const Buffer*>& neighbours) {
    std::ranges::sort(neighbours, {}, &Buffer::offset);
    double free = 0;
    for (const Buffer* neighbour : neighbours) {
        if (*neighbour->offset - free >= buffer.bytes)
            break;
        free = std::max(free, *neighbour->offset + neighbour->bytes);
    }
    return free;
}

} // namespace

double bytesToPack(std::vector<Buffer> buffers) {
    // Of two that are equally large, the later one goes first.
    std::ranges::reverse(buffers);
    std::ranges::stable_sort(buffers, std::greater(),
                             [](const Buffer& buffer) { return std::pair(buffer.offset.has_value(), buffer.bytes); });
    std::map<std::size_t, std::vector<const Buffer*>> placed;
    std::size_t comparisons = 0;
    double end = 0;
    for (Buffer& buffer : buffers) {
        const std::size_t firstStretch = buffer.first / timesPerStretch;
        std::vector<const Buffer*> neighbours;
        for (std::size_t stretch = firstStretch; stretch <= buffer.last / timesPerStretch; ++stretch) {
            for (const Buffer* other : placed[stretch]) {
                const bool isSeenAlready = stretch > firstStretch && other->first / timesPerStretch < stretch;
                if (!isSeenAlready && other->first <= buffer.last && buffer.first <= other->last)
                    neighbours.push_back(other);
            }
            comparisons += placed[stretch].size() + 1;
            placed[stretch].push_back(&buffer);
        }
        if (comparisons > mostComparisons)
            return std::ranges::max(liveBytesOverTime(buffers));
        if (!buffer.offset)
            buffer.offset = lowestGapFor(buffer, neighbours);
        end = std::max(end, *buffer.offset + buffer.bytes);
    }
    return end;
}

std::vector<double> liveBytesOverTime(const std::vector<Buffer>& buffers) {
    std::vector<double> changes{0};
    for (const Buffer& buffer : buffers) {
        changes.resize(std::max(changes.size(), buffer.last + 2));
        changes[buffer.first] += buffer.bytes;
        changes[buffer.last + 1] -= buffer.bytes;
    }
    changes.pop_back();
    std::partial_sum(changes.begin(), changes.end(), changes.begin());
    return changes;
}

} // namespace gs
