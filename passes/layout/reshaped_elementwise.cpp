// Reshape -> elementwise operators -> Reshape   becomes   those operators, in the last shape.

#include "core/ops/axes.h"
#include "core/ops/dialect.h"
#include "passes/common/guards.h"
#include "passes/common/weights.h"
#include "passes/layout/moves.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// The result is the shape in which a constant of `shape` is broadcast over `to` as it was over `from`.
std::optional<Shape> constantShapeFor(const Shape& shape, const Shape& from, const Shape& to) {
    if (shape == from && isStatic(to))
        return to;
    if (sizeOf(shape) == 1)
        return shape.size() <= to.size() ? shape : Shape();
    // The constant varies along a run of axes, behind which lie `inner` elements.
    Shape varying = withoutLeadingOnes(shape);
    const std::span behind = std::span(from).last(varying.size());
    while (varying.back() == 1)
        varying.pop_back();
    if (!std::ranges::equal(varying, behind.first(varying.size())) || std::ranges::count(behind, dynamicDim) > 0)
        return std::nullopt;
    const Dim inner = sizeOf(behind.subspan(varying.size()));

    Shape result;
    Dim covered = 1;
    for (auto size = to.rbegin(); size != to.rend() && *size > 0 && covered < inner * sizeOf(varying); ++size) {
        if (covered < inner && covered * *size > inner)
            return std::nullopt;
        result.insert(result.begin(), covered < inner ? 1 : *size);
        covered *= *size;
    }
    return covered == inner * sizeOf(varying) ? std::optional(result) : std::nullopt;
}

/// An ElementwiseTree is the operators before a Reshape that work element by element, and that nothing else reads.
class ElementwiseTree {
public:
    ElementwiseTree(const Move& last, Builder& builder)
        : _builder(builder), _model(builder.model()), _last(last), _shape(*_model[last.input].type.shape) {
        constexpr std::size_t mostNodes = 12;
        std::vector<ValueId> reached{last.input};
        for (std::size_t next = 0; next < reached.size() && _nodes.size() < mostNodes; ++next) {
            if (!canJoin(reached[next]))
                continue;
            _nodes.push_back(_model.producer(reached[next]));
            std::ranges::copy(_model[_nodes.back()].operands, std::back_inserter(reached));
        }
        for (const ValueId value : reached)
            if (!contains(_model.producer(value)))
                (storedWeightsOf(_model, value) ? _constants : _leaves).insert(value);
    }

    bool isEmpty() const { return _nodes.empty(); }

    /// Where a dimension is dynamic, two tensors that look alike may still be broadcast against each other.
    bool fitsLastShape() const {
        const auto fits = [&](ValueId constant) {
            const Value& stored = _model[storedWeightsOf(_model, constant)];
            return isWorthCopying(_model, constant) && stored.quantization.scale.size() <= 1 &&
                   stored.type.shape->size() <= _shape.size() &&
                   constantShapeFor(*stored.type.shape, _shape, _last.resultShape);
        };
        const auto isWhole = [&](ValueId leaf) {
            return leaf && _model[leaf].type.shape == _shape && _model[leaf].quantization.scale.size() <= 1;
        };
        constexpr std::size_t highestBroadcastRank = 4;
        return _last.resultShape.size() <= std::max(_shape.size(), highestBroadcastRank) &&
               sameShapeGivenSize(_last.resultShape, _last.resultShape) && !_leaves.empty() &&
               (isStatic(_shape) || _leaves.size() == 1) && std::ranges::all_of(_constants, fits) &&
               std::ranges::all_of(_leaves, isWhole);
    }

    int reshapesSaved() const {
        int saved = 1;
        for (const ValueId leaf : _leaves) {
            const std::optional<Move> reshape = reshapeBefore(leaf);
            if (reshape && isReadOnlyHere(leaf))
                ++saved;
            if (!reshape || _model[reshape->input].type.shape != _last.resultShape)
                --saved;
        }
        return saved;
    }

    Outcome rewrite() {
        for (const ValueId leaf : _leaves) {
            GS_TRY(reshaped, reshapeLeaf(leaf));
            _reshaped[leaf] = reshaped;
        }
        for (const ValueId constant : _constants) {
            const Shape shape = *constantShapeFor(*_model[constant].type.shape, _shape, _last.resultShape);
            _reshaped[constant] = reshapedWeights(_builder.ref(constant), shape, _builder);
        }
        // A node joins the tree only after all its readers, so this order has each after its operands.
        for (auto id = _nodes.rbegin(); *id != _nodes.front(); ++id) {
            const ValueRef old = _builder.ref(*id).result();
            const ValueRef made = _builder.declare(old->name + "_reshaped", {.type = {old.element(), _last.resultShape},
                                                                             .quantization = old->quantization});
            _reshaped[old.id()] = _builder.define(made, draftOf(*id));
        }
        _builder.labelRole(_builder.root(), "last reshape");
        return _builder.replace(_builder.root(), draftOf(_nodes.front()));
    }

private:
    bool contains(NodeId id) const { return std::ranges::count(_nodes, id) > 0; }

