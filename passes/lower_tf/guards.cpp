#include "core/ops/dialect.h"
#include "core/ops/inference.h"
#include "core/ops/tensorflow/attributes.h"
#include "passes/common/dimensions.h"
#include "passes/lower_tf/lowering.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gs::passes::lowering {
namespace {

/// Some broadcasting kernels stop at 4, and most others at 5.
std::size_t highestRankOf(Op op) {
    using enum Op;
    static constexpr std::array narrow{
        TfSquaredDifference, TfPow,     TfDivNoNan,     TfFloorDiv,   TfFloorMod,  TfEqual,  TfNotEqual, TfLess,
        TfLessEqual,         TfGreater, TfGreaterEqual, TfLogicalAnd, TfLogicalOr, TfSelect, TfSelectV2};
    const Op twin = info(op).twin;
    if (twin == Reshape || twin == Shape || twin == Identity)
        return limits::rank;
    if (op == TfTranspose)
        return 6;
    return std::ranges::count(narrow, op) > 0 ? 4 : 5;
}

OrMiss<void> hasFittingRank(NodeRef node, const std::optional<Shape>& shape, std::string_view role) {
    if (!shape)
        return miss(Remedy::GiveInputShapes, node, "the rank of its {} is unknown", role);
    if (shape->size() > highestRankOf(node.op()))
        return miss(node, "its {} has rank {}, and TFLite takes up to {}", role, shape->size(),
                    highestRankOf(node.op()));
    return {};
}

std::string namesOf(const Elements& elements) {
    std::vector<std::string_view> names;
    for (const ElementType element : elements)
        names.push_back(info(element).name);
    return fmt::to_string(fmt::join(names, ", "));
}

void sharpen(std::optional<Shape>& shape, const std::optional<Shape>& other) {
    if (!shape)
        shape = other;
    else if (other && other->size() == shape->size())
        std::ranges::transform(*shape, *other, shape->begin(), std::ranges::max);
}

} // namespace

OrMiss<void> fitsTfLite(NodeRef node, const Elements& elements) {
    if (dialectOf(*node).channelOrder(*node) != ChannelOrder::Last)
        return miss(node, "its data_format is NCHW, and TFLite has only NHWC");
    for (const ValueRef operand : node.operands()) {
        if (!operand->type.shape && operand.producer() && needsLowering(operand.producer().op()))
            return miss(node, "the rank of its input is unknown until the operator before it is lowered");
        GS_CHECK(hasFittingRank(node, operand->type.shape, "input"));
    }
    const ValueRef data = node.input();
    for (const ValueRef value : {data, node.is(Op::TfCast) ? node.result() : data})
        if (!elements.empty() && std::ranges::count(elements, value.element()) == 0)
            return miss(node, "it works on {}, and is lowered only for {}", info(value.element()).name,
                        namesOf(elements));
    return {};
}

Guards fitGuardsOf(Op op, const Elements& elements) {
    Guards guards;
    if (find(Node{.op = op}, tf::dataFormat))
        guards.emplace_back("its data_format is NCHW, and TFLite has only NHWC");
    guards.emplace_back("the rank of its input is unknown until the operator before it is lowered");
    guards.emplace_back("the rank of its {input} is unknown");
    if (const std::size_t highest = highestRankOf(op); highest < limits::rank)
        guards.emplace_back(
            fmt::format("its {{input}} has rank {{{}}}, and TFLite takes up to {}", highest + 1, highest));
    if (!elements.empty())
        guards.emplace_back("it works on {f64}, and is lowered only for {" + namesOf(elements) + "}");
    return guards;
}

std::optional<Shape> tracedShape(ValueRef target, Builder& builder) {
    const auto dimensions = traceDimensions(target, builder);
    if (!dimensions)
        return std::nullopt;
    Shape shape;
    for (const Dimension& dimension : *dimensions)
        shape.push_back(std::max(dimension.known.value_or(dynamicDim), dynamicDim));
    return shape;
}

Outcome finishAs(NodeRef node, const Draft& draft, Builder& builder, const std::optional<Shape>& traced) {
    const std::vector<ValueRef> results = node.results();
    const Types asItWas = inferTypes(node.operation()).value_or(Types());
    builder.define(results, draft);
    const Types asItIs = inferTypes(results[0].producer().operation()).value_or(Types());
    for (std::size_t index = 0; index < results.size(); ++index) {
        std::optional<Shape> shape = results[index]->type.shape;
        for (const Types* types : {&asItWas, &asItIs})
            sharpen(shape, types->empty() ? std::nullopt : (*types)[index].shape);
        sharpen(shape, traced);
        GS_CHECK(hasFittingRank(node, shape, "result"));
        if (shape != results[index]->type.shape)
            builder.refine(results[index], *shape);
    }
    builder.labelRole(node, "to lower");
    return builder.finishWithoutRoot();
}

} // namespace gs::passes::lowering
