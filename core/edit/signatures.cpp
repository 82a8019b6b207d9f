#include "core/base/words.h"
#include "core/edit/editor.h"
#include "core/formats/tflite/description.h"

namespace gs::edit {
namespace {

std::set<GraphId> graphsRunBy(const Model& model, GraphId entry) {
    std::set<GraphId> reached{entry};
    std::vector<GraphId> pending{entry};
    while (!pending.empty()) {
        const GraphId graph = pending.back();
        pending.pop_back();
        for (const NodeId id : model.nodesOf(graph))
            for (const GraphId called : calledGraphs(model[id]))
                if (reached.insert(called).second)
                    pending.push_back(called);
    }
    return reached;
}

/// Nothing moves between graphs, so the empty main graph gets a copy. The signature then names that.
void copyIntoMainGraph(Editor& editor, Signature& signature) {
    const Model& base = editor.base();
    const GraphId main = editor.graph();
    std::map<ValueId, ValueId> copies{{ValueId(), ValueId()}};
    for (const ValueId id : orderedValues(base, signature.graph)) {
        Value copy = base[id];
        copy.graph = main;
        copies[id] = editor.add(std::move(copy));
        editor.change(copies[id], [&](Value& added) { added.name = base[id].name; });
        editor.declare(copies[id]);
    }
    const auto redirectAll = [&](std::vector<ValueId>& ids) {
        std::ranges::transform(ids, ids.begin(), [&](ValueId id) { return copies.at(id); });
    };
    const auto redirectMention = [&](Attribute& leaf) {
        if (auto* mentioned = leaf.as<ValueId>())
            *mentioned = copies.at(*mentioned);
    };
    for (const ValueId id : base.valuesOf(signature.graph))
        editor.change(copies[id], [&](Value& copy) { copy.quantization.more.changeEachLeaf(redirectMention); });
    for (const NodeId id : base.nodesOf(signature.graph)) {
        Node copy = base[id];
        copy.graph = main;
        for (std::vector<ValueId>* ids : {&copy.operands, &copy.results, &copy.intermediates})
            redirectAll(*ids);
        editor.add(std::move(copy));
    }
    editor.change(main, [&](Graph& graph) {
        graph = base[signature.graph];
        redirectAll(graph.inputs);
        redirectAll(graph.outputs);
    });
    signature.graph = main;
    for (std::vector<Signature::Port>* ports : {&signature.inputs, &signature.outputs})
        for (Signature::Port& port : *ports)
            port.value = copies.at(port.value);
}

} // namespace

Result<Edit> keepSignature(const Model& model, std::string_view key) {
    const std::vector<Signature>& signatures = model.manifest().signatures;
    const auto found = std::ranges::find(signatures, key, &Signature::key);
    if (found == signatures.end()) {
        std::vector<std::string> keys;
        std::ranges::transform(signatures, std::back_inserter(keys),
                               [](const Signature& one) { return inQuotes(one.key); });
        return error("the model has no signature {}. It has {}", inQuotes(key),
                     keys.empty() ? "none" : shortenText(fmt::to_string(fmt::join(keys, ", ")), 400));
    }
    const GraphId main = model.mainGraph();
    return make(model, main, EditKind::KeepSignature, std::string(key), [&](Editor& editor) {
        Signature kept = *found;
        const bool movesUp = kept.graph != main;
        std::set<GraphId> needed = graphsRunBy(model, kept.graph);
        if (movesUp && needed.contains(main))
            fail("its graph runs the main graph, whose place it would take");
        if (movesUp)
            needed.erase(kept.graph);

        Manifest manifest = model.manifest();
        manifest.signatures.clear();
        editor.change(manifest);
        for (const GraphId graph : model.graphs())
            if (!needed.contains(graph))
                editor.clear(graph);
        if (movesUp) {
            copyIntoMainGraph(editor, kept);
            std::erase_if(manifest.metadata,
                          [](const Metadata& entry) { return entry.name == tflite::descriptionMetadataName; });
        }
        for (const GraphId graph : model.graphs())
            if (!needed.contains(graph) && graph != main)
                editor.remove(graph);
        manifest.signatures = {kept};
        editor.change(std::move(manifest));
    });
}

} // namespace gs::edit
