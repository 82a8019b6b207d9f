// The old and the new model are traced side by side, and each operator is adapted to how its input has changed. A
// dimension that becomes open is traced at twice its old size.
#include "core/edit/shapes/resizing.h"

#include "core/base/words.h"
#include "core/edit/problems.h"
#include "core/edit/shapes/reshaping.h"
#include "core/edit/shapes/sizes.h"
#include "core/formats/tflite/tensor.h"
#include "core/interpreter/shape_trace.h"
#include "core/ir/elements.h"
#include "core/ops/axes.h"
#include "core/ops/dialect.h"
#include "core/ops/infer/geometry.h"
#include "core/ops/inference.h"
#include "core/ops/schedule.h"

namespace gs::edit {
namespace {

constexpr std::array<std::size_t, 2> imageAxes{1, 2};

class Resizer {
public:
    Resizer(Editor& editor, OddResizes oddResizes)
        : _editor(editor), _base(editor.base()), _model(editor.model()), _before(_base), _after(_model),
          _oddResizes(oddResizes) {}

    void run(const InputShapes& shapes) {
        for (const ValueId input : _base[_editor.graph()].inputs)
            giveInput(input, shapes.contains(input) ? shapes.at(input) : _base[input].type.shape);
        for (const NodeId id : schedule(_base, _editor.graph())) {
            _before.visit(id);
            if (_model.find(id))
                visit(id);
        }
    }

private:
    void giveInput(ValueId input, const std::optional<Shape>& shape) {
        _editor.change(input, [&](Value& value) { value.type.shape = shape; });
        _staysOpen |= !shape || !isStatic(*shape);
        if (!shape)
            return;
        const Shape old = _base[input].type.shape.value_or(*shape);
        Resizing traced{old, *shape};
        for (std::size_t axis = 0; axis < old.size() && old.size() == shape->size(); ++axis) {
            const bool opens = old[axis] != dynamicDim && (*shape)[axis] == dynamicDim;
            _opens |= opens;
            if (opens)
                traced.after[axis] = 2 * old[axis];
            else if (old[axis] == dynamicDim)
                traced.before[axis] = (*shape)[axis];
        }
        for (Shape* sizes : {&traced.before, &traced.after})
            std::ranges::replace(*sizes, dynamicDim, 1);
        // An image of one pixel might not run, so the file keeps the old size for what is opened.
        if (traced.before != traced.after && !isStatic(*shape) && refines(traced.before, shape))
            _editor.change(input, [&](Value& value) { tflite::storeShape(value, traced.before); });
        _before.give(input, traced.before);
        _after.give(input, traced.after);
        _memory.note(traced);
    }

    /// The result is empty unless the tensor has the same rank as before, and other dimensions.
    std::optional<Resizing> changeOf(ValueId id) const {
        const Shape* before = id && _base.find(id) ? _before.shapeOf(id) : nullptr;
        const Shape* after = before ? _after.shapeOf(id) : nullptr;
        if (!after || before->size() != after->size() || *before == *after)
            return std::nullopt;
        return Resizing{*before, *after};
    }

    void visit(NodeId id) {
        const NodeId firstAdded = _model.nextNodeId();
        std::optional<std::string> doubt;
        if (!diagnose(_base, _base[id]))
            doubt = ifKnown([&] { return adapt(id); }).value_or(std::nullopt);
        for (std::size_t index = firstAdded.index(); index < _model.nextNodeId().index(); ++index)
            _after.visit(NodeId(index));

        _editor.inferTypesOf(id);
        const std::optional<std::string> conflict = _after.visit(id);
        if (!conflict)
            declareInside(id);
        // A conflict that shows in the declared types is left as a problem, for another edit to mend.
        const bool isProblem = problemOf(_model, id).has_value();
        _hasProblem |= isProblem && !problemOf(_base, id);
        if (isProblem || _hasProblem)
            return;
        if (conflict || doubt)
            fail("at {}, {}", mention(_model, id), doubt ? *doubt : *conflict);
        for (const ValueId result : _base[id].results)
            declareResult(id, result);
    }

