#include "core/ops/infer/geometry.h"

#include "core/ops/tensorflow.h"

namespace gs {
namespace {

/// Of an attribute that has `each` numbers for each of the four axes, those for the rows and the columns.
Ints spatialPart(const Operation& op, Key<Ints> key, std::ptrdiff_t each, Dim neutral) {
    const Ints all = op[key];
    if (std::ssize(all) != 4 * each)
        fail("its {} must hold {} numbers, but holds {}", key.name, 4 * each, all.size());
    const auto first = all.begin() + (op[tf::dataFormat] == tf::DataFormat::Nchw ? 2 : 1) * each;
    if (std::count(all.begin(), first, neutral) + std::count(first + 2 * each, all.end(), neutral) != 2 * each)
        fail("its {} reaches over the batch or the channels", key.name);
    return {first, first + 2 * each};
}

Window2D tensorFlowWindowOf(const Operation& op, const Shape& image, Dim filterRows, Dim filterColumns) {
    const Ints strides = spatialPart(op, tf::strides, 1, 1);
    const Ints dilations = op[tf::dilations].empty() ? Ints{1, 1} : spatialPart(op, tf::dilations, 1, 1);
    const bool isExplicit = op[tf::padding] == tf::Padding::Explicit;
    const Ints margins = isExplicit ? spatialPart(op, tf::explicitPaddings, 2, 0) : Ints(4);
    const Padding padding = isExplicit ? Padding::Valid : op[attr::padding];
    return {slide(image[1], {filterRows, strides[0], dilations[0], 0, margins[0], margins[1]}, padding),
            slide(image[2], {filterColumns, strides[1], dilations[1], 0, margins[2], margins[3]}, padding)};
}

} // namespace

Window slide(Dim extent, Window window, Padding padding) {
    atLeast(1, window.stride, "a stride");
    atLeast(1, window.dilation, "a dilation");
    const Dim margins = atLeast(0, window.paddingBefore, "a padding") + atLeast(0, window.paddingAfter, "a padding");
    if (padding != Padding::Same && padding != Padding::Valid)
        fail("its padding is neither SAME nor VALID");
    if (extent == dynamicDim || window.size == dynamicDim) {
        window.steps = dynamicDim;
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

Window2D windowOf(const Operation& op, const Shape& image, Dim filterRows, Dim filterColumns) {
    if (isTensorFlows(op.node().op))
        return tensorFlowWindowOf(op, image, filterRows, filterColumns);
    const bool dilates = info(op.node().op).options->find(attr::dilationH.name) != nullptr;
    return {slide(image[1], {filterRows, op[attr::strideH], dilates ? op[attr::dilationH] : 1}, op[attr::padding]),
            slide(image[2], {filterColumns, op[attr::strideW], dilates ? op[attr::dilationW] : 1}, op[attr::padding])};
}

Window2D poolWindowOf(const Operation& op, const Shape& image) {
    const Ints size = isTensorFlows(op.node().op) ? spatialPart(op, tf::kernelSize, 1, 1)
                                                  : Ints{op[attr::filterH], op[attr::filterW]};
    return windowOf(op, image, atLeast(1, size[0], "the filter's height"), atLeast(1, size[1], "the filter's width"));
}

std::size_t joinedCount(const Operation& op) {
    return op.node().op == Op::TfConcatV2
               ? atLeast(3, static_cast<Dim>(op.operandCount()), "the number of operands") - 1
               : op.operandCount();
}

std::int64_t axisOf(const Operation& op) {
    return op.node().op == Op::TfConcatV2 || op.node().op == Op::TfGatherV2 ? op.integer(op.operandCount() - 1)
                                                                            : op[attr::axis];
}

} // namespace gs
