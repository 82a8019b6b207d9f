#pragma once

#include "core/ops/attributes.h"

/// These are typed names for what only ONNX's operators have.
namespace gs::onnx {

// These have the numbers of their enums in the schema.
enum class AutoPad : std::int8_t { NotSet, Valid, SameUpper, SameLower };
enum class Direction : std::int8_t { Forward, Reverse, Both };
enum class Interpolation : std::int8_t { Nearest, Linear, Cubic, Bilinear };
enum class Coordinates : std::int8_t {
    HalfPixel,
    HalfPixelSymmetric,
    PytorchHalfPixel,
    AlignCorners,
    Asymmetric,
    HalfPixelForNearest,
};
enum class Rounding : std::int8_t { HalfDown, HalfUp, Down, Up };
enum class Aspect : std::int8_t { Stretch, NotLarger, NotSmaller };
enum class PadMode : std::int8_t { Constant, Reflect, Edge, Wrap };
enum class Outside : std::int8_t { Zeros, Border };
enum class BlockOrder : std::int8_t { DepthLast, DepthFirst };
enum class Approximation : std::int8_t { None, Tanh };
enum class Reduction : std::int8_t { None, Add };

namespace key {
constexpr Key<GraphId> thenBranch{"then_branch"};
constexpr Key<GraphId> elseBranch{"else_branch"};

constexpr Key<AutoPad> autoPad{"auto_pad"};
constexpr Key<Ints> kernelShape{"kernel_shape"};
constexpr Key<Ints> strides{"strides"};
constexpr Key<Ints> dilations{"dilations"};
constexpr Key<Ints> pads{"pads"};
constexpr Key<Ints> outputPadding{"output_padding"};
constexpr Key<Ints> outputShape{"output_shape"};
constexpr Key<std::int64_t> group{"group"};
constexpr Key<bool> ceilMode{"ceil_mode"};
constexpr Key<bool> countsPadding{"count_include_pad"};
constexpr Key<bool> transposeA{"transA"};
constexpr Key<bool> transposeB{"transB"};
constexpr Key<bool> isOneSided{"onesided"};
constexpr Key<bool> isCausal{"is_causal"};
constexpr Key<float> scale{"scale"};
constexpr Key<std::int64_t> queryHeads{"q_num_heads"};
constexpr Key<std::int64_t> keyHeads{"kv_num_heads"};

constexpr Key<Interpolation> interpolation{"mode"};
constexpr Key<Coordinates> coordinates{"coordinate_transformation_mode"};
constexpr Key<Rounding> rounding{"nearest_mode"};
constexpr Key<Aspect> aspect{"keep_aspect_ratio_policy"};
constexpr Key<bool> antialias{"antialias"};
constexpr Key<float> cubicCoefficient{"cubic_coeff_a"};
constexpr Key<bool> excludesOutside{"exclude_outside"};
constexpr Key<Floats> scales{"scales"};
constexpr Key<Outside> outside{"padding_mode"};

constexpr Key<Direction> direction{"direction"};
constexpr Key<std::int64_t> hiddenSize{"hidden_size"};
constexpr Key<List> activations{"activations"};
constexpr Key<Floats> activationAlphas{"activation_alpha"};
constexpr Key<Floats> activationBetas{"activation_beta"};
constexpr Key<bool> hasBatchFirst{"layout"};
constexpr Key<bool> resetsAfter{"linear_before_reset"};

constexpr Key<std::int64_t> groupCount{"num_groups"};
constexpr Key<std::int64_t> normOrder{"p"};
constexpr Key<std::int64_t> size{"size"};
constexpr Key<std::int64_t> opset{"opset"};
constexpr Key<bool> hasSignOfDividend{"fmod"};
constexpr Key<float> gamma{"gamma"};
constexpr Key<Approximation> approximation{"approximate"};
constexpr Key<bool> detectsNegative{"detect_negative"};
constexpr Key<bool> detectsPositive{"detect_positive"};

constexpr Key<Ints> axes{"axes"};
constexpr Key<bool> keepsDims{"keepdims"};
constexpr Key<bool> noAxesMeansNone{"noop_with_empty_axes"};
constexpr Key<bool> picksLast{"select_last_index"};
constexpr Key<std::int64_t> count{"k"};
constexpr Key<bool> picksLargest{"largest"};

constexpr Key<std::int64_t> start{"start"};
constexpr Key<std::int64_t> end{"end"};
constexpr Key<ElementType> castTo{"to"};
constexpr Key<ElementType> resultElement{"output_dtype"};
constexpr Key<bool> allowsZero{"allowzero"};
constexpr Key<Ints> permutation{"perm"};
constexpr Key<Ints> split{"split"};
constexpr Key<Ints> starts{"starts"};
constexpr Key<Ints> ends{"ends"};
constexpr Key<PadMode> padMode{"mode"};
constexpr Key<float> padValue{"value"};
constexpr Key<std::int64_t> blockSize{"blocksize"};
constexpr Key<BlockOrder> blockOrder{"mode"};
constexpr Key<bool> keepsUpper{"upper"};
constexpr Key<Reduction> reduction{"reduction"};
} // namespace key

/// These are the operands that no operator of TFLite's has in the same place.
namespace slot {
constexpr Slot addend{2};
constexpr Slot query{0}, key{1}, value{2}, mask{3};
constexpr Slot frameStep{1}, window{2}, frameLength{3};
constexpr Slot weights{1}, recurrentWeights{2}, biases{3}, lengths{4}, h{5}, c{6}, peepholes{7};
constexpr Slot mean{3}, variance{4};
constexpr Slot least{1}, most{2};
constexpr Slot like{1};
constexpr Slot isTraining{2};
constexpr Slot starts{1}, ends{2}, slicedAxes{3}, steps{4};
constexpr Slot paddedAxes{3};
constexpr Slot diagonal{1};
constexpr Slot updates{2};
constexpr Slot resultSizes{3};
constexpr Slot grid{1};
constexpr Slot depth{1}, offAndOn{2};
constexpr Slot secondIntegers{3};
constexpr Slot scale{1}, zeroPoint{2};
constexpr Slot trips{0}, goesOn{1}, carried{2};
} // namespace slot

/// A node without a version means what its operator does in this operator set.
constexpr std::int32_t newestOpset = 27;
constexpr std::int32_t oldestOpset = 7;
/// Before this one, a GroupNormalization had a scale and a bias for each group, and not for each channel.
constexpr std::int32_t opsetOfChannelScales = 21;

inline std::int32_t opsetOf(const Node& node) {
    return node.version.value_or(newestOpset);
}

/// This key of a node's details counts its last operands, which are what its graphs read of the graph around them.
constexpr std::string_view outerValuesDetail = "outer_values";

/// All operands of an If but the first are such.
std::size_t outerValueCountOf(const Node& node);

} // namespace gs::onnx
