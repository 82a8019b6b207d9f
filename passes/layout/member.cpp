#include "passes/layout/member.h"

#include "core/ir/elements.h"
#include "core/ops/axes.h"
#include "core/ops/dialect.h"
#include "core/ops/inference.h"
#include "passes/common/weights.h"
#include "passes/layout/moves.h"

#include <algorithm>

namespace gs::passes {
namespace {

constexpr const char* tooLittleKnown = "its axes or bounds are known only when the model runs";

/// A reshape can be turned if the axes that it joins or splits stay side by side.
Result<Member> turnReshape(const Model& model, NodeId id, GivenSide side, const Permutation& order) {
    const std::optional<Move> move = moveOf(model, id);
    if (!move)
        return error(tooLittleKnown);
    const Shape& input = *model[move->input].type.shape;
    const bool isDataGiven = side == GivenSide::Data;
    const auto given = Rearrangement::of(isDataGiven ? input : move->resultShape);
    const auto turned = given ? given->transposed(order) : std::nullopt;
    const Shape& other = isDataGiven ? move->resultShape : input;
    if (!turned || !turned->reshaped(other) || !Rearrangement::of(input) ||
        isStatic(input) != isStatic(move->resultShape))
        return error(tooLittleKnown);
    const std::optional<Permutation> otherOrder = turned->asTransposeOf(other);
    if (!otherOrder)
        return error("it joins or splits axes that the Transpose reorders");
    const Reordering reordering{isDataGiven ? order : *otherOrder, isDataGiven ? *otherOrder : order};
    return Member{id, reordering, true, {reshape::input}};
}

Result<void> hasTurnableTensors(const Model& model, const Member& member) {
    const Node& node = model[member.node];
    const Permutation& order = member.reordering.dataOrder;
    std::vector<ValueId> computed = node.results;
    for (const Slot slot : member.dataSlots) {
        const ValueId operand = node.operands[slot];
        if (areMovableWeights(model, operand))
            continue;
        const std::optional<Shape>& shape = model[operand].type.shape;
        if (!shape || shape->size() > order.size())
            return error(tooLittleKnown);
        if (shape->size() < order.size() && needsTranspose(paddedToRank(*shape, order.size()), order))
            return error("it broadcasts an operand that would need a Transpose of its own");
        computed.push_back(operand);
    }
    if (std::ranges::any_of(computed, [&](ValueId id) { return model[id].quantization.scale.size() > 1; }))
        return error("its data has a scale for each channel");
    return {};
}

/// A quantized product is rounded after each factor, so their order matters.
bool roundsByItsAxes(const Model& model, const Operation& operation) {
    const Node& node = operation.node();
    if (node.op == Op::ReduceProd)
        return !model[node.results[0]].quantization.scale.empty() && operation.integers(reduce::axes).size() > 1;
    return node.op == Op::Mean && isQuantizedImageMean(model, node, operation.integers(reduce::axes));
}

} // namespace

bool isQuantizedImageMean(const Model& model, const Node& node, Ints axes) {
    if (node.op != Op::Mean || !get(node, attr::keepDims))
        return false;
    const Value& result = model[node.results[0]];
    for (Dim& axis : axes)
        axis += axis < 0 ? 4 : 0;
    std::ranges::sort(axes);
    return !isFloat(result.type.element) && result.type.shape->size() == 4 && axes == Ints{1, 2};
}

Result<Member> turnNode(const Model& model, NodeId id, GivenSide side, const Permutation& order) {
    const Node& node = model[id];
    if (node.op == Op::Reshape || node.op == Op::Squeeze)
        return turnReshape(model, id, side, order);
    const bool isForeign = needsLowering(node.op) && !info(node.op).has(Trait::Elementwise);
    if (axisSpellingOf(node) == AxisSpelling::Fixed || isForeign || touchesState(model, node))
        return error("it needs its axes in the order that they have");
    if (const std::optional<std::string> problem = diagnose(model, node))
        return error("it is malformed: {}", *problem);
    const auto hasRank = [&](ValueId value) { return value && model[value].type.shape; };
    if (node.results.empty() || !std::ranges::all_of(node.results, hasRank))
        return error(tooLittleKnown);

    const Operation operation(model, node);
    GS_TRY(reordering, reorderAxes(operation, model[node.results[0]].type.shape->size(), side, order));
    Member member{id, std::move(reordering), false, dataSlotsOf(node)};
    if (std::ranges::any_of(member.dataSlots, [&](Slot slot) { return !operation.has(slot); }))
        return error("it is malformed: an operand is missing");
    GS_CHECK(hasTurnableTensors(model, member));
    if (roundsByItsAxes(model, operation))
        return error("TensorFlow Lite would round it in another way along other axes");
    return member;
}

} // namespace gs::passes
