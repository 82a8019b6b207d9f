#pragma once

#include "core/ops/op.h"

// Typed names for the attributes and operands that code asks for.

namespace gs {

// These have the numbers of their enums in the schema.
enum class Activation : std::int8_t { None, Relu, ReluN1To1, Relu6, Tanh, SignBit };
enum class GruActivation : std::int8_t { None = 0, Relu = 1, Relu6 = 3, Tanh = 4, Sigmoid = 6, HardSigmoid = 31 };
enum class Padding : std::int8_t { Same, Valid };

/// "RELU6"
std::string toString(Activation activation);

template <class T>
struct Key {
    std::string_view name;
};

namespace attr {
constexpr Key<Activation> activation{"fused_activation_function"};
constexpr Key<Activation> cellActivation{"activation"};
constexpr Key<GruActivation> gruActivation{"activation"};
constexpr Key<GruActivation> gateActivation{"recurrent_activation"};
constexpr Key<Padding> padding{"padding"};
constexpr Key<std::int64_t> strideH{"stride_h"};
constexpr Key<std::int64_t> strideW{"stride_w"};
constexpr Key<std::int64_t> dilationH{"dilation_h_factor"};
constexpr Key<std::int64_t> dilationW{"dilation_w_factor"};
constexpr Key<std::int64_t> filterH{"filter_height"};
constexpr Key<std::int64_t> filterW{"filter_width"};
constexpr Key<std::int64_t> depthMultiplier{"depth_multiplier"};
constexpr Key<std::int64_t> axis{"axis"};
constexpr Key<std::int64_t> num{"num"};
constexpr Key<std::int64_t> numSplits{"num_splits"};
constexpr Key<std::int64_t> numUnits{"num_units"};
constexpr Key<std::int64_t> valuesCount{"values_count"};
constexpr Key<std::int64_t> batchDims{"batch_dims"};
constexpr Key<std::int64_t> blockSize{"block_size"};
constexpr Key<std::int64_t> beginMask{"begin_mask"};
constexpr Key<std::int64_t> endMask{"end_mask"};
constexpr Key<std::int64_t> ellipsisMask{"ellipsis_mask"};
constexpr Key<std::int64_t> newAxisMask{"new_axis_mask"};
constexpr Key<std::int64_t> shrinkAxisMask{"shrink_axis_mask"};
constexpr Key<bool> offset{"offset"};
constexpr Key<bool> adjointX{"adj_x"};
constexpr Key<bool> adjointY{"adj_y"};
constexpr Key<bool> mergeOutputs{"merge_outputs"};
constexpr Key<bool> keepDims{"keep_dims"};
constexpr Key<bool> keepNumDims{"keep_num_dims"};
constexpr Key<bool> timeMajor{"time_major"};
constexpr Key<bool> returnSequences{"return_sequences"};
constexpr Key<bool> resetAfter{"reset_after"};
constexpr Key<bool> coupledGates{"coupled_gates"};
constexpr Key<bool> alignCorners{"align_corners"};
constexpr Key<bool> halfPixelCenters{"half_pixel_centers"};
constexpr Key<bool> approximate{"approximate"};
constexpr Key<std::int64_t> weightsFormat{"weights_format"};
constexpr Key<std::int64_t> mirrorMode{"mode"};
constexpr Key<float> cellClip{"cell_clip"};
constexpr Key<float> projectionClip{"proj_clip"};
constexpr Key<float> alpha{"alpha"};
constexpr Key<float> beta{"beta"};
constexpr Key<float> bias{"bias"};
constexpr Key<std::int64_t> radius{"radius"};
constexpr Key<std::string> container{"container"};
constexpr Key<std::string> sharedName{"shared_name"};
constexpr Key<GraphId> body{"body"};
constexpr Key<GraphId> loopCondition{"cond_subgraph_index"};
constexpr Key<GraphId> loopBody{"body_subgraph_index"};
constexpr Key<GraphId> thenBranch{"then_subgraph_index"};
constexpr Key<GraphId> elseBranch{"else_subgraph_index"};
constexpr Key<GraphId> initializer{"init_subgraph_index"};
constexpr Key<GraphId> decomposition{"decomposition_subgraph_index"};
constexpr Key<Ints> newShape{"new_shape"};
constexpr Key<Ints> squeezeDims{"squeeze_dims"};
constexpr Key<ElementType> castFrom{"in_data_type"};
constexpr Key<ElementType> castTo{"out_data_type"};
constexpr Key<ElementType> outType{"out_type"};
constexpr Key<ElementType> outputType{"output_type"};
} // namespace attr

/// The attribute, or its default. An operator that lacks it gives zero or empty.
template <class T>
T get(const Node& node, Key<T> key) {
    const TableSpec* options = info(node.op).options;
    const FieldSpec* field = options ? options->find(key.name) : nullptr;
    if (!field)
        return T{};
    const Attribute* stored = node.attributes.find(key.name);
    if constexpr (std::is_same_v<T, ElementType>) {
        const Attribute value = stored ? *stored : field->fromNumber(field->defaultInteger);
        return value.as<Symbol>() ? *elementWithSymbol(value.as<Symbol>()->name) : ElementType::Unknown;
    } else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
        return static_cast<T>(stored ? field->toNumber(*stored) : field->defaultInteger);
    } else if constexpr (std::is_same_v<T, float>) {
        return stored ? *stored->as<float>() : field->defaultFloat;
    } else {
        return stored && stored->as<T>() ? *stored->as<T>() : T{};
    }
}

