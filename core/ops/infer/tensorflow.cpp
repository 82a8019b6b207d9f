#include "core/ops/tensorflow.h"
#include "core/base/limits.h"
#include "core/ops/infer/functions.h"
#include "core/ops/infer/geometry.h"

#include <algorithm>
#include <bit>

namespace gs::infer {
namespace {

bool hasChannelsFirst(const Operation& op) {
    return op[tf::dataFormat] == tf::DataFormat::Nchw;
}

/// The input as [batch, rows, columns, channels].
Shape imageOf(const Operation& op) {
    const Shape shape = op.type(0).shape ? op.shape(0, 4) : Shape(4, dynamicDim);
    return hasChannelsFirst(op) ? Shape{shape[0], shape[2], shape[3], shape[1]} : shape;
}

Types slidOver(const Operation& op, const Window2D& window, Dim channels) {
    Shape shape{imageOf(op)[0], window.rows.steps, window.columns.steps};
    shape.insert(hasChannelsFirst(op) ? shape.begin() + 1 : shape.end(), channels);
    return {{op.element(0), shape}};
}

/// With as many dynamic dimensions as the operand has elements.
Types ofLength(const Operation& op, std::size_t operand, ElementType element) {
    const Dim rank = sizeOf(op.shape(operand));
    if (rank == dynamicDim || std::cmp_greater(rank, limits::rank))
        throw Undecided{};
    return {{element, Shape(static_cast<std::size_t>(rank), dynamicDim)}};
}

Types shapedAsFirstOperand(const Operation& op, ElementType element) {
    try {
        const Shape shape = op.integers(0);
        for (const Dim dim : shape)
            atLeast(0, dim, "a dimension");
        return {{element, shape}};
    } catch (const Undecided&) {
        return ofLength(op, 0, element);
    }
}

} // namespace

Types tfConv2d(const Operation& op) {
    const Shape image = imageOf(op);
    const Shape& filter = op.shape(1, 4);
    if (image[3] != dynamicDim && filter[2] != dynamicDim) {
        if (filter[2] == 0 || image[3] == 0 || image[3] % filter[2] != 0)
            fail("its input has {} channels, but its filter is for {}", image[3], filter[2]);
        quotientOf(filter[3], image[3] / filter[2]);
    }
    return slidOver(op, windowOf(op, image, filter[0], filter[1]), filter[3]);
}

Types tfDepthwiseConv2d(const Operation& op) {
    const Shape image = imageOf(op);
    const Shape& filter = op.shape(1, 4);
    const Dim channels = unifyDims(image[3], filter[2], "the number of channels");
    return slidOver(op, windowOf(op, image, filter[0], filter[1]), productOf(channels, filter[3]));
}

/// The reverse of a convolution, whose result its input must be.
Types tfTransposeConv(const Operation& op) {
    if (hasChannelsFirst(op))
        throw Undecided{};
    const Shape& filter = op.shape(1, 4);
    op.expectShape(0, {4});
    Shape shape = shapedAsFirstOperand(op, op.element(2))[0].shape.value_or(Shape(4, dynamicDim));
    shape[3] = unifyDims(shape[3], filter[2], "the number of output channels");
    const Window2D window = windowOf(op, shape, filter[0], filter[1]);
    op.expectShape(2, {shape[0], window.rows.steps, window.columns.steps, filter[3]});
    return {{op.element(2), shape}};
}

Types tfIdentityN(const Operation& op) {
    Types types;
    while (types.size() < op.operandCount())
        types.push_back(op.type(types.size()));
    return types;
}

Types tfPool(const Operation& op) {
    const Shape image = imageOf(op);
    const Window2D window = poolWindowOf(op, image);
    for (const Window& along : {window.rows, window.columns})
        if (op[tf::padding] == tf::Padding::Explicit &&
            (op.node().op != Op::TfMaxPool || std::max(along.paddingBefore, along.paddingAfter) >= along.size))
            fail("explicit padding is for a MaxPool, and must be smaller than its window");
    return slidOver(op, window, image[3]);
}

Types tfMatMul(const Operation& op) {
    const auto sizeAlong = [&](std::size_t operand, bool isSecond) {
        return op.type(operand).shape ? op.shape(operand, 2)[isSecond ? 1 : 0] : dynamicDim;
    };
    unifyDims(sizeAlong(0, !op[tf::transposeA]), sizeAlong(1, op[tf::transposeB]), "the inner dimension");
    return {{op.element(0), Shape{sizeAlong(0, op[tf::transposeA]), sizeAlong(1, !op[tf::transposeB])}}};
}

Types tfBiasAdd(const Operation& op) {
    Shape shape = op.shape(0);
    Dim& channels = shape[axisIn(hasChannelsFirst(op) ? 1 : -1, shape.size())];
    channels = unifyDims(channels, op.shape(1, 1)[0], "the number of channels");
    return {{op.element(0), shape}};
}

Types tfBatchNorm(const Operation& op) {
    Dim channels = imageOf(op)[3];
    // In training, the mean and the variance are empty.
    for (std::size_t operand = tf::batchNorm::scale;
         operand <= (op[tf::isTraining] ? tf::batchNorm::offset : tf::batchNorm::variance); ++operand)
        if (op.type(operand).shape)
            channels = unifyDims(channels, op.shape(operand, 1)[0], "the number of channels");
    Types types(op.node().results.size(), {ElementType::Float32, std::nullopt});
    types[0] = op.type(0);
    return types;
}

Types tfResize(const Operation& op) {
    const ElementType element = op.actsAs(Op::ResizeBilinear) ? ElementType::Float32 : op.element(0);
    try {
        return {{element, resize(op)[0].shape}};
    } catch (const Undecided&) {
        const Shape image = imageOf(op);
        return {{element, Shape{image[0], dynamicDim, dynamicDim, image[3]}}};
    }
}

Types tfCast(const Operation& op) {
    return {{op[tf::castTo], op.type(0).shape}};
}

Types tfFill(const Operation& op) {
    op.expectShape(1, {});
    return shapedAsFirstOperand(op, op.element(1));
}

Types tfBroadcastTo(const Operation& op) {
    try {
        return broadcastTo(op);
    } catch (const Undecided&) {
        return ofLength(op, 1, op.element(0));
    }
}

Types tfReshape(const Operation& op) {
    try {
        return reshape(op);
    } catch (const Undecided&) {
        return ofLength(op, 1, op.element(0));
    }
}

Types tfStridedSlice(const Operation& op) {
    try {
        return stridedSlice(op);
    } catch (const Undecided&) {
        const auto bitsOf = [&](Key<std::int64_t> mask) { return std::popcount(static_cast<std::uint32_t>(op[mask])); };
        const Dim rank = std::ssize(op.shape(0)) + bitsOf(attr::newAxisMask) - bitsOf(attr::shrinkAxisMask);
        return {{op.element(0), Shape(static_cast<std::size_t>(atLeast(0, rank, "the rank")), dynamicDim)}};
    }
}

Types tfDecodeWav(const Operation& op) {
    const Shape audio{atLeast(dynamicDim, op[tf::desiredSamples], "the number of samples"),
                      atLeast(dynamicDim, op[tf::desiredChannels], "the number of channels")};
    Types types{{ElementType::Float32, audio}, {ElementType::Int32, Shape{}}};
    types.resize(op.node().results.size());
    return types;
}

Types tfSpectrogram(const Operation& op) {
    const Shape& audio = op.shape(0, 2);
    const Window frames =
        slide(audio[0], {atLeast(1, op[tf::windowSize], "the window's size"), op[tf::stride]}, Padding::Valid);
    const auto bins = static_cast<Dim>(std::bit_ceil(static_cast<std::uint64_t>(frames.size)) / 2 + 1);
    return {{ElementType::Float32, Shape{audio[1], frames.steps, bins}}};
}

Types tfMfcc(const Operation& op) {
    Shape shape = op.shape(0, 3);
    shape[2] = atLeast(1, op[tf::coefficientCount], "the number of coefficients");
    return {{ElementType::Float32, shape}};
}

Types tfRandomUniform(const Operation& op) {
    return shapedAsFirstOperand(op, op[tf::dtype]);
}

} // namespace gs::infer