    /// A function of a dialect that needs lowering has no shapes but those of its one call.
    static bool isFunctionCall(const Node& node) {
        return needsLowering(node.op) && info(node.op).twin == Op::StablehloComposite;
    }

    void declareInside(NodeId call) {
        if (!isFunctionCall(_base[call]))
            return;
        for (const GraphId body : calledGraphs(_base[call])) {
            for (const ValueId id : _base.valuesOf(body))
                declareTraced(id);
            for (const NodeId inner : _base.nodesOf(body))
                declareInside(inner);
        }
        for (const ValueId result : _base[call].results)
            declareTraced(result);
    }

    void declareTraced(ValueId id) {
        if (const Shape* traced = _after.shapeOf(id); traced && !_base[id].data)
            _editor.change(id, [&](Value& value) { value.type.shape = withOpenDimensions(id, *traced); });
    }

    void declareResult(NodeId id, ValueId result) {
        const Shape* traced = _after.shapeOf(result);
        if (!traced)
            return;
        const Value& old = _base[result];
        const Shape* tracedBefore = _before.shapeOf(result);
        const bool holdsData = isFloat(old.type.element) || !old.quantization.scale.empty();
        const bool hadElements =
            _staysOpen ? tracedBefore && sizeOf(*tracedBefore) > 0 : sizeOf(old.type.shape.value_or(Shape())) != 0;
        if (holdsData && hadElements && sizeOf(*traced) == 0)
            fail("at {}, the result would be empty: {}", mention(_model, id), toString(*traced));
        if (const std::optional<Resizing> change = changeOf(result))
            _memory.note(*change);

        std::optional<Shape> shape = *traced;
        if (_staysOpen)
            shape = _model[result].type.shape ? _model[result].type.shape : withOpenDimensions(result, *traced);
        _editor.change(result, [&](Value& value) { value.type.shape = shape; });
        _editor.declare(result);
    }

    /// The dimensions that depend on an open one of the inputs become dynamic.
    std::optional<Shape> withOpenDimensions(ValueId id, Shape traced) const {
        if (!_staysOpen)
            return traced;
        const std::optional<Shape>& declared = _base[id].type.shape;
        const Shape* before = _before.shapeOf(id);
        if (!declared || !before || declared->size() != traced.size() || before->size() != traced.size())
            return std::nullopt;
        for (std::size_t axis = 0; axis < traced.size(); ++axis)
            if ((*declared)[axis] == dynamicDim || (_opens && (*before)[axis] != traced[axis]))
                traced[axis] = dynamicDim;
        return traced;
    }

    // These adapt an operator. Each gives its doubt, if it cannot tell what the operator should become.
    using Doubt = std::optional<std::string>;

    Doubt adapt(NodeId id) {
        const Node& node = _base[id];
        const OpInfo& row = info(info(node.op).twin);
        if (row.family == Family::Recurrent)
            return adaptStates(id);
        if (isFunctionCall(node))
            return std::nullopt;
        if (row.family == Family::Control &&
            std::ranges::any_of(node.operands, [&](ValueId operand) { return changeOf(operand).has_value(); }))
            return "Graphstep cannot take a new size through it";
        if (row.op == Op::ResizeBilinear || row.op == Op::ResizeNearestNeighbor)
            return adaptResize(id);

        const Slot data = info(node.op).dataSlot();
        const std::optional<Resizing> input =
            data < node.operands.size() ? changeOf(node.operands[data]) : std::nullopt;
        if (!input || node.results.empty() || !_before.shapeOf(node.results[0]))
            return std::nullopt;
        switch (row.op) {
        case Op::Reshape: return adaptReshape(id, *input);
        case Op::FullyConnected: return checkFeatures(id, *input);
        case Op::TransposeConv: return adaptTransposeConv(id, *input);
        case Op::AveragePool2D: return adaptGlobalPool(id, *input);
        case Op::Slice:
        case Op::StridedSlice: return adaptSlice(id, *input);
        case Op::BroadcastTo: return std::nullopt;
        default: return adaptResultShape(id, *input);
        }
    }

