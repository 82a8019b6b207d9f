#include "core/base/words.h"
#include "core/edit/editor.h"
#include "core/edit/retyping.h"
#include "core/ops/inference.h"

#include <algorithm>

namespace gs::edit {
namespace {

/// Takes a batch size through the operators that have the old one written into them.
class Rebatcher {
public:
    Rebatcher(Editor& editor, Dim from, Dim to)
        : _editor(editor), _base(editor.base()), _model(editor.model()), _from(from), _to(to) {}

    void adapt(NodeId id) {
        if (info(_model[id].op).twin == Op::Reshape)
            adaptReshape(id);
        if (info(_model[id].op).family == Family::Recurrent)
            for (const ValueId operand : std::vector(_model[id].operands))
                if (operand && _model[operand].isVariable)
                    _editor.change(operand, [&](Value& state) { adaptState(state); });
    }

    /// Such as a slice that ends at the old size, and would silently drop the other rows.
    void expectBatchKept(NodeId id) const {
        const Node& node = _model[id];
        const auto hasGrown = [&](ValueId tensor) {
            return _base.find(tensor) && _base[tensor].type.shape != _model[tensor].type.shape;
        };
        if (info(node.op).twin != Op::Shape && !node.results.empty() && std::ranges::any_of(node.operands, hasGrown) &&
            std::ranges::none_of(node.results, hasGrown) && !diagnose(_model, node))
            fail("{} has the old batch size built in", mention(_model, id));
    }

private:
    Dim scaleDim(Dim dim) const { return dim / _from * _to; }

    void adaptState(Value& state) const {
        if (state.type.shape && !state.type.shape->empty() && state.type.shape->front() == _from &&
            !state.details.has("data"))
            state.type.shape->front() = _to;
    }

    /// Only where the batch is outermost on both sides is it sure to stay whole.
    void adaptReshape(NodeId id) {
        const Node node = _model[id];
        const ValueId target = _editor.at({id, reshape::shape});
        if (!_editor.at({id, reshape::input}) || node.results.size() != 1 || (target && !_model[target].data))
            return;
        const Shape before = _base[node.operands[0]].type.shape.value_or(Shape());
        const Shape input = _model[node.operands[0]].type.shape.value_or(Shape());
        Shape shape = _model[node.results[0]].type.shape.value_or(Shape());
        if (before.empty() || input.empty() || shape.empty() || before[0] % _from != 0 || shape[0] % _from != 0 ||
            input[0] != scaleDim(before[0]) || !isStatic(shape))
            return;
        shape[0] = scaleDim(shape[0]);
        _editor.connect({id, reshape::shape},
                        _editor.add(Value{.graph = node.graph,
                                          .name = _model[node.results[0]].name + "/shape",
                                          .type = {ElementType::Int32, Shape{std::ssize(shape)}},
                                          .data = Bytes::from(std::vector<std::int32_t>(shape.begin(), shape.end()))}));
        _editor.change(id, [](Node& changed) { changed.attributes.erase(attr::newShape.name); });
    }

    Editor& _editor;
    const Model& _base;
    const Model& _model;
    Dim _from;
    Dim _to;
};

} // namespace

Result<Edit> setBatchSize(const Model& model, GraphId graph, Dim size) {
    return make(model, graph, EditKind::SetBatch, std::to_string(size), [&](Editor& editor) {
        if (size < 1 || !std::in_range<std::int32_t>(size))
            fail("a batch size is a number from 1");
        std::optional<Dim> old;
        for (const ValueId input : model[graph].inputs) {
            if (model[input].type.shape.value_or(Shape()).size() < 2)
                continue;
            const Dim first = model[input].type.shape->front();
            if (first == 0 || std::exchange(old, first).value_or(first) != first)
                fail("the inputs do not have one first dimension. Give each its shape instead");
            editor.change(input, [&](Value& value) { value.type.shape->front() = size; });
        }
        if (!old)
            fail("no input has a batch dimension");
        if (old == dynamicDim)
            return;
        Rebatcher rebatcher(editor, *old, size);
        editor.inferTypes([&](NodeId id) { rebatcher.adapt(id); });
        for (const NodeId id : model.nodesOf(graph))
            rebatcher.expectBatchKept(id);
    });
}

} // namespace gs::edit
