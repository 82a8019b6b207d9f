#pragma once

#include "core/ir/ids.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

namespace gs {

/// A Buffer is memory that is needed from its first time to its last.
struct Buffer {
    /// A kernel's scratch buffer is no tensor.
    ValueId tensor;
    double bytes = 0;
    std::size_t first = std::numeric_limits<std::size_t>::max();
    std::size_t last = 0;
    /// If this is set, the buffer has its place already.
    std::optional<double> offset;

    bool isUnused() const { return first > last; }
    void liveAt(std::size_t time) {
        first = std::min(first, time);
        last = std::max(last, time);
    }
};

/// This places the buffers as TensorFlow Lite Micro does: the largest first, each in the lowest gap that is free for
/// all of its time. The result is the end of the highest.
double bytesToPack(std::vector<Buffer> buffers);

/// The result has the sum of the live buffers for each time.
std::vector<double> liveBytesOverTime(const std::vector<Buffer>& buffers);

} // namespace gs
