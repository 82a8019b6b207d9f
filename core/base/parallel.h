#pragma once

#include <cstdint>
#include <functional>

// Work is cut up in the same way on any number of cores, so its results are the same too.
namespace gs {

/// This cuts the range from 0 to `count` into chunks of `chunkSize`, and does them on all cores.
void forEachChunk(std::int64_t count, std::int64_t chunkSize,
                  const std::function<void(std::int64_t begin, std::int64_t end)>& work);

void runSideBySide(const std::function<void()>& first, const std::function<void()>& second);

} // namespace gs
