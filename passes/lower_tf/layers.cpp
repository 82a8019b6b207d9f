// Operators whose weights or attributes TFLite lays out otherwise, or that it does not have.

#include "core/ops/infer/geometry.h"
#include "core/ops/permutation.h"
#include "core/ops/tensorflow/attributes.h"
#include "passes/common/guards.h"
#include "passes/common/images.h"
#include "passes/common/weights.h"
#include "passes/lower_tf/lowering.h"

#include <algorithm>
#include <cmath>

namespace gs::passes::lowering {
namespace {

/// With that axis first. Of a constant, that is a constant.
ValueRef withAxisFirst(ValueRef value, std::ptrdiff_t axis, Builder& builder) {
    Shape shape = value.shape();
    Permutation order = identityOfRank(shape.size());
    const Dim run = sizeOf(std::span(shape).subspan(axis + 1));
    for (Ints* each : {&shape, &order})
        std::rotate(each->begin(), each->begin() + axis, each->begin() + axis + 1);
    if (!value.isConstant() && storedWeightsOf(builder.model(), value.id()))
        return transposedWeights(value, order, builder);
    if (!value.isConstant())
        return builder.add(Draft(Op::Transpose, {value, builder.integers(order)}), "transposed");
    const Tensor tensor = tensorOf(*value);
    const auto from = tensor.as<float>();
    Floats to;
    to.reserve(from.size());
    for (Dim slice = 0; slice < shape[0] && !from.empty(); ++slice)
        for (Dim place = slice * run; place < std::ssize(from); place += shape[0] * run)
            std::copy_n(&from[place], run, std::back_inserter(to));
    return builder.floats(value->name + "/transposed", shape, std::move(to));
}

/// [rows, columns, channels, multiplier] and [1, rows, columns, channels × multiplier] have their elements alike.
OrMiss<ValueRef> depthwiseFilter(ValueRef filter, Builder& builder) {
    const Shape shape{1, filter.shape()[0], filter.shape()[1], filter.shape()[2] * filter.shape()[3]};
    if (filter.isConstant())
        return builder.constant(filter->name + "/merged", Tensor{{ElementType::Float32, shape}, *filter->data});
    if (const ValueId stored = storedWeightsOf(builder.model(), filter.id());
        stored && (builder.model()[stored].quantization.scale.size() == 1 || filter.shape()[2] == 1))
        return reshapedWeights(filter, shape, builder);
    GS_TRY(reshaped, reshapeTo(builder, filter, shape));
    return builder.add(reshaped, "filter");
}

/// TFLite has no explicit padding, so that becomes an operator of its own. So does SAME where a filter larger than one
/// pixel leaves a rest, since XNNPACK then pads wrongly.
Draft draftSliding(NodeRef node, Op op, const Window2D& window, Builder& builder) {
    const auto& [rows, columns] = window;
    ValueRef image = node[conv2d::input];
    const bool isExplicit = node[tf::padding] == tf::Padding::Explicit || sameWouldMislead(op, window, image.shape());
    if (const Ints margins{rows.paddingBefore, rows.paddingAfter, columns.paddingBefore, columns.paddingAfter};
        isExplicit && margins != Ints(margins.size())) {
        const ValueRef paddings = imageMargins(margins, builder);
        image =
            builder.add(op == Op::MaxPool2D
                            ? Draft(Op::PadV2, {image, paddings,
                                                builder.floats("lowest", {}, {std::numeric_limits<float>::lowest()})})
                            : Draft(Op::Pad, {image, paddings}),
                        "padded");
    }
    return Draft(op, {image})
        .set(attr::padding, isExplicit ? Padding::Valid : node[attr::padding])
        .set(attr::strideH, rows.stride)
        .set(attr::strideW, columns.stride);
}

Window2D convolutionWindow(NodeRef node) {
    return convolutionWindowOf(node.operation(), node.input().shape());
}

struct Affine {
    ValueRef factor;
    ValueRef shift;
};

Affine foldParameters(NodeRef norm, Builder& builder) {
    const auto valuesOf = [&](Slot slot) { return *floatConstant(norm, norm[slot], "parameter"); };
    Floats factor = valuesOf(tf::batchNorm::scale);
    Floats shift = valuesOf(tf::batchNorm::offset);
    const Floats mean = valuesOf(tf::batchNorm::mean);
    const Floats variance = valuesOf(tf::batchNorm::variance);
    for (std::size_t channel = 0; channel < factor.size(); ++channel) {
        const double exact = factor[channel] / std::sqrt(double{variance[channel]} + norm[tf::epsilon]);
        factor[channel] = static_cast<float>(exact);
        shift[channel] = static_cast<float>(shift[channel] - mean[channel] * exact);
    }
    const Shape shape{std::ssize(factor)};
    return {builder.floats(builder.scopeName("factor"), shape, factor),
            builder.floats(builder.scopeName("shift"), shape, shift)};
}

Affine draftParameterArithmetic(NodeRef norm, Builder& builder) {
    const ValueRef spread =
        builder.add(Draft(Op::Add, {norm[tf::batchNorm::variance], builder.scalar(norm[tf::epsilon])}), "spread");
    const ValueRef inverse = builder.add(Draft(Op::Rsqrt, {spread}), "inverse");
    const ValueRef factor = builder.add(Draft(Op::Mul, {inverse, norm[tf::batchNorm::scale]}), "factor");
    const ValueRef centre = builder.add(Draft(Op::Mul, {norm[tf::batchNorm::mean], factor}), "centre");
    return {factor, builder.add(Draft(Op::Sub, {norm[tf::batchNorm::offset], centre}), "shift")};
}

} // namespace

Outcome convolution(NodeRef node, Builder& builder) {
    const ValueRef filter = node[conv2d::filter];
    if (!filter.hasStaticShape() || filter.element() != ElementType::Float32)
        return miss(node, "its filter is {}, and TFLite needs floats of a fixed shape", toString(filter->type));
    const Window2D window = convolutionWindow(node);
    const bool isDepthwise = node.is(Op::TfDepthwiseConv2dNative);
    const Dim channels = filter.shape()[3] * (isDepthwise ? filter.shape()[2] : 1);
    GS_CHECK(builder.affords(3, static_cast<double>(channels) * sizeof(float)));
    GS_TRY(weights, isDepthwise ? depthwiseFilter(filter, builder) : withAxisFirst(filter, 3, builder));
    Draft draft = draftSliding(node, isDepthwise ? Op::DepthwiseConv2D : Op::Conv2D, window, builder);
    draft.set(conv2d::filter, weights)
        .set(conv2d::bias,
             builder.floats(builder.scopeName("bias"), {channels}, Floats(static_cast<std::size_t>(channels))))
        .set(attr::dilationH, window.rows.dilation)
        .set(attr::dilationW, window.columns.dilation);
    return finishAs(node, isDepthwise ? draft.set(attr::depthMultiplier, filter.shape()[3]) : draft, builder);
}

Outcome transposeConv(NodeRef node, Builder& builder) {
    const ValueRef filter = node[conv2d::filter];
    const auto [rows, columns] = convolutionWindowOf(node.operation(), Shape(4, dynamicDim));
    if (filter.element() != ElementType::Float32)
        return miss(node, "its filter is {}, and TFLite needs floats of a fixed shape", toString(filter->type));
    if (node[tf::padding] == tf::Padding::Explicit || rows.dilation * columns.dilation != 1)
        return miss(node, "it is dilated or padded explicitly, which TRANSPOSE_CONV cannot be");
    const ValueRef shape = asIndices(node[transposeConv::outputShape], builder);
    Draft draft(Op::TransposeConv, {shape, withAxisFirst(filter, 2, builder), node.input()});
    draft.set(attr::padding, node[attr::padding]).set(attr::strideH, rows.stride).set(attr::strideW, columns.stride);
    return finishAs(node, draft, builder, tracedShape(shape, builder));
}

Outcome pool(NodeRef node, Builder& builder) {
    const Window2D window = poolWindowOf(node.operation(), node.input().shape());
    Draft draft = draftSliding(node, info(node.op()).twin, window, builder);
    return finishAs(node, draft.set(attr::filterH, window.rows.size).set(attr::filterW, window.columns.size), builder);
}

Outcome matMul(NodeRef node, Builder& builder) {
    const ValueRef a = node[binary::lhs];
    const ValueRef b = node[binary::rhs];
    if (b.element() != a.element())
        return miss(node, "its operands differ in type");
    return finishAs(node,
                    Draft(Op::FullyConnected, {node[tf::transposeA] ? withAxisFirst(a, 1, builder) : a,
                                               node[tf::transposeB] ? b : withAxisFirst(b, 1, builder)}),
                    builder);
}

Outcome batchNorm(NodeRef node, Builder& builder) {
    if (node[tf::isTraining])
        return miss(node,
                    "it is in training mode, where it uses each batch's own mean. Freeze the model for inference");
    if (node.results().size() > 1)
        return miss(node, "its statistics are read, which only training gives");
    const std::vector<ValueRef> operands = node.operands();
    const bool isFixed = std::all_of(operands.begin() + 1, operands.end(), [&](ValueRef parameter) {
        return floatConstant(node, parameter, "parameter").has_value();
    });
    const auto [factor, shift] = isFixed ? foldParameters(node, builder) : draftParameterArithmetic(node, builder);
    const ValueRef scaled = builder.add(Draft(Op::Mul, {node[tf::batchNorm::input], factor}), "scaled");
    return finishAs(node, Draft(Op::Add, {scaled, shift}), builder);
}

} // namespace gs::passes::lowering