    /// An operator that is told its whole shape keeps the factor by which it stretches each axis.
    Doubt adaptResultShape(NodeId id, const Resizing& input) {
        const std::optional<Slot> slot = dialectOf(_base[id]).resultShapeSlot(_base[id]);
        const Shape& old = *_before.shapeOf(_base[id].results[0]);
        if (!slot || followsByItself(id, *slot) || old.size() != input.before.size())
            return std::nullopt;
        Sizes sizes(old.size());
        for (std::size_t axis = 0; axis < old.size(); ++axis)
            if (input.before[axis] != input.after[axis] && input.before[axis] > 0 &&
                old[axis] % input.before[axis] == 0)
                sizes[axis] = Size{0, old[axis] / input.before[axis], axis};
        setImageSize({id, *slot}, sizes, _editor.at({id, info(_base[id].op).dataSlot()}));
        return std::nullopt;
    }

    /// Sizes that the model computes from shapes may have followed already.
    bool followsByItself(NodeId id, Slot sizes) const {
        const ValueId operand = _editor.at({id, sizes});
        if (!operand || _model[operand].data)
            return false;
        const Bytes* before = _before.dataOf(operand);
        const Bytes* after = _after.dataOf(operand);
        return !before || !after || *before != *after;
    }

    Doubt adaptStates(NodeId id) {
        const Node node = _model[id];
        const Operation op(_model, node);
        if (op.shape(recurrent::input).size() < 2)
            return std::nullopt;
        const std::size_t axis = batchAxisOfSequence(op);
        const Dim batch = op.shape(recurrent::input).at(axis);
        const Dim oldBatch =
            Operation(_base, _base[id]).shape(recurrent::input, op.shape(recurrent::input).size())[axis];
        for (const Slot slot : op.slots()) {
            const ValueId state = _editor.at({id, slot});
            if (!state || !_model[state].isVariable || _model.producer(state))
                continue;
            _editor.change(state, [&](Value& value) {
                if (value.type.shape && value.type.shape->size() == 2 && value.type.shape->front() == oldBatch)
                    value.type.shape->front() = batch;
            });
        }
        return std::nullopt;
    }

    Doubt adaptReshape(NodeId id, const Resizing& input) {
        const Node& node = _base[id];
        if (followsByItself(id, reshape::shape) && inferTypes(_after.operationOf(_model[id])))
            return std::nullopt;
        const Shape spelled = dialectOf(node).reshapeTarget(_before.operationOf(node));
        const auto inferred = std::ranges::find(spelled, dynamicDim);
        const auto inferredAxis =
            inferred == spelled.end() ? std::nullopt : std::optional<std::size_t>(inferred - spelled.begin());
        const Shape& target = *_before.shapeOf(node.results[0]);
        const std::optional<Shape> followed = followReshape(input, target, inferredAxis, _memory);
        if (!followed)
            return fmt::format("Graphstep cannot tell what {} should become, now that its input is {} and not {}",
                               toString(target), toString(input.after), toString(input.before));

        const std::optional<Shape> wanted = withOpenDimensions(node.results[0], *followed);
        if (!wanted)
            return "the shape of its result is not known";
        Sizes sizes = sizesOf(*wanted);
        if (std::ranges::count(*wanted, dynamicDim) > 1) {
            if (_opens)
                return "it would have more than one open dimension";
            std::ranges::replace_if(
                sizes, [](const auto& size) { return size->number == dynamicDim; }, std::nullopt);
        }
        setReshapeTarget(_editor, id, sizes);
        return std::nullopt;
    }

