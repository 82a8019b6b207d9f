#include "core/formats/tflite/runtime_version.h"

#include "core/ops/dialect.h"
#include "core/ops/tflite/versions.h"

#include <algorithm>

namespace gs::tflite {
namespace {

constexpr std::string_view runtimeVersionName = "min_runtime_version";

/// TensorFlow's tools rewrite the entry in place, and expect this much room.
constexpr std::size_t runtimeVersionBytes = 16;

Release releaseNeededBy(const Model& model) {
    std::set<std::pair<Op, std::int32_t>> used;
    for (const GraphId graph : model.graphs())
        for (const NodeId id : model.nodesOf(graph))
            used.emplace(model[id].op, versionOf(model, model[id]).value_or(0));
    Release needed{};
    for (const auto& [op, version] : used)
        needed = std::max(needed, firstReleaseWith(op, version));
    return needed;
}

} // namespace

void raiseRuntimeVersion(const Model& model, std::vector<Metadata>& metadata) {
    if (!hasNewOperators(model))
        return;
    const Release needed = releaseNeededBy(model);
    std::string text = fmt::format("{}", fmt::join(needed, "."));
    text.resize(runtimeVersionBytes);

    const auto entry =
        std::ranges::find_if(metadata, [](const Metadata& one) { return one.name == runtimeVersionName; });
    if (entry != metadata.end() && parseRelease(entry->data.view()) < needed)
        entry->data = Bytes::from(std::move(text));
    else if (entry == metadata.end() && needed != Release{})
        metadata.push_back({std::string(runtimeVersionName), Bytes::from(std::move(text)), std::nullopt});
}

} // namespace gs::tflite
