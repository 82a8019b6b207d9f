#include "core/edit/shapes/batch.h"

#include "core/base/limits.h"
#include "core/base/words.h"
#include "core/edit/shapes/sizes.h"
#include "core/interpreter/tensor.h"
#include "core/ops/infer/geometry.h"
#include "core/ops/permutation.h"

#include <algorithm>

namespace gs::edit {
namespace {

template <class T>
std::vector<T> withEntryMoved(std::vector<T> entries, std::size_t from, std::size_t to) {
    const T moved = entries[from];
    entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(from));
    entries.insert(entries.begin() + static_cast<std::ptrdiff_t>(to), moved);
    return entries;
}

class Rebatcher {
public:
    Rebatcher(Editor& editor, const SampleMap& samples, Dim size)
        : _editor(editor), _base(editor.base()), _model(editor.model()), _samples(samples), _size(size) {}

    void run() {
        for (const auto& [id, type] : _samples.types) {
            const auto place = _samples.axes.find(id);
            const std::optional<Shape> shape =
                place == _samples.axes.end() ? type.shape : grown(*type.shape, place->second);
            _editor.change(id, [&](Value& value) { value.type.shape = shape; });
            _editor.declare(id);
        }
        // Shapes come first, since whatever is added later must see the new ones.
        for (const NodeId id : _samples.readers)
            if (info(_base[id].op).twin == Op::Shape)
                keepOldShape(id);
        for (const auto& [socket, place] : _samples.repeated)
            repeat({socket.first, socket.second}, place);
        for (const auto& [node, position] : _samples.realigned)
            realign({node, position});
        for (const NodeId id : _samples.readers)
            if (_model.find(id))
                adaptSizes(id);
    }

private:
    const Shape& oldShapeOf(ValueId id) const { return *_samples.types.at(id).shape; }

    Shape grown(Shape shape, SampleAxis place) const {
        Dim& dim = shape[place.axis];
        dim = productOf(quotientOf(dim, _samples.batch), _size);
        if (!std::in_range<std::int32_t>(dim))
            fail("a dimension of {} would be too large", dim);
        return shape;
    }

    /// The result is a dimension with `perSample` rows for each sample. An open batch is read off `measured`.
    Size sizeFor(NodeId node, Dim perSample, ValueId measured) const {
        if (_size != dynamicDim && perSample != dynamicDim)
            return {perSample * _size};
        if (_samples.axes.contains(measured)) {
            const std::size_t axis = _samples.axes.at(measured).axis;
            const Dim ofMeasured = quotientOf(oldShapeOf(measured)[axis], _samples.batch);
            if (perSample > 0 && ofMeasured > 0 && perSample % ofMeasured == 0)
                return {.factor = perSample / ofMeasured, .axis = axis};
        }
        fail("{} needs a fixed batch size", mention(_model, node));
    }

    /// All that was computed from a tensor's shape must stay what it was for one sample.
    void keepOldShape(NodeId id) {
        const ValueId input = _base[id].operands[unary::input];
        const ValueId result = _base[id].results[0];
        const Shape& shape = oldShapeOf(input);
        const std::size_t axis = _samples.axes.at(input).axis;
        if (shape[axis] == dynamicDim || _base.isPort(result))
            fail("{} would give another shape, and Graphstep cannot tell what becomes of that", mention(_model, id));
        Sizes sizes(shape.size());
        for (std::size_t index = 0; index < shape.size(); ++index)
            if (shape[index] != dynamicDim)
                sizes[index] = Size{shape[index]};
        const auto [first, end] = dialectOf(_base[id]).measuredAxes(_base[id], std::ssize(shape));
        for (const Use& use : _base.uses(result))
            setSizes(_editor, {use.node, use.operand}, Sizes(sizes.begin() + first, sizes.begin() + end));
    }

