#include "core/debugger/stripping.h"

#include "core/ops/cone.h"

#include <algorithm>

namespace gs {
namespace {

constexpr std::string_view debugIndex = "debug_metadata_index";

bool isForDebugging(const Metadata& entry) {
    constexpr auto names =
        std::to_array<std::string_view>({"debug_metadata", "CONVERSION_METADATA", "ONE_source_table", "ONE_op_table"});
    return entry.name && std::ranges::count(names, *entry.name) > 0;
}

template <class T, class Strip>
void addStripped(std::vector<Change<T>>& changes, const Model& model, Id<T> id, Strip strip) {
    T stripped = model[id];
    strip(stripped);
    if (stripped != model[id])
        changes.push_back({id, model.find(id), share(std::move(stripped))});
}

void stripTensor(Value& tensor) {
    tensor.name.clear();
    tensor.details.erase("has_name");
    // Without a scale, some old kernels go by the range.
    if (!tensor.quantization.scale.empty())
        for (const char* end : {"min", "max"})
            tensor.quantization.more.erase(end);
}

} // namespace

Patch stripDebugData(const Model& model) {
    const std::set<GraphId> entries = entriesOf(model);
    Patch patch;
    for (const GraphId graph : model.graphs()) {
        for (const ValueId id : model.valuesOf(graph))
            if (!model.isPort(id) || !entries.contains(graph))
                addStripped(patch.values, model, id, stripTensor);
        for (const NodeId id : model.nodesOf(graph))
            addStripped(patch.nodes, model, id, [](Node& node) { node.details.erase(debugIndex); });
        addStripped(patch.graphs, model, graph, [&](Graph& stripped) {
            stripped.details.erase(debugIndex);
            if (!entries.contains(graph))
                stripped.name.clear();
        });
    }
    Manifest manifest = model.manifest();
    manifest.description.clear();
    std::erase_if(manifest.metadata, isForDebugging);
    patch.manifest = {{}, share(model.manifest()), share(std::move(manifest))};
    return patch;
}

} // namespace gs
