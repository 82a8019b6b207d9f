// The sizes of ONNX's layers.
#include "core/base/words.h"
#include "core/ops/onnx/geometry.h"

#include <algorithm>
#include <cmath>

namespace gs::onnx {
namespace {

/// The attribute has so many numbers, or is left out.
Ints listOr(const Operation& op, Key<Ints> attribute, std::size_t count, Dim otherwise) {
    const Ints given = op[attribute];
    if (!given.empty() && given.size() != count)
        fail("its {} must hold {}, but holds {}", attribute.name, formatCount(count, "number"), given.size());
    return given.empty() ? Ints(count, otherwise) : given;
}

/// These windows have not met the image yet.
std::vector<Window> spelledWindowsOf(const Operation& op) {
    const Shape& image = op.shape(unary::input);
    if (image.size() <= firstImageAxis)
        fail("its input must have a batch, channels and at least one more axis, but is {}", toString(image));
    const std::size_t count = image.size() - firstImageAxis;
    Ints sizes = listOr(op, key::kernelShape, count, op.has(conv2d::filter) ? dynamicDim : 0);
    for (std::size_t axis = 0; axis < count && op.has(conv2d::filter); ++axis)
        sizes[axis] = unifyDims(op.shape(conv2d::filter, image.size())[firstImageAxis + axis], sizes[axis],
                                "the size of its filter");
    const Ints strides = listOr(op, key::strides, count, 1);
    const Ints dilations = listOr(op, key::dilations, count, 1);
    const Ints pads = op[key::autoPad] == AutoPad::NotSet ? listOr(op, key::pads, 2 * count, 0) : Ints(2 * count);

    std::vector<Window> windows;
    for (std::size_t axis = 0; axis < count; ++axis) {
        if (sizes[axis] == dynamicDim && op.has(conv2d::filter))
            failNotKnownYet();
        windows.push_back({.size = atLeast(1, sizes[axis], "the size of its window"),
                           .stride = atLeast(1, strides[axis], "a stride"),
                           .dilation = atLeast(1, dilations[axis], "a dilation"),
                           .paddingBefore = atLeast(0, pads[axis], "a padding"),
                           .paddingAfter = atLeast(0, pads[count + axis], "a padding")});
        if (!std::in_range<std::int32_t>(reachOf(windows.back())))
            fail("its window is too large");
    }
    return windows;
}

/// A last window that would start in the padding does not count.
Dim stepsRoundedUp(const Window& window, Dim extent) {
    const Dim room = extent + window.paddingBefore + window.paddingAfter - reachOf(window);
    const Dim steps = std::max<Dim>(room + 2 * window.stride - 1, 0) / window.stride;
    return steps > 0 && window.position(steps - 1, 0) >= extent ? steps - 1 : steps;
}

std::string activationAt(const Node& node, std::size_t index, const char* otherwise) {
    const List names = get(node, key::activations);
    if (names.empty())
        return otherwise;
    if (index >= names.size())
        fail("it has too few activations");
    return *names[index].as<std::string>();
}

} // namespace

Dim reachOf(const Window& window) {
    return (window.size - 1) * window.dilation + 1;
}

std::vector<Window> windowsOf(const Operation& op) {
    const bool isSame = op[key::autoPad] == AutoPad::SameUpper || op[key::autoPad] == AutoPad::SameLower;
    std::vector<Window> windows = spelledWindowsOf(op);
    for (std::size_t axis = firstImageAxis; Window & window : windows) {
        const Dim extent = op.shape(unary::input)[axis++];
        window = slide(extent, window, isSame ? Padding::Same : Padding::Valid);
        if (op[key::autoPad] == AutoPad::SameLower)
            std::swap(window.paddingBefore, window.paddingAfter);
        if (!isSame && extent != dynamicDim && find(op.node(), key::ceilMode).value_or(false))
            window.steps = stepsRoundedUp(window, extent);
    }
    return windows;
}

std::vector<Window> transposedWindowsOf(const Operation& op) {
    std::vector<Window> windows = spelledWindowsOf(op);
    const Ints extensions = listOr(op, key::outputPadding, windows.size(), 0);
    const Ints wanted = op[key::outputShape];
    if (!wanted.empty() && wanted.size() < windows.size())
        fail("its output_shape has too few numbers");
    const bool isSame = op[key::autoPad] == AutoPad::SameUpper || op[key::autoPad] == AutoPad::SameLower;
    for (std::size_t axis = 0; axis < windows.size(); ++axis) {
        Window& window = windows[axis];
        window.steps = op.shape(unary::input)[firstImageAxis + axis];
        const Dim extension = atLeast(0, extensions[axis], "an output_padding");
        if (wanted.empty() && !isSame) {
            window.paddingAfter -= extension;
            continue;
        }
        if (!wanted.empty() && window.steps == dynamicDim)
            failNotKnownYet();
        const Dim excess = wanted.empty() ? reachOf(window) - window.stride
                                          : (window.steps - 1) * window.stride + reachOf(window) -
                                                wanted[wanted.size() - windows.size() + axis];
        const Dim cropped = std::max<Dim>(excess + extension, 0);
        window.paddingBefore = op[key::autoPad] == AutoPad::SameUpper ? cropped / 2 : cropped - cropped / 2;
        window.paddingAfter = excess - window.paddingBefore;
    }
    return windows;
}

Dim extentUnder(const Window& window) {
    if (window.steps == dynamicDim)
        return dynamicDim;
    const Dim whole = (window.steps - 1) * window.stride + reachOf(window);
    return atLeast(1, whole - window.paddingBefore - window.paddingAfter, "the size of its result");
}

Dim countedTapsAt(const Node& pool, const Window& window, Dim extent, Dim step) {
    const bool countsPadding = get(pool, key::countsPadding);
    const Dim first = countsPadding ? -window.paddingBefore : 0;
    const Dim end = countsPadding ? extent + window.paddingAfter : extent;
    const auto tapsBefore = [&](Dim position) {
        const Dim distance = std::max<Dim>(position - window.position(step, 0), 0);
        return std::min((distance + window.dilation - 1) / window.dilation, window.size);
    };
    return tapsBefore(end) - tapsBefore(first);
}

Recurrence recurrenceOf(const Operation& op) {
    const bool hasBatchFirst = op[key::hasBatchFirst];
    const Shape input = op.type(recurrent::input).shape ? op.shape(recurrent::input, 3) : Shape(3, dynamicDim);
    const Dim units = unifyDims(
        find(op.node(), key::hiddenSize).value_or(dynamicDim),
        op.type(slot::recurrentWeights).shape ? op.shape(slot::recurrentWeights, 3)[2] : dynamicDim, "its hidden_size");
    if (units == dynamicDim)
        failNotKnownYet();
    const std::size_t gates = op.node().op == Op::OnnxLSTM  ? lstm::gateCount
                              : op.node().op == Op::OnnxGRU ? sequenceGru::gateCount
                                                            : 1;
    return {.steps = input[hasBatchFirst ? 1 : 0],
            .batch = input[hasBatchFirst ? 0 : 1],
            .features = input[2],
            .units = atLeast(1, units, "its hidden_size"),
            .directions = op[key::direction] == Direction::Both ? 2 : 1,
            .gates = static_cast<Dim>(gates),
            .hasBatchFirst = hasBatchFirst};
}

CellActivations cellActivationsOf(const Node& node, Dim direction) {
    const std::size_t count = node.op == Op::OnnxLSTM ? 3 : node.op == Op::OnnxGRU ? 2 : 1;
    const std::size_t first = static_cast<std::size_t>(direction) * count;
    const std::string gates = count == 1 ? "Sigmoid" : activationAt(node, first, "Sigmoid");
    const std::string candidate = activationAt(node, first + (count == 1 ? 0 : 1), "Tanh");
    const std::string last = activationAt(node, first + count - 1, "Tanh");

    const auto allAre = [](const Floats& numbers, float usual) {
        return std::ranges::count(numbers, usual) == std::ssize(numbers);
    };
    const bool isUsualRamp = node.op == Op::OnnxGRU && equalIgnoringCase(gates, "HardSigmoid") &&
                             allAre(get(node, key::activationAlphas), 0.2F) &&
                             allAre(get(node, key::activationBetas), 0.5F);
    const bool isRelu = equalIgnoringCase(candidate, "Relu");
    if (!isUsualRamp && !equalIgnoringCase(gates, "Sigmoid"))
        failUnsupported("it has the activation {} in a place where no cell has it", shortenText(gates));
    if ((!isRelu && !equalIgnoringCase(candidate, "Tanh")) || !equalIgnoringCase(candidate, last))
        failUnsupported("it has the activation {} in a place where no cell has it", shortenText(candidate));
    return {isUsualRamp ? GruActivation::HardSigmoid : GruActivation::Sigmoid,
            isRelu ? Activation::Relu : Activation::Tanh};
}

Attending attendingOf(const Operation& op) {
    const std::size_t rank = op.shape(slot::query).size() == 3 ? 3 : 4;
    const auto withHeads = [&](Slot operand, Key<std::int64_t> attribute) {
        const Shape& shape = op.shape(operand, rank);
        const Dim heads = find(op.node(), attribute).value_or(0);
        return rank == 4 ? shape
                         : Shape{shape[0], atLeast(1, heads, attribute.name), shape[1], quotientOf(shape[2], heads)};
    };
    const Shape query = withHeads(slot::query, key::queryHeads);
    const Shape keys = withHeads(slot::key, key::keyHeads);
    const Shape values = withHeads(slot::value, key::keyHeads);
    const Attending sizes{.batch = unifyDims(unifyDims(query[0], keys[0], "the batch"), values[0], "the batch"),
                          .queryHeads = query[1],
                          .keyHeads = unifyDims(keys[1], values[1], "the number of heads"),
                          .queries = query[2],
                          .keys = unifyDims(keys[2], values[2], "the number of keys"),
                          .keyDepth = unifyDims(query[3], keys[3], "the size of a head"),
                          .valueDepth = values[3]};
    if (sizes.keyHeads != dynamicDim)
        quotientOf(sizes.queryHeads, sizes.keyHeads);
    return sizes;
}

float attentionScaleOf(const Operation& op) {
    if (const std::optional<float> given = find(op.node(), key::scale))
        return *given;
    if (attendingOf(op).keyDepth == dynamicDim)
        failNotKnownYet();
    return 1 / std::sqrt(static_cast<float>(attendingOf(op).keyDepth));
}

Framing framingOf(const Operation& op) {
    const Shape& signal = op.shape(unary::input);
    if (signal.size() != 2 && (signal.size() != 3 || signal[2] != 1))
        failAs(ErrorKind::NotKnownYet, "its signal is not real, with the shape [batch, samples, 1]");
    const Dim length = op.has(slot::frameLength) ? op.integer(slot::frameLength) : op.shape(slot::window, 1)[0];
    if (length == dynamicDim)
        failNotKnownYet();
    op.expectShape(slot::window, {atLeast(1, length, "the length of a frame")});
    return {slide(signal[1], {length, op.integer(slot::frameStep)}, Padding::Valid),
            op[key::isOneSided] ? length / 2 + 1 : length};
}

} // namespace gs::onnx