    void adaptSizes(NodeId id) {
        const Node& node = _base[id];
        const Op op = info(node.op).twin;
        if (op == Op::Reshape)
            return adaptReshape(id);
        if (op == Op::Slice || op == Op::StridedSlice) {
            const std::size_t axis = _samples.axes.at(node.operands[unary::input]).axis;
            if (const auto entry = sliceLayoutOf(Operation(_model, node)).axes[axis].entry)
                sliceWhole(id, *entry);
        } else if (const std::optional<Slot> slot = dialectOf(node).resultShapeSlot(node)) {
            const ValueId input = node.operands[info(node.op).dataSlot()];
            const std::size_t axis = _samples.axes.at(node.results[0]).axis;
            const Shape& shape = oldShapeOf(node.results[0]);
            Sizes sizes = isStatic(shape) ? sizesOf(shape) : Sizes(shape.size());
            sizes[axis] = sizeFor(id, quotientOf(shape[axis], _samples.batch), input);
            setSizes(_editor, {id, *slot}, sizes, input);
        }
    }

    void sliceWhole(NodeId id, std::size_t entry) {
        sliceToEnd(_editor, id, entry);
        // At a batch of 1, a begin of -1 was the first sample too.
        if (info(_model[id].op).twin == Op::StridedSlice)
            _editor.change(id, [&](Node& node) {
                orFail(set(node, attr::beginMask, get(node, attr::beginMask) | (std::int64_t{1} << entry)));
            });
    }

    void adaptReshape(NodeId id) {
        const ValueId input = _base[id].operands[reshape::input];
        const ValueId result = _base[id].results[0];
        const std::size_t axis = _samples.axes.at(result).axis;
        Shape target = *_model[result].type.shape;
        if (_samples.hiddenTransposes.contains(id)) {
            target = withEntryMoved(target, axis, 0);
            transposeAround(id, _samples.axes.at(input).axis, axis);
        }
        if (std::ranges::count(target, dynamicDim) <= 1)
            return setReshapeTarget(_editor, id, sizesOf(target));
        if (_samples.hiddenTransposes.contains(id))
            fail("{} would have more than one open dimension", mention(_model, id));
        Sizes sizes(target.size());
        sizes[axis] = sizeFor(id, quotientOf(oldShapeOf(result)[axis], _samples.batch), input);
        setReshapeTarget(_editor, id, sizes);
    }

    /// The Reshape gets the samples in its first axis, and gives them there.
    void transposeAround(NodeId id, std::size_t axisBefore, std::size_t axisAfter) {
        const auto permutation = [&](ValueId tensor, std::size_t from, std::size_t to) {
            const Permutation axes = identityOfRank(_model[tensor].type.shape->size());
            return addIntegers(_editor, id, withEntryMoved(axes, from, to));
        };
        if (axisBefore != 0) {
            const ValueId input = _editor.at({id, reshape::input});
            const Value moved = likeTensor(input, withEntryMoved(*_model[input].type.shape, axisBefore, 0));
            _editor.connect({id, reshape::input},
                            addOperator(_editor, id, Op::Transpose, {input, permutation(input, axisBefore, 0)}, moved));
        }
        if (axisAfter != 0) {
            const ValueId result = _model[id].results[0];
            const ValueId inner = _editor.detachFromProducer(result);
            _editor.change(inner,
                           [&](Value& value) { value.type.shape = withEntryMoved(*value.type.shape, axisAfter, 0); });
            _editor.declare(inner);
            _editor.add(Node{.graph = _model[id].graph,
                             .op = Op::Transpose,
                             .operands = {inner, permutation(inner, 0, axisAfter)},
                             .results = {result},
                             .order = _model[id].order});
        }
    }

    void realign(Socket socket) {
        const ValueId operand = _editor.at(socket);
        Shape shape = oldShapeOf(_base[socket.node].operands[socket.position]);
        shape.insert(shape.begin(), oldShapeOf(_base[socket.node].results[0]).size() - shape.size(), 1);
        shape.front() = _size;
        if (std::ranges::count(shape, dynamicDim) > 1)
            fail("{} would have more than one open dimension", mention(_model, socket.node));
        const ValueId target = addIntegers(_editor, socket.node, shape);
        _editor.connect(socket,
                        addOperator(_editor, socket.node, Op::Reshape, {operand, target}, likeTensor(operand, shape)));
    }

