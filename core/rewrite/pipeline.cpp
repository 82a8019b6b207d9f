#include "core/rewrite/pipeline.h"

#include <algorithm>

namespace gs {

/// Data for an input that the model does not have in that shape is left out.
Workload RunOptions::workloadFor(const Model& model, SampleProgress progress) const {
    Workload workload{matchFeedToInputs(model, feed), dataSet, {}, std::move(progress)};
    std::erase_if(workload.files.inputs, [&](const auto& entry) { return !workload.feed.contains(entry.first); });
    for (const auto& [input, file] : feedFiles)
        if (workload.feed.contains(input) && std::ranges::count(workload.feedFiles, file.string()) == 0)
            workload.feedFiles.push_back(file.string());
    if (!workload.isReal())
        workload.files.labels.clear();
    return workload;
}

} // namespace gs
