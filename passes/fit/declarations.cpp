// These rules change no arithmetic, but only how the file declares it.

#include "core/formats/tflite/tensor.h"
#include "core/ops/tflite/versions.h"
#include "core/target/stored_shapes.h"
#include "passes/common/dimensions.h"
#include "passes/fit/fitting.h"

#include <algorithm>

namespace gs::passes {
namespace {

bool isFirstOfModel(NodeRef node, const Model& model) {
    const std::set<NodeId>& nodes = model.nodesOf(model.mainGraph());
    return !nodes.empty() && node.id() == *nodes.begin();
}

Outcome storeShapes(NodeRef node, Builder& builder) {
    const Model& model = builder.model();
    const ChosenTarget& target = builder.settings().target;
    const bool isAsked = isFirstOfModel(node, model) && (!target || target->hasFixedShapes);
    Rewrite rewrite{.patch = isAsked ? trueStoredShapes(model, UnrankedOutputs::GetShapes) : Patch(),
                    .footprint = {.graph = model.mainGraph()}};
    const auto changesSize = [](const Change<Value>& change) {
        return elementCount(tflite::storedShapeOf(*change.before)) !=
               elementCount(tflite::storedShapeOf(*change.after));
    };
    if (std::ranges::none_of(rewrite.patch.values, changesSize))
        return unrelated(node, "it is not the first operator of a model whose stored shapes are stale");
    // Only running its producer can show that a tensor has the rank that it is given.
    for (const Change<Value>& change : rewrite.patch.values)
        if (!change.before->type.shape && change.before->graph == model.mainGraph() && model.producer(change.id))
            rewrite.footprint.relied.insert(model.producer(change.id));
    return rewrite;
}

Outcome storeInside(NodeRef node, Builder& builder) {
    const ChosenTarget& target = builder.settings().target;
    if (!isFirstOfModel(node, builder.model()) || !builder.manifest().storesDataOutside ||
        (target && !target->needsWeightsInside))
        return unrelated(node, "it is not the first operator of a model whose weights are behind the flatbuffer");
    Manifest manifest = builder.manifest();
    manifest.storesDataOutside = false;
    std::erase_if(manifest.metadata, [](const Metadata& entry) { return entry.name == "buffer_location"; });
    builder.change(std::move(manifest));
    return builder.finish();
}

Outcome takeLowestVersion(NodeRef node, Builder& builder) {
    const Node& stored = builder.model()[node.id()];
    const bool isBuiltin = isKnown(stored.op) && stored.op != Op::Custom;
    if (!isBuiltin || stored.version.value_or(1) <= tflite::lowestVersionFor(builder.model(), stored))
        return unrelated(node, "it has the lowest version that can do its job");
    return builder.replace(node, Draft(node).unversioned());
}

Outcome listLayerNorms(NodeRef layer, Builder& builder) {
    std::vector<ValueRef> operands = layer.operands();
    const std::size_t all = *lstm::slots.layerNorms + lstm::gateCount;
    if (operands.size() >= all)
        return unrelated(layer, "it lists all its operands");
    operands.resize(all);
    return builder.replace(layer, Draft(*layer, operands).standFor(layer));
}

Outcome nameEmptyContainer(NodeRef handle, Builder& builder) {
    if (handle->attributes.has(attr::container.name))
        return unrelated(handle, "it names its container");
    return builder.replace(handle, Draft(handle).set(attr::container, "").standFor(handle));
}

Outcome fixGeometry(NodeRef node, Builder& builder) {
    const Model& model = builder.model();
    const std::vector<ValueId>& operands = model[node.id()].operands;
    std::optional<Draft> draft;
    for (const Slot slot : IdRange<Slot>{operands.size()}) {
        const ValueId id = operands[slot];
        if (!id || !info(node.op()).holdsGeometry(slot) ||
            (model[id].data && model[id].type.element != ElementType::Int64))
            continue;
        const std::optional<Tensor> indices = knownIndices(node[slot], builder);
        if (!indices)
            return miss(Remedy::GiveInputShapes, node, "the model computes its {} while it runs",
                        parameterName(info(node.op()).operands, slot));
        draft = draft.value_or(Draft(node)).set(slot, builder.constant(model[id].name + "/i32", *indices));
    }
    if (!draft)
        return unrelated(node, "its sizes and axes are constants of i32");
    return builder.replace(node, *draft);
}

const Rule storeTrueShapes{
    .name = "store-true-shapes",
    .law = "a dynamic dimension is stored with the size that it has for the stored inputs",
    .propose = storeShapes,
    .example = R"(graph main(x: f32[?,5,4]) -> (y) {
  rows = const i32[2] [-1, 4]
  y: f32[?,4] = RESHAPE(x, rows)
})",
    .guards = {"it is not the first operator of a model whose stored shapes are stale"},
    .handlesState = true,
    .isForWholeGraph = true,
};

const Rule storeWeightsInside{
    .name = "store-weights-inside",
    .law = "a constant is the same in the flatbuffer as behind it",
    .propose = storeInside,
    .example = R"(graph main(x: f32[2]) -> (y) {
  gain = const f32[2] [2, 3]
  y = MUL(x, gain)
}
model {data_outside=true})",
    .guards = {"it is not the first operator of a model whose weights are behind the flatbuffer"},
    .handlesState = true,
    .isForWholeGraph = true,
};

const Rule lowerVersion{
    .name = "lower-version",
    .law = "an operator needs no newer version than its types and options do",
    .propose = takeLowestVersion,
    .example = R"(graph main(x: f32[4]) -> (y) {
  y = ADD@4(x, x)
})",
    .guards = {"it has the lowest version that can do its job"},
};

const Rule listAllOperands{
    .name = "list-all-operands",
    .law = "an LSTM of 20 operands = one of 24 whose layer norms are left out",
    .roots = {Op::UnidirectionalSequenceLSTM},
    .propose = listLayerNorms,
    .example = R"(graph main(x: f32[1,3,2]) -> (y) {
  w = const f32[2,2] random(1)
  b = const f32[2] random(2)
  h = var f32[1,2]
  c = var f32[1,2]
  y = UNIDIRECTIONAL_SEQUENCE_LSTM(x, w, w, w, w, w, w, w, w, _, _, _, b, b, b, b, _, _, h, c) fused_activation_function=TANH
})",
    .guards = {"it lists all its operands"},
    .handlesState = true,
};

const Rule nameContainer{
    .name = "name-container",
    .law = "a variable without a container is in the one with the empty name",
    .roots = {Op::VarHandle},
    .propose = nameEmptyContainer,
    .example = R"(graph main(x: f32[2]) -> (y) {
  handle: resource[] = VAR_HANDLE() shared_name="last"
  ASSIGN_VARIABLE(handle, x)
  y: f32[2] = READ_VARIABLE(handle)
})",
    .guards = {"it names its container"},
    .handlesState = true,
};

const Rule foldGeometry{
    .name = "fold-geometry",
    .law = "sizes and axes that follow from fixed shapes are constants of i32",
    .propose = fixGeometry,
    .example = R"(graph main(x: f32[2,3], level: f32[]) -> (y) {
  shape = SHAPE(x) out_type=INT32
  y: f32[2,3] = FILL(shape, level)
})",
    .guards = {"its sizes and axes are constants of i32", "the model computes its {dims} while it runs"},
};

} // namespace

Rules declarationRules() {
    Rules rules = onlyWhereTheyHelp({lowerVersion, listAllOperands, nameContainer, foldGeometry});
    rules.insert(rules.end(), {storeTrueShapes, storeWeightsInside});
    return rules;
}

} // namespace gs::passes