    Value likeTensor(ValueId id, Shape shape) const {
        const Value& old = _model[id];
        return {.graph = old.graph,
                .name = old.name,
                .type = {old.type.element, std::move(shape)},
                .quantization = old.quantization};
    }

    void repeat(Socket socket, SampleAxis place) {
        const ValueId operand = _base[socket.node].operands[socket.position];
        const Value& old = _base[operand];
        const std::optional<Shape>& shape = _samples.types.at(operand).shape;
        if (has(_base[_editor.graph()].inputs, operand))
            fail("{} needs the input {} to have the new batch size too", mention(_model, socket.node),
                 inQuotes(old.name));
        if (!shape || place.axis >= shape->size() || old.quantization.scale.size() > 1)
            failAsBuiltIn(socket);

        Value repeated = likeTensor(operand, grown(*shape, place));
        if (old.isPlainConstant() && _size != dynamicDim && isStoredAsIs(old.type.element)) {
            repeated.data = repeatSample(socket, old, place);
            _editor.connect(socket, _editor.add(std::move(repeated)));
        } else {
            _editor.connect(socket, tile(socket, place, std::move(repeated)));
        }
    }

    [[noreturn]] void failAsBuiltIn(Socket socket) const {
        fail("{} has the old batch size built in, through {}", mention(_model, socket.node),
             inQuotes(_base[_base[socket.node].operands[socket.position]].name));
    }

    Bytes repeatSample(Socket socket, const Value& constant, SampleAxis place) const {
        const Dim groups = sizeOf(std::span(*constant.type.shape).first(place.axis)) * place.outer;
        const std::string_view all = constant.data->view().substr(0, *constant.type.byteSize());
        if (all.size() / static_cast<std::size_t>(_samples.batch) >
            limits::addedBytes / static_cast<std::size_t>(_size))
            fail("{} would be too large", inQuotes(constant.name));
        const auto batch = static_cast<std::size_t>(_samples.batch);
        const std::size_t run = groups == 0 ? 0 : all.size() / static_cast<std::size_t>(groups) / batch;

        std::string data;
        for (std::size_t start = 0; start < all.size() && run > 0; start += run * batch) {
            const std::string_view first = all.substr(start, run);
            for (std::size_t sample = 1; sample < batch; ++sample)
                if (all.substr(start + sample * run, run) != first)
                    failAsBuiltIn(socket);
            for (Dim sample = 0; sample < _size; ++sample)
                data += first;
        }
        return Bytes::from(std::move(data));
    }

    ValueId tile(Socket socket, SampleAxis place, Value repeated) {
        if (_samples.batch != 1 || place.outer != 1)
            failAsBuiltIn(socket);
        const std::vector<ValueId>& operands = _base[socket.node].operands;
        const auto found = std::ranges::find_if(operands, [&](ValueId id) { return _samples.axes.contains(id); });
        const ValueId measured = found == operands.end() ? ValueId() : *found;
        Sizes multiples = sizesOf(Shape(repeated.type.shape->size(), 1));
        multiples[place.axis] = sizeFor(socket.node, 1, measured);

        const ValueId result =
            addOperator(_editor, socket.node, Op::Tile, {_editor.at(socket), ValueId()}, std::move(repeated));
        setSizes(_editor, {_model.producer(result), tile::multiples}, multiples, measured);
        return result;
    }

    Editor& _editor;
    const Model& _base;
    const Model& _model;
    const SampleMap& _samples;
    Dim _size;
};

} // namespace

void changeBatch(Editor& editor, const SampleMap& samples, Dim size) {
    Rebatcher(editor, samples, size).run();
}

} // namespace gs::edit
