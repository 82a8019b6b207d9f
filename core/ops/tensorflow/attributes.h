#pragma once

#include "core/ops/attributes.h"

/// These are typed names for what only TensorFlow's operators have.
namespace gs::tf {

enum class Padding : std::int8_t { Same, Valid, Explicit };
enum class DataFormat : std::int8_t { Nhwc, Nchw };

constexpr Key<Padding> padding{"padding"};
constexpr Key<DataFormat> dataFormat{"data_format"};
constexpr Key<Ints> strides{"strides"};
constexpr Key<Ints> dilations{"dilations"};
constexpr Key<Ints> kernelSize{"ksize"};
constexpr Key<Ints> explicitPaddings{"explicit_paddings"};
constexpr Key<float> epsilon{"epsilon"};
constexpr Key<bool> isTraining{"is_training"};
constexpr Key<bool> transposeA{"transpose_a"};
constexpr Key<bool> transposeB{"transpose_b"};
constexpr Key<std::int64_t> numSplit{"num_split"};
constexpr Key<std::int64_t> depthRadius{"depth_radius"};
constexpr Key<ElementType> castTo{"DstT"};
constexpr Key<ElementType> dtype{"dtype"};
constexpr Key<std::int64_t> desiredChannels{"desired_channels"};
constexpr Key<std::int64_t> desiredSamples{"desired_samples"};
constexpr Key<std::int64_t> windowSize{"window_size"};
constexpr Key<std::int64_t> stride{"stride"};
constexpr Key<std::int64_t> coefficientCount{"dct_coefficient_count"};

constexpr float seluScale = 1.0507009873554805F;
constexpr float seluAlpha = 1.6732632423543772F;

namespace batchNorm {
constexpr Slot input{0}, scale{1}, offset{2}, mean{3}, variance{4};
}

} // namespace gs::tf
