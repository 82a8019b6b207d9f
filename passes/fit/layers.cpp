// A layer that a target lacks is spelled with layers that it has.

#include "core/ops/bias.h"
#include "core/ops/permutation.h"
#include "passes/common/conversions.h"
#include "passes/common/joining.h"
#include "passes/common/weights.h"
#include "passes/fit/fitting.h"

#include <algorithm>
#include <numeric>

namespace gs::passes {
namespace {

std::vector<std::string> numberedNames(std::string_view stem, Dim count) {
    std::vector<std::string> names(static_cast<std::size_t>(count));
    for (std::size_t index = 0; index < names.size(); ++index)
        names[index] = fmt::format("{}_{}", stem, index);
    return names;
}

/// The new result has the type and the scale of the layer's.
ValueRef addPartOf(NodeRef layer, const Draft& draft, const std::string& name, Builder& builder) {
    const Value declared{.type = {layer.result().element()}, .quantization = layer.result()->quantization};
    return builder.addMany(draft, {name}, {&declared, 1})[0];
}

OrMiss<void> isNotHybrid(NodeRef layer) {
    if (layer.input().element() == ElementType::Float32 && layer[conv2d::filter].element() != ElementType::Float32)
        return unrelated(layer, "it is a hybrid layer, whose rounding goes by the whole of its input");
    return {};
}
const Guards hybridGuards{"it is a hybrid layer, whose rounding goes by the whole of its input"};

Outcome convolveEachGroup(NodeRef conv, Builder& builder) {
    const ValueRef filter = conv[conv2d::filter];
    const ValueRef bias = conv[conv2d::bias];
    const Dim groups =
        filter.hasStaticShape() && filter.shape()[3] > 0 ? conv.input().shape()[3] / filter.shape()[3] : 0;
    if (groups < 2)
        return unrelated(conv, "it has no groups");
    GS_CHECK(isNotHybrid(conv));
    GS_CHECK(hasMovableWeights(conv, filter, "filter", builder.model()));
    GS_CHECK(hasMovableWeights(conv, bias, "bias", builder.model()));
    GS_CHECK(builder.affords(static_cast<double>(groups)));

    constexpr Dim channelAxis = 3;
    const Draft split = Draft(Op::Split, {builder.integer(channelAxis), conv.input()}).set(attr::numSplits, groups);
    std::vector<ValueRef> parts = builder.addMany(split, numberedNames("channels", groups));
    Ints outputs(static_cast<std::size_t>(filter.shape()[0] / groups));
    for (Dim group = 0; group < groups; ++group) {
        std::iota(outputs.begin(), outputs.end(), group * std::ssize(outputs));
        const Draft one = Draft(conv)
                              .unversioned()
                              .set(conv2d::input, parts[group])
                              .set(conv2d::filter, pickedWeights(filter, 0, outputs, builder))
                              .set(conv2d::bias, pickedWeights(bias, 0, outputs, builder));
        parts[group] = addPartOf(conv, one, fmt::format("group_{}", group), builder);
    }
    return builder.replace(conv, joinParts(parts, channelAxis, builder));
}

Outcome putZerosBetweenTaps(NodeRef conv, Builder& builder) {
    const std::array dilations{conv[attr::dilationH], conv[attr::dilationW]};
    if (dilations == std::array<Dim, 2>{1, 1})
        return unrelated(conv, "it is not dilated");
    ValueRef filter = conv[conv2d::filter];
    GS_CHECK(hasMovableWeights(conv, filter, "filter", builder.model()));
    const double growth = static_cast<double>(dilations[0]) * static_cast<double>(dilations[1]);
    GS_CHECK(builder.affords(0, growth * static_cast<double>(filter->type.byteSize().value_or(0))));
    for (const std::size_t axis : {1, 2}) {
        const Dim taps = filter.shape()[axis];
        Ints positions(static_cast<std::size_t>((taps - 1) * dilations[axis - 1] + 1), zeroWeight);
        for (Dim tap = 0; tap < taps; ++tap)
            positions[tap * dilations[axis - 1]] = tap;
        filter = pickedWeights(filter, axis, positions, builder);
    }
    return builder.replace(
        conv, Draft(conv).unversioned().set(conv2d::filter, filter).set(attr::dilationH, 1).set(attr::dilationW, 1));
}

/// A convolution cannot do without one.
ValueRef biasOrZerosOf(NodeRef dense, Builder& builder) {
    if (const ValueRef bias = dense[fullyConnected::bias])
        return bias;
    const ValueRef weights = dense[fullyConnected::weights];
    return builder.constant(weights->name + "_bias", zeroBiasFor(*dense.input(), *weights, weights.shape()[0]));
}

Outcome convolveRows(NodeRef dense, Builder& builder) {
    const ValueRef weights = dense[fullyConnected::weights];
    GS_CHECK(isNotHybrid(dense));
    GS_CHECK(hasMovableWeights(dense, weights, "weights", builder.model()));
    const bool givesItsType = dense.result().element() == dense.input().element() && Storage::of(*dense.input());
    if (dense[attr::weightsFormat] != 0 || !givesItsType || sizeOf(weights.shape()) == 0)
        return unrelated(dense, "no convolution has its types or its order of weights");
    const Dim outputs = weights.shape()[0];
    const Dim inputs = weights.shape()[1];
    const Dim rows = dense.input().hasStaticShape() ? sizeOf(dense.input().shape()) / inputs : dynamicDim;
    GS_TRY(image, withShape(dense.input(), {1, rows, 1, inputs}, "image", builder));
    const ValueRef bias = biasOrZerosOf(dense, builder);
    const Draft conv = Draft(Op::Conv2D, {image, reshapedWeights(weights, {outputs, 1, 1, inputs}, builder), bias})
                           .set(attr::padding, Padding::Valid)
                           .set(attr::strideH, 1)
                           .set(attr::strideW, 1)
                           .set(attr::activation, dense.activation());
    return replaceAndReshape(dense, conv, {1, rows, 1, outputs}, builder);
}

/// The result has a matrix for each of the product's, with the axis that is summed over last.
OrMiss<std::vector<ValueRef>> matricesOf(ValueRef stack, bool needsTurning, const Shape& batch, Builder& builder) {
    const Shape shape = paddedToRank(stack.shape(), batch.size() + 2);
    const Dim count = sizeOf(std::span(shape).first(batch.size()));
    const Shape matrix(shape.end() - 2, shape.end());
    GS_TRY(flat, withShape(stack, count == 1 ? matrix : Shape{count, matrix[0], matrix[1]}, "matrices", builder));
    if (needsTurning)
        flat = builder.add({Op::Transpose, {flat, builder.integers(lastTwoSwapped(flat.shape().size()))}}, "turned");
    const std::vector<ValueRef> own =
        count == 1 ? std::vector{flat}
                   : builder.addMany(Draft(Op::Unpack, {flat}).set(attr::num, count), numberedNames("matrix", count));

    std::vector<ValueRef> broadcast;
    for (Dim place = 0; place < sizeOf(batch); ++place) {
        Dim index = 0;
        for (std::size_t axis = 0; axis < batch.size(); ++axis)
            index =
                index * shape[axis] + place / sizeOf(std::span(batch).subspan(axis + 1)) % batch[axis] % shape[axis];
        broadcast.push_back(own[index]);
    }
    return broadcast;
}

Outcome multiplyEachMatrix(NodeRef product, ValueRef right, Builder& builder) {
    for (const ValueRef value : {product[binary::lhs], right, product.result()})
        GS_CHECK(hasFixedShape(product, value));
    const Shape& whole = product.result().shape();
    const Shape batch(whole.begin(), whole.end() - 2);
    GS_CHECK(builder.affords(static_cast<double>(sizeOf(batch))));
    GS_TRY(rows, matricesOf(product[binary::lhs], product[attr::adjointX], batch, builder));
    GS_TRY(weights, matricesOf(right, !product[attr::adjointY], batch, builder));
    const auto denseAt = [&](std::size_t index) {
        return Draft(Op::FullyConnected, {rows[index], weights[index], {}});
    };
    Shape shape(whole.end() - 2, whole.end());
    if (rows.size() == 1)
        return replaceAndReshape(product, denseAt(0), shape, builder);
    std::vector<ValueRef> parts(rows.size());
    for (std::size_t index = 0; index < parts.size(); ++index)
        parts[index] = addPartOf(product, denseAt(index), fmt::format("product_{}", index), builder);
    shape.insert(shape.begin(), std::ssize(parts));
    return replaceAndReshape(product, Draft(Op::Pack, parts).set(attr::valuesCount, shape[0]), shape, builder);
}

/// The result is how the product's right side is stored.
OrMiss<Storage> storageOfWeights(NodeRef product) {
    const ElementType element = product.result().element();
    const std::optional<Storage> right = Storage::of(*product[binary::rhs]);
    if (!right || right->element != element || product[binary::lhs].element() != element ||
        (element != ElementType::Float32 && element != ElementType::Int8) ||
        std::ranges::count(product.result().shape(), 0) > 0)
        return unrelated(product, "it is no product of f32 or of i8");
    return *right;
}

Outcome multiplyByLayers(NodeRef product, Builder& builder) {
    GS_TRY(storage, storageOfWeights(product));
    if (storage.zeroPoint != 0)
        return unrelated(product, "its right side has a zero point, which weights may not have");
    return multiplyEachMatrix(product, product[binary::rhs], builder);
}

Outcome centreAndMultiply(NodeRef product, Builder& builder) {
    GS_TRY(storage, storageOfWeights(product));
    if (storage.zeroPoint == 0)
        return unrelated(product, "its right side has no zero point");
    const Storage centred{ElementType::Int8, std::max(-storage.range().least, storage.range().most) / 127};
    return multiplyEachMatrix(product, converted(product[binary::rhs], centred, builder), builder);
}

const Rule splitGroups{
    .name = "split-groups",
    .law = "a grouped convolution = the convolutions of its groups, joined",
    .roots = {Op::Conv2D},
    .propose = convolveEachGroup,
    .example = R"(graph main(x: f32[1,4,4,6]) -> (y) {
  w = const f32[4,3,3,3] random(1)
  b = const f32[4] random(2)
  y = CONV_2D(x, w, b) padding=SAME stride_h=1 stride_w=1
})",
    .guards = Guards{"it has no groups"} + hybridGuards + movableWeightsGuards + budgetGuards,
};

