#pragma once

#include "core/ops/infer/geometry.h"
#include "core/ops/onnx/attributes.h"
#include "core/ops/permutation.h"

// These functions say what a node means, whichever operator set spells it. Inference, kernels and rules share them.
namespace gs::onnx {

/// The axes of an image from this one on are those along which a window slides.
constexpr std::size_t firstImageAxis = 2;
constexpr std::size_t channelAxis = 1;

/// A convolution or a pool has a window for each axis of its image. Under ceil_mode, the last step may reach beyond the
/// padding.
std::vector<Window> windowsOf(const Operation& op);

/// These slide over the result of a ConvTranspose, with a step for each pixel of its input. The padding at the end is
/// negative where the result goes on behind the last window.
std::vector<Window> transposedWindowsOf(const Operation& op);
/// This is the size of the image that such a window slides over.
Dim extentUnder(const Window& window);
/// A filter spans so many pixels.
Dim reachOf(const Window& window);

/// An average divides by the taps that this counts at a step.
Dim countedTapsAt(const Node& pool, const Window& window, Dim extent, Dim step);

/// The list is in the operand if there is one, and else in the attribute.
Ints listIn(const Operation& op, Slot operand, Key<Ints> attribute);

/// These are the axes that an operator reduces, normalizes or searches along, in rising order.
Ints workingAxesOf(const Operation& op);
/// The result has a 1 for each of those axes.
Shape keptShapeOf(const Operation& op);

/// These are the axes that a Squeeze drops, or those of its result that an Unsqueeze adds, in rising order.
Ints unitAxesOf(const Operation& op);

Permutation orderOf(const Operation& transpose);
Ints partSizesOf(const Operation& split);
Dim depthOf(const Operation& oneHot);

/// The sliced axes need no bounds to be known.
Ints slicedAxesOf(const Operation& op);
Ints sliceStepsOf(const Operation& op);
/// There is one stride for each axis of the input.
std::vector<Stride> stridesOfSlice(const Operation& op);

/// A Margin is negative where a Pad crops.
struct Margin {
    Dim before = 0;
    Dim after = 0;

    bool operator==(const Margin&) const = default;
};

/// There is one margin for each axis of the input.
std::vector<Margin> marginsOf(const Operation& pad);
/// For each index of the padded axis, the result has that of the input, or -1 for the padding's own number.
Ints paddedIndices(Dim size, Margin margin, PadMode mode);

/// A DepthToSpace or a SpaceToDepth sees its input in this shape, transposes that, and reshapes it.
struct Regrouping {
    Shape shape;
    Permutation order;
};
Regrouping regroupingOf(const Operation& op);

/// A Recurrence has the sizes of an LSTM, a GRU or an RNN.
struct Recurrence {
    Dim steps, batch, features, units, directions, gates;
    bool hasBatchFirst;

    Shape stateShape() const {
        return hasBatchFirst ? Shape{batch, directions, units} : Shape{directions, batch, units};
    }
};
Recurrence recurrenceOf(const Operation& op);

/// These are the activations of one direction. The gates of an LSTM always have a sigmoid.
struct CellActivations {
    GruActivation gates = GruActivation::Sigmoid;
    Activation candidate = Activation::Tanh;
};
/// This fails as unsupported for those that Graphstep's cells lack.
CellActivations cellActivationsOf(const Node& node, Dim direction);

/// An Attending has the sizes of an Attention, whether its heads have an axis of their own or not.
struct Attending {
    Dim batch, queryHeads, keyHeads, queries, keys, keyDepth, valueDepth;
};
Attending attendingOf(const Operation& op);
float attentionScaleOf(const Operation& op);

/// The window of an STFT, and how many frequencies it gives.
struct Framing {
    Window frames;
    Dim bins = 0;
};
Framing framingOf(const Operation& op);

} // namespace gs::onnx
