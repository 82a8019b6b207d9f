#include "core/ops/tensorflow/inference.h"

#include "core/base/limits.h"
#include "core/ops/infer/geometry.h"
#include "core/ops/tensorflow/attributes.h"

#include <algorithm>
#include <bit>

namespace gs::infer {
namespace {

bool hasChannelsFirst(const Operation& op) {
    return op.dialect().channelOrder(op.node()) == ChannelOrder::First;
}

/// The input as [batch, rows, columns, channels].
Shape imageOf(const Operation& op) {
    const Shape shape = op.type(unary::input).shape ? op.shape(unary::input, 4) : Shape(4, dynamicDim);
    return hasChannelsFirst(op) ? Shape{shape[0], shape[2], shape[3], shape[1]} : shape;
}

Types resultOfSliding(const Operation& op, const Window2D& window, Dim channels) {
    Shape shape{imageOf(op)[0], window.rows.steps, window.columns.steps};
    shape.insert(hasChannelsFirst(op) ? shape.begin() + 1 : shape.end(), channels);
    return {{op.element(unary::input), shape}};
}

/// With as many dynamic dimensions as the operand has elements.
Types ofLength(const Operation& op, Slot operand, ElementType element) {
    const Dim rank = sizeOf(op.shape(operand));
    if (rank == dynamicDim || std::cmp_greater(rank, limits::rank))
        failNotKnownYet();
    return {{element, Shape(static_cast<std::size_t>(rank), dynamicDim)}};
}

/// The result has the shape that the operand holds.
Types shapedAs(const Operation& op, Slot operand, ElementType element) {
    const std::optional<Shape> shape = ifKnown([&] { return op.integers(operand); });
    if (!shape)
        return ofLength(op, operand, element);
    for (const Dim dim : *shape)
        atLeast(0, dim, "a dimension");
    return {{element, shape}};
}

} // namespace

Types tfConv2d(const Operation& op) {
    const Shape image = imageOf(op);
    const Shape& filter = op.shape(conv2d::filter, 4);
    if (image[3] != dynamicDim && filter[2] != dynamicDim) {
        if (filter[2] == 0 || image[3] == 0 || image[3] % filter[2] != 0)
            fail("its input has {} channels, but its filter is for {}", image[3], filter[2]);
        quotientOf(filter[3], image[3] / filter[2]);
    }
    return resultOfSliding(op, convolutionWindowOf(op, image), filter[3]);
}

Types tfDepthwiseConv2d(const Operation& op) {
    const Shape image = imageOf(op);
    const Shape& filter = op.shape(conv2d::filter, 4);
    const Dim channels = unifyDims(image[3], filter[2], "the number of channels");
    return resultOfSliding(op, convolutionWindowOf(op, image), productOf(channels, filter[3]));
}

/// The reverse of a convolution, whose result its input must be.
Types tfTransposeConv(const Operation& op) {
    if (hasChannelsFirst(op))
        failNotKnownYet();
    const Shape& filter = op.shape(transposeConv::filter, 4);
    op.expectShape(transposeConv::outputShape, {4});
    Shape shape = shapedAs(op, transposeConv::outputShape, op.element(transposeConv::input))[0].shape.value_or(
        Shape(4, dynamicDim));
    shape[3] = unifyDims(shape[3], filter[2], "the number of output channels");
    const Window2D window = convolutionWindowOf(op, shape);
    op.expectShape(transposeConv::input, {shape[0], window.rows.steps, window.columns.steps, filter[3]});
    return {{op.element(transposeConv::input), shape}};
}

Types tfIdentityN(const Operation& op) {
    Types types;
    for (const Slot operand : op.slots())
        types.push_back(op.type(operand));
    return types;
}

Types tfPool(const Operation& op) {
    const Shape image = imageOf(op);
    const Window2D window = poolWindowOf(op, image);
    for (const Window& along : {window.rows, window.columns})
        if (op[tf::padding] == tf::Padding::Explicit &&
            (op.node().op != Op::TfMaxPool || std::max(along.paddingBefore, along.paddingAfter) >= along.size))
            fail("explicit padding is for a MaxPool, and must be smaller than its window");
    return resultOfSliding(op, window, image[3]);
}

Types tfMatMul(const Operation& op) {
    const auto sizeAlong = [&](Slot operand, bool isSecond) {
        return op.type(operand).shape ? op.shape(operand, 2)[isSecond ? 1 : 0] : dynamicDim;
    };
    const auto [transposesLeft, transposesRight] = op.dialect().matrixProduct(op.node());
    unifyDims(sizeAlong(binary::lhs, !transposesLeft), sizeAlong(binary::rhs, transposesRight), "the inner dimension");
    const Shape shape{sizeAlong(binary::lhs, transposesLeft), sizeAlong(binary::rhs, !transposesRight)};
    return {{op.element(binary::lhs), shape}};
}

Types tfBiasAdd(const Operation& op) {
    Shape shape = op.shape(binary::lhs);
    Dim& channels = shape[axisIn(hasChannelsFirst(op) ? 1 : -1, shape.size())];
    channels = unifyDims(channels, op.shape(binary::rhs, 1)[0], "the number of channels");
    return {{op.element(binary::lhs), shape}};
}

Types tfBatchNorm(const Operation& op) {
    Dim channels = imageOf(op)[3];
    using namespace tf::batchNorm;
    // In training, the mean and the variance are empty.
    for (const Slot operand :
         op[tf::isTraining] ? std::vector{scale, offset} : std::vector{scale, offset, mean, variance})
        if (op.type(operand).shape)
            channels = unifyDims(channels, op.shape(operand, 1)[0], "the number of channels");
    Types types(op.node().results.size(), {ElementType::Float32, std::nullopt});
    types[0] = op.type(unary::input);
    return types;
}

Types tfResize(const Operation& op) {
    const ElementType element = op.actsAs(Op::ResizeBilinear) ? ElementType::Float32 : op.element(unary::input);
    if (const std::optional<Types> types = ifKnown([&] { return resize(op); }))
        return {{element, (*types)[0].shape}};
    const Shape image = imageOf(op);
    return {{element, Shape{image[0], dynamicDim, dynamicDim, image[3]}}};
}

Types tfCast(const Operation& op) {
    return {{op[tf::castTo], op.type(unary::input).shape}};
}

Types tfFill(const Operation& op) {
    op.expectShape(fill::value, {});
    return shapedAs(op, fill::shape, op.element(fill::value));
}

Types tfBroadcastTo(const Operation& op) {
    if (const std::optional<Types> types = ifKnown([&] { return broadcastTo(op); }))
        return *types;
    return ofLength(op, broadcastTo::shape, op.element(broadcastTo::input));
}

Types tfReshape(const Operation& op) {
    if (const std::optional<Types> types = ifKnown([&] { return reshape(op); }))
        return *types;
    return ofLength(op, reshape::shape, op.element(reshape::input));
}

Types tfStridedSlice(const Operation& op) {
    if (const std::optional<Types> types = ifKnown([&] { return stridedSlice(op); }))
        return *types;
    const auto bitsOf = [&](Key<std::int64_t> mask) { return std::popcount(static_cast<std::uint32_t>(op[mask])); };
    const Dim rank = std::ssize(op.shape(unary::input)) + bitsOf(attr::newAxisMask) - bitsOf(attr::shrinkAxisMask);
    return {{op.element(unary::input), Shape(static_cast<std::size_t>(atLeast(0, rank, "the rank")), dynamicDim)}};
}

Types tfDecodeWav(const Operation& op) {
    const Shape audio{atLeast(dynamicDim, op[tf::desiredSamples], "the number of samples"),
                      atLeast(dynamicDim, op[tf::desiredChannels], "the number of channels")};
    Types types{{ElementType::Float32, audio}, {ElementType::Int32, Shape{}}};
    types.resize(op.node().results.size());
    return types;
}

Types tfSpectrogram(const Operation& op) {
    const Shape& audio = op.shape(unary::input, 2);
    const Window frames =
        slide(audio[0], {atLeast(1, op[tf::windowSize], "the window's size"), op[tf::stride]}, Padding::Valid);
    const auto bins = static_cast<Dim>(std::bit_ceil(static_cast<std::uint64_t>(frames.size)) / 2 + 1);
    return {{ElementType::Float32, Shape{audio[1], frames.steps, bins}}};
}

Types tfMfcc(const Operation& op) {
    Shape shape = op.shape(unary::input, 3);
    shape[2] = atLeast(1, op[tf::coefficientCount], "the number of coefficients");
    return {{ElementType::Float32, shape}};
}

Types tfRandomUniform(const Operation& op) {
    return shapedAs(op, fill::shape, op[tf::dtype]);
}

} // namespace gs::infer
