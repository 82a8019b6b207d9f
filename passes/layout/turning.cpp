#include "passes/layout/turning.h"

#include "passes/common/guards.h"
#include "passes/common/weights.h"
#include "passes/layout/moves.h"

#include <algorithm>
#include <map>
#include <set>

namespace gs::passes {
namespace {

class Turner {
public:
    explicit Turner(Builder& builder) : _builder(builder), _model(builder.model()) {}

    Outcome run(std::span<const Member> members) {
        for (const Member& member : members)
            for (const ValueId result : _model[member.node].results)
                chooseHeir(result, member);
        for (const Member& member : members) {
            for (const ValueId result : _model[member.node].results)
                serveTransposesOf(result);
            for (const Slot slot : member.dataSlots) {
                GS_CHECK(enter(member.node, _model[member.node].operands[slot]));
            }
        }
        for (const Member& member : members)
            rebuild(member);
        _builder.assign(_twins, _heirsOfTwins);
        return _builder.finish();
    }

private:
    /// A Form is a tensor that holds the elements of another one, with the axes in this order.
    struct Form {
        ValueRef tensor;
        Permutation order;
    };

    const Shape& shapeOf(ValueId id) const { return *_model[id].type.shape; }

    ValueRef declareLike(ValueRef old, const Shape& shape) {
        constexpr std::string_view suffix = "_turned";
        const std::string name = old->name.ends_with(suffix) ? old->name : old->name + std::string(suffix);
        return _builder.declare(name, {.type = {old.element(), shape}, .quantization = old->quantization});
    }

    /// The heir is what the turned member writes. If a Transpose made just that, the member takes its place.
    void chooseHeir(ValueId result, const Member& member) {
        const Permutation& order = member.reordering.resultOrder;
        const Shape shape = permuted(shapeOf(result), order);
        if (!needsTranspose(shapeOf(result), order) && (member.isReshape || shape == shapeOf(result))) {
            _heirs[result] = {_builder.ref(result), identityOfRank(order.size())};
            return;
        }
        for (const NodeId reader : readersOf(_model, result)) {
            const std::optional<Move> transpose = transposeOf(_model, reader);
            if (!transpose || !isSameDataOrder(shapeOf(result), order, *transpose->order))
                continue;
            if (member.isReshape || permuted(shapeOf(result), *transpose->order) == shape) {
                _heirs[result] = {_builder.ref(transpose->result), *transpose->order};
                _served.insert(reader);
                remove(reader);
                return;
            }
        }
        _heirs[result] = {declareLike(_builder.ref(result), shape), order};
    }

    void remove(NodeId transpose) {
        _builder.labelRole(_builder.ref(transpose), "cancels");
        _builder.relyOn(_builder.ref(transpose));
        _builder.erase(_builder.ref(transpose));
    }

    /// The result is the form from which all others of the value are made.
    Form sourceOf(ValueId value) {
        if (const auto heir = _heirs.find(value); heir != _heirs.end())
            return heir->second;
        const std::optional<Move> transpose = transposeOf(_model, _model.producer(value));
        if (!transpose)
            return {_builder.ref(value), identityOfRank(shapeOf(value).size())};
        const auto heir = _heirs.find(transpose->input);
        if (heir != _heirs.end())
            return {heir->second.tensor, orderBetween(*transpose->order, heir->second.order)};
        return {_builder.ref(transpose->input), inverseOf(*transpose->order)};
    }

    Draft draftMove(ValueRef source, const Permutation& order) {
        if (needsTranspose(source.shape(), order) || !sameShapeGivenSize(source.shape(), source.shape()))
            return {Op::Transpose, {source, _builder.integers(order)}};
        return *reshapeTo(_builder, source, permuted(source.shape(), order));
    }

    OrMiss<void> enter(NodeId reader, ValueId operand) {
        if (_heirs.contains(operand) || storedWeightsOf(_model, operand))
            return {};
        if (const std::optional<Move> transpose = transposeOf(_model, _model.producer(operand))) {
            _builder.labelRole(_builder.ref(transpose->node), "cancels");
            _builder.relyOn(_builder.ref(transpose->node));
        }
        serveTransposesOf(operand);
        return hasTrueShape(_builder.ref(reader), _builder.ref(operand), _builder);
    }

    /// The Transposes that read the value will read its source instead, and members may share what they give.
    void serveTransposesOf(ValueId value) {
        constexpr std::size_t mostReaders = 256;
        if (!_heirs.contains(value) && _model.uses(value).size() > mostReaders)
            return;
        const Form source = sourceOf(value);
        for (const NodeId reader : readersOf(_model, value)) {
            const std::optional<Move> transpose = transposeOf(_model, reader);
            if (!transpose || !_served.insert(reader).second)
                continue;
            const Permutation order = orderBetween(source.order, *transpose->order);
            const ValueRef result = _builder.ref(transpose->result);
            if (needsTranspose(source.tensor.shape(), order))
                _transposed.emplace(source.tensor.id(), Form{result, order});
            if (source.tensor.id() == value)
                continue;
            if (!std::ranges::is_sorted(order)) {
                _builder.define(result, draftMove(source.tensor, order));
                remove(reader);
            } else if (_heirs.contains(value)) {
                _twins.push_back(result);
                _heirsOfTwins.push_back(source.tensor);
                remove(reader);
            }
        }
    }