    /// The layer cuts any input into rows of its weights' length, and so would take more features as more rows.
    Doubt checkFeatures(NodeId id, const Resizing& input) const {
        const Operation op = _before.operationOf(_base[id]);
        const Dim features = op.shape(fullyConnected::weights, 2)[1];
        const std::optional<Shape> rows =
            followReshape(input, {sizeOf(input.before) / std::max<Dim>(features, 1), features}, 0, {});
        if (rows && rows->back() == features)
            return std::nullopt;
        return fmt::format("its weights are for {} features, which do not go with {}", features, toString(input.after));
    }

    void setImageSize(Socket socket, Sizes sizes, ValueId image) {
        const Shape& traced = *_after.shapeOf(image);
        const Shape declared = _model[image].type.shape.value_or(Shape(traced.size(), dynamicDim));
        for (std::optional<Size>& size : sizes)
            if (size && size->factor != 0 && declared[size->axis] != dynamicDim)
                size = Size{size->number + size->factor * traced[size->axis]};
        setSizes(_editor, socket, sizes, image);
    }

    Doubt adaptTransposeConv(NodeId id, const Resizing& input) {
        const Node& node = _base[id];
        if (followsByItself(id, transposeConv::outputShape))
            return std::nullopt;
        const Sliding sliding = dialectOf(node).sliding(node);
        const Shape& old = *_before.shapeOf(node.results[0]);
        Sizes sizes{Size{.factor = 1}, std::nullopt, std::nullopt, Size{old[3]}};
        for (const std::size_t axis : imageAxes) {
            const Dim stride = axis == imageAxes[0] ? sliding.rows.stride : sliding.columns.stride;
            sizes[axis] = Size{old[axis] - stride * input.before[axis], stride, axis};
        }
        setImageSize({id, transposeConv::outputShape}, sizes, node.operands[transposeConv::input]);
        return std::nullopt;
    }

    Doubt adaptResize(NodeId id) {
        const Node& node = _base[id];
        const ValueId image = node.operands[resize::input];
        const Shape* old = _before.shapeOf(node.results[0]);
        if (followsByItself(id, resize::size) || !old || !_before.shapeOf(image) || !_after.shapeOf(image))
            return std::nullopt;
        const Resizing input{*_before.shapeOf(image), *_after.shapeOf(image)};
        if (input.after.size() != old->size())
            return std::nullopt;
        const std::optional<Sizes> sizes = newImageSize(input, *old, get(node, attr::alignCorners));
        if (!sizes)
            return std::nullopt;
        if (_opens && sizes->front()->factor == 0)
            return "it does not enlarge by a whole factor, and so needs a fixed size";
        setImageSize({id, resize::size}, *sizes, image);
        return std::nullopt;
    }

    /// The result is empty if the resize should keep its size.
    std::optional<Sizes> newImageSize(const Resizing& input, const Shape& old, bool alignsCorners) const {
        const auto byWholeFactor = [&](Dim corners) -> std::optional<Sizes> {
            Sizes sizes;
            for (const std::size_t axis : imageAxes) {
                const Dim from = input.before[axis] - corners;
                if (from < 1 || (old[axis] - corners) % from != 0)
                    return std::nullopt;
                const Dim factor = (old[axis] - corners) / from;
                sizes.emplace_back(Size{corners - corners * factor, factor, axis});
            }
            return sizes;
        };
        const bool hasChanged =
            std::ranges::any_of(imageAxes, [&](std::size_t axis) { return input.before[axis] != input.after[axis]; });
        const bool isPooled = input.before[1] == 1 && input.before[2] == 1;
        if (!hasChanged && !isPooled)
            return std::nullopt;
        if (std::optional<Sizes> sizes = byWholeFactor(0); sizes && hasChanged)
            return sizes;
        // A decoder goes back to the size of an earlier image.
        if (const std::optional<SizeMemory::Pair> earlier = _memory.recall({old[1], old[2]});
            earlier && !(_opens && alignsCorners && byWholeFactor(1)))
            return sizesOf({earlier->first, earlier->second});
        if (std::optional<Sizes> sizes = byWholeFactor(1); sizes && alignsCorners)
            return sizes;

        Shape scaled;
        for (const std::size_t axis : imageAxes)
            if (old[axis] * input.after[axis] % input.before[axis] == 0)
                scaled.push_back(old[axis] * input.after[axis] / input.before[axis]);
        const bool follows = _oddResizes == OddResizes::Follow && hasChanged && scaled.size() == imageAxes.size();
        return follows ? std::optional(sizesOf(scaled)) : std::nullopt;
    }

