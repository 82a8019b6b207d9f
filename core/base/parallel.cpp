#include "core/base/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>

namespace gs {

void forEachChunk(std::int64_t count, std::int64_t chunkSize,
                  const std::function<void(std::int64_t, std::int64_t)>& work) {
    const std::int64_t chunks = (count + chunkSize - 1) / chunkSize;
    if (chunks == 1)
        return work(0, count);
    tbb::parallel_for(std::int64_t{0}, chunks,
                      [&](std::int64_t chunk) { work(chunk * chunkSize, std::min(count, (chunk + 1) * chunkSize)); });
}

void runSideBySide(const std::function<void()>& first, const std::function<void()>& second) {
    tbb::parallel_invoke(first, second);
}

} // namespace gs