    bool isReadOnlyHere(ValueId value) const {
        const auto isHere = [&](const Use& use) { return use.node == _last.node || contains(use.node); };
        return !_model.isPinned(value) && std::ranges::all_of(_model.uses(value), isHere);
    }

    bool canJoin(ValueId value) const {
        const NodeId id = value ? _model.producer(value) : NodeId();
        if (!id || contains(id) || storedWeightsOf(_model, value))
            return false;
        const Node& node = _model[id];
        const auto isWhole = [&](ValueId operand) { return operand && _model[operand].type.shape == _shape; };
        if (!broadcastsOperands(node) && !std::ranges::all_of(node.operands, isWhole))
            return false;
        return axisSpellingOf(node) == AxisSpelling::Unspoken && node.op != Op::BroadcastTo &&
               !needsLowering(node.op) && !touchesState(_model, node) &&
               std::ranges::count(node.operands, ValueId()) == 0 && _model[value].type.shape == _shape &&
               _model[value].quantization.scale.size() <= 1 && isReadOnlyHere(value);
    }

    std::optional<Move> reshapeBefore(ValueId leaf) const {
        const std::optional<Move> move = moveOf(_model, _model.producer(leaf));
        return move && !move->order ? move : std::nullopt;
    }

    OrMiss<ValueRef> reshapeLeaf(ValueId leaf) {
        ValueRef source = _builder.ref(leaf);
        if (const std::optional<Move> reshape = reshapeBefore(leaf)) {
            _builder.labelRole(source.producer(), "first reshape");
            source = source.producer().input();
        }
        GS_CHECK(hasTrueShape(_builder.root(), source, _builder));
        if (source.shape() == _last.resultShape)
            return source;
        GS_TRY(reshape, reshapeTo(_builder, source, _last.resultShape));
        return _builder.add(reshape, "reshaped");
    }

    Draft draftOf(NodeId id) {
        const NodeRef node = _builder.ref(id);
        Draft draft(node);
        for (const Slot slot : node.operation().slots())
            draft.set(slot, _reshaped.at(node[slot].id()));
        _builder.labelRole(node, "elementwise");
        return draft.standFor(node);
    }

    Builder& _builder;
    const Model& _model;
    const Move& _last;
    /// The operators work in this shape now.
    const Shape& _shape;
    std::vector<NodeId> _nodes;
    std::set<ValueId> _leaves;
    std::set<ValueId> _constants;
    std::map<ValueId, ValueRef> _reshaped;
};

Outcome cancelReshapesAround(NodeRef node, Builder& builder) {
    const std::optional<Move> last = moveOf(builder.model(), node.id());
    std::optional<ElementwiseTree> tree;
    if (last)
        tree.emplace(*last, builder);
    if (!tree || tree->isEmpty())
        return unrelated(node, "its input does not come from an elementwise operator that nothing else reads");
    if (!tree->fitsLastShape())
        return unrelated(node, "those operators broadcast along axes that it joins or splits");
    if (tree->reshapesSaved() <= 0)
        return unrelated(node, "doing their work in its shape would save no Reshape");
    return tree->rewrite();
}

const Rule reshapesAroundElementwise{
    .name = "reshapes-around-elementwise",
    .law = "reshape(f(reshape(x, a)), b) = f(reshape(x, b))",
    .roots = {Op::Reshape, Op::Squeeze, Op::ExpandDims},
    .propose = cancelReshapesAround,
    .example = R"(graph main(x: f32[1,1,4,2]) -> (y) {
  image = const i32[4] [1, 1, 4, 2]
  c = const f32[2] [2, -1]
  sequence = SQUEEZE(x) squeeze_dims=[1]
  m = MUL(sequence, c)
  t = TANH(m)
  y = RESHAPE(t, image)
})",
    .guards = Guards{"its input does not come from an elementwise operator that nothing else reads",
                     "those operators broadcast along axes that it joins or splits",
                     "doing their work in its shape would save no Reshape"} +
              trueShapeGuards,
};

} // namespace

Rules reshapedElementwiseRules() {
    return {reshapesAroundElementwise};
}

} // namespace gs::passes
