#include "core/ops/infer/geometry.h"

namespace gs {

Shape joinedShapes(std::initializer_list<std::span<const Dim>> parts) {
    Shape whole;
    for (const auto part : parts)
        whole.insert(whole.end(), part.begin(), part.end());
    return whole;
}

Window slide(Dim extent, Window window, Padding padding) {
    atLeast(1, window.stride, "a stride");
    atLeast(1, window.dilation, "a dilation");
    const Dim margins = atLeast(0, window.paddingBefore, "a padding") + atLeast(0, window.paddingAfter, "a padding");
    if (padding != Padding::Same && padding != Padding::Valid)
        fail("its padding is neither SAME nor VALID");
    if (extent == dynamicDim || window.size == dynamicDim) {
        window.steps = dynamicDim;
        // With a stride of 1, SAME pads alike whatever the size is.
        if (padding == Padding::Same && window.stride == 1 && window.size > 0) {
            window.paddingBefore = (window.size - 1) * window.dilation / 2;
            window.paddingAfter = (window.size - 1) * window.dilation - window.paddingBefore;
        }
        return window;
    }
    const Dim reach = (atLeast(1, window.size, "a filter's size") - 1) * window.dilation + 1;
    const Dim room = padding == Padding::Same ? extent : std::max<Dim>(extent + margins - reach + 1, 0);
    window.steps = (room + window.stride - 1) / window.stride;
    if (padding == Padding::Same) {
        const Dim needed = std::max<Dim>((window.steps - 1) * window.stride + reach - extent, 0);
        window.paddingBefore = needed / 2;
        window.paddingAfter = needed - needed / 2;
    }
    return window;
}

Window2D convolutionWindowOf(const Operation& op, const Shape& image) {
    const Shape& filter = op.shape(conv2d::filter, 4);
    const FilterAxes axes = op.dialect().filterAxes(op.node());
    Sliding sliding = op.dialect().sliding(op.node());
    sliding.rows.size = filter[axes.rows];
    sliding.columns.size = filter[axes.columns];
    return {slide(image[1], sliding.rows, sliding.padding), slide(image[2], sliding.columns, sliding.padding)};
}

Window2D poolWindowOf(const Operation& op, const Shape& image) {
    const Sliding sliding = op.dialect().sliding(op.node());
    atLeast(1, sliding.rows.size, "the filter's height");
    atLeast(1, sliding.columns.size, "the filter's width");
    return {slide(image[1], sliding.rows, sliding.padding), slide(image[2], sliding.columns, sliding.padding)};
}

Shape measuredSizesOf(const Operation& op) {
    const Shape& shape = op.shape(unary::input);
    const auto [first, end] = op.dialect().measuredAxes(op.node(), std::ssize(shape));
    return {shape.begin() + first, shape.begin() + end};
}

std::size_t joinedCount(const Operation& op) {
    if (!info(op.node().op).has(Trait::AxisIsLastOperand))
        return op.operandCount();
    return atLeast(3, static_cast<Dim>(op.operandCount()), "the number of operands") - 1;
}

std::int64_t axisOf(const Operation& op) {
    const OpInfo& row = info(op.node().op);
    if (row.has(Trait::AxisIsLastOperand))
        return op.integer(Slot(op.operandCount() - 1));
    if (const std::optional<Slot> axis = row.slotWith(Parameter::Role::Axes))
        return op.integer(*axis);
    return op[attr::axis];
}

} // namespace gs