const Rule spreadFilter{
    .name = "spread-filter",
    .law = "a dilated convolution = a plain one with zeros between the filter's taps",
    .roots = {Op::Conv2D, Op::DepthwiseConv2D},
    .propose = putZerosBetweenTaps,
    .example = R"(graph main(x: f32[1,7,7,2]) -> (y) {
  w = const f32[3,3,2,2] random(1)
  b = const f32[3] random(2)
  y = CONV_2D(x, w, b) padding=SAME stride_h=1 stride_w=1 dilation_h_factor=2 dilation_w_factor=3
})",
    .guards = Guards{"it is not dilated"} + movableWeightsGuards + budgetGuards,
};

const Rule denseIntoConv{
    .name = "dense-into-conv",
    .law = "dense(x, W) = a 1×1 convolution over the rows of x",
    .roots = {Op::FullyConnected},
    .propose = convolveRows,
    .example = R"(graph main(x: i8[4,3] quant(scale=0.02, zero_point=3)) -> (y) {
  w = const i8[2,3] quant(scale=[0.01, 0.003], zero_point=[0, 0]) [90, -30, 12, -77, 127, 5]
  y: i8[4,2] quant(scale=0.04, zero_point=0) = FULLY_CONNECTED(x, w)
})",
    .guards = Guards{"no convolution has its types or its order of weights"} + hybridGuards + movableWeightsGuards +
              reshapeGuards,
};

