#pragma once

#include "core/ops/op.h"

// These are typed names for the attributes that code asks for.

namespace gs {

// These have the numbers of their enums in the schema.
enum class Activation : std::int8_t { None, Relu, ReluN1To1, Relu6, Tanh, SignBit };
enum class GruActivation : std::int8_t { None = 0, Relu = 1, Relu6 = 3, Tanh = 4, Sigmoid = 6, HardSigmoid = 31 };
enum class Padding : std::int8_t { Same, Valid };

/// The result is the symbol, such as "RELU6".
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
constexpr Key<bool> asymmetricInputs{"asymmetric_quantize_inputs"};
constexpr Key<bool> powerOfTwoScales{"pot_scale_int16"};
constexpr Key<ElementType> biasType{"quantized_bias_type"};
constexpr Key<std::int64_t> weightsFormat{"weights_format"};
constexpr Key<std::int64_t> mirrorMode{"mode"};
constexpr Key<bool> narrowRange{"narrow_range"};
constexpr Key<bool> exclusive{"exclusive"};
constexpr Key<bool> reverse{"reverse"};
constexpr Key<std::int64_t> numBits{"num_bits"};
constexpr Key<std::int64_t> rank{"rank"};
constexpr Key<std::int64_t> sequenceAxis{"seq_dim"};
constexpr Key<std::int64_t> batchAxis{"batch_dim"};
constexpr Key<float> min{"min"};
constexpr Key<float> max{"max"};
constexpr Key<float> epsilon{"epsilon"};
constexpr Key<float> cellClip{"cell_clip"};
constexpr Key<float> projectionClip{"proj_clip"};
constexpr Key<float> alpha{"alpha"};
constexpr Key<float> beta{"beta"};
constexpr Key<float> bias{"bias"};
constexpr Key<std::int64_t> radius{"radius"};
constexpr Key<std::string> equation{"equation"};
constexpr Key<std::string> container{"container"};
constexpr Key<std::string> sharedName{"shared_name"};
constexpr Key<GraphId> body{"body"};
constexpr Key<GraphId> loopCondition{"cond_subgraph_index"};
constexpr Key<GraphId> loopBody{"body_subgraph_index"};
constexpr Key<GraphId> thenBranch{"then_subgraph_index"};
constexpr Key<GraphId> elseBranch{"else_subgraph_index"};
constexpr Key<GraphId> initializer{"init_subgraph_index"};
constexpr Key<GraphId> decomposition{"decomposition_subgraph_index"};
constexpr Key<Floats> boundaries{"boundaries"};

constexpr Key<Ints> newShape{"new_shape"};
constexpr Key<Ints> squeezeDims{"squeeze_dims"};
constexpr Key<ElementType> castFrom{"in_data_type"};
constexpr Key<ElementType> castTo{"out_data_type"};
constexpr Key<ElementType> outType{"out_type"};
constexpr Key<ElementType> outputType{"output_type"};
} // namespace attr

/// This key of a node's details holds the attributes of an operator that Graphstep does not know.
constexpr std::string_view foreignAttributes = "attr";

/// A number that the schema has no symbol for gives `Unknown`.
ElementType elementIn(const Attribute& value);

/// The result is the attribute or its default, and nothing for an operator that has no such attribute.
/// An attribute without a default gives nothing where it is left out.
template <class T>
std::optional<T> find(const Node& node, Key<T> key) {
    const TableSpec* options = info(node.op).options;
    const FieldSpec* field = options ? options->find(key.name) : nullptr;
    if (!field)
        return std::nullopt;
    const Attribute* stored = node.attributes.find(key.name);
    if (!stored && field->lacksDefault)
        return std::nullopt;
    if constexpr (std::is_same_v<T, ElementType>) {
        return elementIn(stored ? *stored : field->fromNumber(field->defaultInteger));
    } else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
        return static_cast<T>(stored ? field->toNumber(*stored) : field->defaultInteger);
    } else if constexpr (std::is_same_v<T, float>) {
        return stored ? *stored->as<float>() : field->defaultFloat;
    } else {
        return stored && stored->as<T>() ? *stored->as<T>() : T{};
    }
}

/// The result is the attribute or its default. Asking for one that the operator does not have is a Defect.
template <class T>
T get(const Node& node, Key<T> key) {
    std::optional<T> value = find(node, key);
    if (!value)
        raiseDefect("{} has no attribute {}", operatorNameOf(node), key.name);
    return std::move(*value);
}

/// The error suggests the nearest name.
Result<const FieldSpec*> attributeNamed(const Node& node, std::string_view name);
/// The result is the attribute as it is stored, or else its default, if it has one.
std::optional<Attribute> attributeIn(const Node& node, const FieldSpec& field);

/// The attribute is stored in its field's form, and not at all if it is the default.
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

} // namespace gs