    /// An average of the whole image stays one. A window of 2 by 2 more likely just halves it.
    Doubt adaptGlobalPool(NodeId id, const Resizing& input) {
        const Node& node = _base[id];
        const Sliding sliding = dialectOf(node).sliding(node);
        const Shape& result = *_before.shapeOf(node.results[0]);
        const bool isGlobal = sliding.rows.size == input.before[1] && sliding.columns.size == input.before[2] &&
                              result[1] * result[2] == 1 && std::max(input.before[1], input.before[2]) > 2;
        if (!isGlobal || (input.before[1] == input.after[1] && input.before[2] == input.after[2]))
            return std::nullopt;
        if (_opens || !find(node, attr::filterH))
            return fmt::format("its window is the whole image of {} by {}", input.before[1], input.before[2]);
        _editor.change(id, [&](Node& pool) {
            orFail(set(pool, attr::padding, Padding::Valid));
            orFail(set(pool, attr::filterH, input.after[1]));
            orFail(set(pool, attr::filterW, input.after[2]));
        });
        return std::nullopt;
    }

    Doubt adaptSlice(NodeId id, const Resizing& input) {
        const Operation op = _before.operationOf(_base[id]);
        const bool isStrided = op.actsAs(Op::StridedSlice);
        const Slot endSlot = isStrided ? stridedSlice::end : slice::size;
        if (followsByItself(id, endSlot))
            return std::nullopt;
        const Ints begins = op.integers(slice::begin);
        const Ints ends = op.integers(endSlot);
        const SliceMasks masks = isStrided ? op.dialect().sliceMasks(op.node()) : SliceMasks();
        const SliceLayout layout = sliceLayoutOf(op);
        const Selection selection = isStrided ? stridedSliceSelection(op) : sliceSelection(op);

        for (std::size_t axis = 0; axis < input.before.size(); ++axis) {
            const std::optional<std::size_t> entry = layout.axes[axis].entry;
            const Stride taken = selection.strides[axis];
            if (!entry || input.before[axis] == input.after[axis] || taken.step < 0)
                continue;
            const bool isIndex = masks.shrink.has(*entry);
            const bool countsFromEnd = isIndex ? begins[*entry] < 0 : masks.end.has(*entry) || ends[*entry] < 0;
            if (countsFromEnd || taken.begin + taken.count * taken.step < input.before[axis])
                continue;
            const bool endsAnyway = isStrided && !isIndex && ends[*entry] > input.before[axis];
            if (!endsAnyway && (isIndex || taken.begin >= taken.step) && begins[*entry] >= 0)
                return fmt::format("it ends at the old size {}, and Graphstep cannot tell where it should begin now",
                                   input.before[axis]);
            sliceToEnd(_editor, id, *entry);
        }
        return std::nullopt;
    }

    Editor& _editor;
    const Model& _base;
    const Model& _model;
    ShapeTrace _before;
    ShapeTrace _after;
    SizeMemory _memory;
    OddResizes _oddResizes;
    /// This is set if the edit opens a dimension.
    bool _opens = false;
    /// This is set if any input has an open dimension afterwards.
    bool _staysOpen = false;
    /// Behind a problem, the traced shapes mean nothing.
    bool _hasProblem = false;
};

} // namespace

void resizeInputs(Editor& editor, const InputShapes& shapes, OddResizes oddResizes) {
    Resizer(editor, oddResizes).run(shapes);
}

} // namespace gs::edit