/// The error suggests the nearest name.
Result<const FieldSpec*> attributeNamed(const Node& node, std::string_view name);
/// As it is stored, or else its default, if it has one.
std::optional<Attribute> attributeIn(const Node& node, const FieldSpec& field);

/// Stores the attribute in its field's form, and not at all if it is the default.
Result<void> setAttribute(Node& node, std::string_view name, const Attribute& value);

template <class T>
Result<void> set(Node& node, Key<T> key, std::type_identity_t<T> value) {
    if constexpr (std::is_same_v<T, ElementType>)
        return setAttribute(node, key.name, Symbol{std::string(info(value).symbol)});
    else if constexpr (std::is_enum_v<T>)
        return setAttribute(node, key.name, static_cast<std::int64_t>(value));
    else
        return setAttribute(node, key.name, std::move(value));
}

/// An operand's position.
struct Slot {
    std::size_t index = 0;
    constexpr operator std::size_t() const { return index; }
    constexpr Slot operator+(std::integral auto offset) const { return {index + static_cast<std::size_t>(offset)}; }
};

namespace conv2d {
constexpr Slot input{0}, filter{1}, bias{2};
}

namespace reshape {
constexpr Slot input{0}, shape{1};
}

/// One direction of an LSTM. Weights, biases and layer norms come in fours, for the gates i, f, g and o; peepholes in
/// a three, without g.
struct LstmSlots {
    Slot weights, recurrentWeights, peepholes, biases, projection, projectionBias, h, c;
    std::optional<Slot> layerNorms, auxiliaryWeights;
};

namespace lstm {
constexpr std::size_t gateCount = 4;
constexpr Slot input{0};
constexpr LstmSlots slots{{1}, {5}, {9}, {12}, {16}, {17}, {18}, {19}, Slot{20}, {}};
} // namespace lstm

namespace bidirectionalLstm {
constexpr Slot auxiliary{39};
constexpr LstmSlots forward{{1}, {5}, {9}, {12}, {16}, {17}, {35}, {36}, {}, Slot{40}};
constexpr LstmSlots backward{{18}, {22}, {26}, {29}, {33}, {34}, {37}, {38}, {}, Slot{44}};
} // namespace bidirectionalLstm

/// The recurrent weights, the bias and the state follow the weights.
namespace rnn {
constexpr Slot weights{1};
}

namespace bidirectionalRnn {
constexpr Slot forward{1}, backward{5}, auxiliary{9}, auxiliaryWeights{10};
}

namespace lstmCell {
/// The weights of all gates stand in one matrix. With layer norms, each gate has its own bias instead of `bias`.
constexpr Slot input{0}, h{1}, c{2}, weights{3}, recurrentWeights{4}, bias{5}, peepholes{6}, projection{9},
    projectionBias{10}, layerNorms{11}, normBiases{15};
} // namespace lstmCell

/// The gates are z, r and n. With candidate weights, the reset comes before them, and the recurrent weights lack n.
namespace gruCell {
constexpr Slot input{0}, h{1}, weights{2}, recurrentWeights{3}, bias{4}, recurrentBias{5}, candidateWeights{6},
    candidateBias{7};
}

namespace rnnCell {
constexpr Slot input{0}, h{1}, weights{2}, recurrentWeights{3}, bias{4};
}

/// All but the first two come in threes, for the gates z, r and n.
namespace sequenceGru {
constexpr std::size_t gateCount = 3;
constexpr Slot input{0}, h{1}, weights{2}, recurrentWeights{5}, biases{8}, recurrentBiases{11};
} // namespace sequenceGru

namespace circleGru {
constexpr Slot input{0}, weights{1}, bias{2}, recurrentWeights{3}, recurrentBias{4}, h{5};
}

} // namespace gs
