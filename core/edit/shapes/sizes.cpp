#include "core/edit/shapes/sizes.h"

#include "core/ir/elements.h"
#include "core/ops/dialect.h"
#include "core/ops/infer/operation.h"

namespace gs::edit {
namespace {

Value sizesFor(const Model& model, NodeId reader, std::size_t count, ElementType element) {
    return {.graph = model[reader].graph,
            .name = nameOf(model, model[reader]) + "/sizes",
            .type = {element, Shape{static_cast<Dim>(count)}}};
}

/// A SizeWriter puts one operand together from the entries that stay, the dimensions that are read, and numbers.
class SizeWriter {
public:
    SizeWriter(Editor& editor, Socket socket, const Sizes& sizes)
        : _editor(editor), _reader(socket.node), _old(editor.at(socket)), _kept(sizes.size()), _numbers(sizes.size()),
          _factors(sizes.size()), _axes(sizes.size()) {
        const Model& model = editor.model();
        const Operation op(model, model[_reader]);
        const std::optional<Ints> constant =
            _old ? ifKnown([&] { return op.integers(Slot(socket.position)); }) : std::nullopt;
        for (std::size_t index = 0; index < sizes.size(); ++index) {
            const bool isConstant = constant && index < constant->size();
            const Size size = sizes[index].value_or(Size{isConstant ? (*constant)[index] : 0});
            _kept[index] = !sizes[index] && !isConstant ? 1 : 0;
            _numbers[index] = size.number;
            _factors[index] = size.factor;
            _axes[index] = static_cast<Dim>(size.axis);
        }
        _element = isAllZero(_kept) ? dialectOf(*leadingNodeOf(model, model[_reader].graph)).indexElement()
                                    : model[_old].type.element;
    }

    ValueId write(ValueId measured) {
        ValueId sum = integers(_numbers);
        if (!isAllZero(_kept))
            sum = apply(Op::Add, {apply(Op::Mul, {_old, integers(_kept)}), sum});
        if (!isAllZero(_factors))
            sum = apply(Op::Add, {apply(Op::Mul, {dimensionsOf(measured), integers(_factors)}), sum});
        return sum;
    }

private:
    static bool isAllZero(const Ints& numbers) { return std::ranges::count(numbers, 0) == std::ssize(numbers); }

    ValueId integers(const Ints& numbers) { return addIntegers(_editor, _reader, numbers, _element); }

    ValueId apply(Op op, std::vector<ValueId> operands) {
        const Value result = sizesFor(_editor.model(), _reader, _numbers.size(), _element);
        return addOperator(_editor, _reader, op, std::move(operands), result);
    }

    ValueId dimensionsOf(ValueId tensor) {
        const Model& model = _editor.model();
        const Value result = sizesFor(model, _reader, model[tensor].type.shape.value_or(Shape()).size(), _element);
        const ValueId shape = addOperator(_editor, _reader, Op::Shape, {tensor}, result);
        _editor.change(model.producer(shape), [&](Node& node) { orFail(set(node, attr::outType, _element)); });
        return apply(Op::Gather, {shape, integers(_axes)});
    }

    Editor& _editor;
    NodeId _reader;
    ValueId _old;
    ElementType _element = ElementType::Int32;
    /// This has a 1 for each entry that is taken from the old operand when the model runs.
    Ints _kept;
    Ints _numbers;
    Ints _factors;
    Ints _axes;
};

} // namespace

Sizes sizesOf(const Shape& shape) {
    Sizes sizes;
    for (const Dim dim : shape)
        sizes.emplace_back(Size{dim});
    return sizes;
}

void setSizes(Editor& editor, Socket socket, const Sizes& sizes, ValueId measured) {
    const ValueId old = editor.at(socket);
    editor.connect(socket, SizeWriter(editor, socket, sizes).write(measured));
    editor.removeIfUnused(old);
}

void setReshapeTarget(Editor& editor, NodeId reshape, const Sizes& sizes) {
    const Socket socket{reshape, reshape::shape};
    if (const std::optional<Ints> attribute = find(editor.model()[reshape], attr::newShape)) {
        if (!editor.at(socket))
            editor.connect(socket, addIntegers(editor, reshape, *attribute));
        editor.change(reshape, [](Node& node) { node.attributes.erase(attr::newShape.name); });
    }
    setSizes(editor, socket, sizes, editor.at({reshape, reshape::input}));
}

void sliceToEnd(Editor& editor, NodeId slice, std::size_t entry) {
    const Model& model = editor.model();
    if (info(model[slice].op).twin == Op::StridedSlice) {
        editor.change(slice, [&](Node& node) {
            orFail(set(node, attr::endMask, get(node, attr::endMask) | (std::int64_t{1} << entry)));
        });
        return;
    }
    const Socket socket{slice, slice::size};
    Sizes sizes(static_cast<std::size_t>(sizeOf(Operation(model, model[slice]).shape(slice::size))));
    sizes.at(entry) = Size{-1};
    setSizes(editor, socket, sizes);
}

ValueId addOperator(Editor& editor, NodeId reader, Op op, std::vector<ValueId> operands, Value result) {
    const ValueId given = editor.add(std::move(result));
    const Node& next = editor.model()[reader];
    editor.add(
        Node{.graph = next.graph, .op = op, .operands = std::move(operands), .results = {given}, .order = next.order});
    editor.declare(given);
    return given;
}

ValueId addIntegers(Editor& editor, NodeId reader, const Ints& numbers, ElementType element) {
    std::string data;
    for (const std::int64_t number : numbers)
        if (!appendNumber(data, element, number))
            fail("{} would need the size {}, which is too large", mention(editor.model(), reader), number);
    Value constant = sizesFor(editor.model(), reader, numbers.size(), element);
    constant.data = Bytes::from(std::move(data));
    return editor.add(std::move(constant));
}

} // namespace gs::edit