    /// The result has the value's elements in that order, but its axes of size 1 may stand elsewhere.
    ValueRef dataInOrder(ValueId value, const Permutation& order) {
        if (shapeOf(value).size() < order.size())
            return _builder.ref(value);
        const Form source = sourceOf(value);
        const Permutation rest = orderBetween(source.order, order);
        if (!needsTranspose(source.tensor.shape(), rest))
            return source.tensor;
        for (auto [known, end] = _transposed.equal_range(source.tensor.id()); known != end; ++known) {
            const auto& [tensor, itsOrder] = known->second;
            if (isSameDataOrder(source.tensor.shape(), itsOrder, rest)) {
                _builder.relyOn(tensor.producer());
                return tensor;
            }
        }
        const ValueRef made = declareLike(_builder.ref(value), permuted(source.tensor.shape(), rest));
        _transposed.emplace(source.tensor.id(), Form{made, rest});
        return _builder.define(made, draftMove(source.tensor, rest));
    }

    ValueRef operandInOrder(ValueId value, const Permutation& order) {
        if (areMovableWeights(_model, value))
            return transposedWeights(_builder.ref(value), order, _builder);
        const ValueRef data = dataInOrder(value, order);
        Shape shape = permuted(paddedToRank(shapeOf(value), order.size()), order);
        if (paddedToRank(data.shape(), order.size()) == shape || !sameShapeGivenSize(shape, shape))
            return data;
        if (shapeOf(value).size() < order.size())
            shape = withoutLeadingOnes(shape);
        return _builder.define(declareLike(data, shape), *reshapeTo(_builder, data, shape));
    }

    ValueRef geometryLike(ValueRef old, const Ints& entries) {
        if (old.shape().size() < 2)
            return old.shape().empty() ? _builder.integer(entries[0]) : _builder.integers(entries);
        std::vector<std::int32_t> narrow;
        std::ranges::transform(entries, std::back_inserter(narrow), saturateIndex);
        return _builder.constant(old->name + "/transposed",
                                 Tensor{{ElementType::Int32, old.shape()}, Bytes::from(std::move(narrow))});
    }

    Draft draftTurned(const Member& member, const Shape& resultShape) {
        const NodeRef node = _builder.ref(member.node);
        const Reordering& reordering = member.reordering;
        if (member.isReshape) {
            const ValueRef data = dataInOrder(node[reshape::input].id(), reordering.dataOrder);
            return reshapeTo(_builder, data, resultShape)->standFor(node);
        }
        Draft draft(node);
        for (const Slot slot : member.dataSlots)
            draft.set(slot, operandInOrder(node[slot].id(), reordering.dataOrder));
        for (const auto& [slot, entries] : reordering.geometry)
            draft.set(slot, geometryLike(node[slot], entries));
        for (const auto& [key, value] : reordering.attributes)
            draft.set(key, value);
        if (node.is(Op::Mean) && isQuantizedImageMean(_model, *node, reordering.geometry.at(reduce::axes)))
            return reshapeAfter(draft.set(attr::keepDims, false), node, resultShape);
        return draft.standFor(node);
    }

    /// Without its axes of size 1, the Mean stays with the kernel that it had, and so gives the same numbers.
    Draft reshapeAfter(Draft& mean, NodeRef original, const Shape& shape) {
        if (!sameShapeGivenSize(shape, shape))
            fail("its axes or bounds are known only when the model runs");
        const ValueRef flat = declareLike(original.result(), {shape.front(), shape.back()});
        return *reshapeTo(_builder, _builder.define(flat, mean.standFor(original)), shape);
    }

    void rebuild(const Member& member) {
        const NodeRef node = _builder.ref(member.node);
        const std::vector<ValueId> results = node->results;
        std::vector<ValueRef> heirs;
        std::ranges::transform(results, std::back_inserter(heirs), [&](ValueId id) { return _heirs.at(id).tensor; });
        const Shape shape = member.isReshape
                                ? permuted(moveOf(_model, member.node)->resultShape, _heirs.at(results[0]).order)
                                : heirs[0].shape();
        _builder.define(heirs, draftTurned(member, shape));
        _builder.labelRole(node, "turned");
        _builder.erase(node);
        // The Builder drops these again wherever nothing needs the old order.
        for (const ValueId result : results)
            if (const auto& [heir, order] = _heirs.at(result); heir.id() != result)
                _builder.define(_builder.ref(result), draftMove(heir, inverseOf(order)));
    }

    Builder& _builder;
    const Model& _model;
    std::map<ValueId, Form> _heirs;
    /// These are the Transposes of each source that members may read.
    std::multimap<ValueId, Form> _transposed;
    /// These Transposes are seen to.
    std::set<NodeId> _served;
    /// These results of Transposes are the same as an heir.
    std::vector<ValueRef> _twins;
    std::vector<ValueRef> _heirsOfTwins;
};

} // namespace

Outcome turnMembers(std::span<const Member> members, Builder& builder) {
    return Turner(builder).run(members);
}

std::ptrdiff_t transposesAddedBy(const Patch& patch) {
    const auto count = [](const Shared<Node>& node) { return node && node->op == Op::Transpose ? 1 : 0; };
    std::ptrdiff_t added = 0;
    for (const Change<Node>& change : patch.nodes)
        added += count(change.after) - count(change.before);
    return added;
}

} // namespace gs::passes