const Guards productGuards = Guards{"it is no product of f32 or of i8"} + fixedShapeGuards + budgetGuards;

const Rule matMulIntoLayers{
    .name = "matmul-into-layers",
    .law = "matmul(a, b)[i] = dense(a[i], b[i]ᵀ)",
    .roots = {Op::BatchMatMul},
    .propose = multiplyByLayers,
    .example = R"(graph main(a: f32[2,4,3], b: f32[2,3,5]) -> (y) {
  y = BATCH_MATMUL(a, b)
})",
    .guards = Guards{"its right side has a zero point, which weights may not have"} + productGuards,
};

const Rule matMulIntoCentredLayers{
    .name = "matmul-into-centred-layers",
    .law = "matmul(a, b)[i] ≈ dense(a[i], b[i]ᵀ), with b rounded to a scale without a zero point",
    .roots = {Op::BatchMatMul},
    .propose = centreAndMultiply,
    .example =
        R"(graph main(a: i8[8,3] quant(scale=0.02, zero_point=3), b: i8[5,3] quant(scale=0.01, zero_point=-20)) -> (y) {
  y: i8[8,5] quant(scale=0.01, zero_point=0) = BATCH_MATMUL(a, b) adj_y=true
})",
    .guards = Guards{"its right side has no zero point"} + productGuards,
    .fidelity = {Fidelity::Kind::Lossy, 20, lossyFit.whyItNeedsLeave},
};

} // namespace

Rules layerSpellingRules() {
    Rules rules = onlyWhereTheyHelp({splitGroups, spreadFilter, denseIntoConv});
    // No rule can make weights of what the model computes, for a target that needs constants.
    std::ranges::move(onlyWhereTheyHelp({matMulIntoLayers, matMulIntoCentredLayers}, Leftovers::None),
                      std::back_inserter(rules));
    return rules;
}

} // namespace gs::passes
