#include "core/ops/tflite/versions.h"

#include "core/ops/infer/operation.h"

namespace gs::tflite {
namespace {

/// A row says that an operator needs at least this version where the node uses a feature.
struct VersionRow {
    Op op;
    std::int32_t version;
    bool (*isUsedBy)(const Overlay& model, const Node& node);
};

/// An omitted operand, and one of unknown rank, count as scalars.
Shape shapeAt(const Overlay& model, const Node& node, Slot slot) {
    const bool isGiven = slot < node.operands.size() && node.operands[slot];
    return isGiven ? model[node.operands[slot]].type.shape.value_or(Shape{}) : Shape{};
}

bool always(const Overlay& /*model*/, const Node& /*node*/) {
    return true;
}

template <ElementType element>
bool gives(const Overlay& model, const Node& node) {
    return !node.results.empty() && model[node.results[0]].type.element == element;
}

template <std::size_t rank>
bool isAboveRank(const Overlay& model, const Node& node) {
    return shapeAt(model, node, unary::input).size() > rank;
}

template <std::size_t count>
bool hasOperands(const Overlay& /*model*/, const Node& node) {
    return node.operands.size() == count;
}

bool broadcastsAboveRank4(const Overlay& model, const Node& node) {
    const Shape lhs = shapeAt(model, node, binary::lhs);
    const Shape rhs = shapeAt(model, node, binary::rhs);
    return lhs != rhs && std::max(lhs.size(), rhs.size()) > 4;
}

bool keepsDimensions(const Overlay& /*model*/, const Node& node) {
    return get(node, attr::keepNumDims);
}

bool isGrouped(const Overlay& model, const Node& node) {
    const Shape input = shapeAt(model, node, conv2d::input);
    const Shape filter = shapeAt(model, node, conv2d::filter);
    return input.size() == 4 && filter.size() == 4 && input[3] > filter[3];
}

bool isDilated(const Overlay& /*model*/, const Node& node) {
    return get(node, attr::dilationH) != 1 || get(node, attr::dilationW) != 1;
}

constexpr auto versionRows = std::to_array<VersionRow>({
    {Op::BroadcastTo, 2, always},
    {Op::Concatenation, 2, gives<ElementType::Int8>},
    {Op::Concatenation, 3, gives<ElementType::Int16>},
    {Op::Conv2D, 6, isGrouped},
    {Op::DepthwiseConv2D, 2, isDilated},
    {Op::Div, 2, broadcastsAboveRank4},
    {Op::FullyConnected, 5, keepsDimensions},
    {Op::FullyConnected, 6, hasOperands<2>},
    {Op::Maximum, 3, broadcastsAboveRank4},
    {Op::Minimum, 3, broadcastsAboveRank4},
    {Op::Pack, 2, gives<ElementType::Int8>},
    {Op::Pack, 3, gives<ElementType::Int16>},
    {Op::Pad, 4, isAboveRank<4>},
    {Op::PadV2, 4, isAboveRank<4>},
    {Op::Slice, 2, gives<ElementType::Int8>},
    {Op::Slice, 4, gives<ElementType::Int16>},
    {Op::Slice, 5, isAboveRank<4>},
    {Op::StridedSlice, 4, isAboveRank<4>},
    {Op::Sub, 3, broadcastsAboveRank4},
    {Op::Transpose, 2, gives<ElementType::Int8>},
    {Op::Transpose, 4, isAboveRank<4>},
    {Op::Transpose, 5, gives<ElementType::Int16>},
    {Op::Transpose, 6, isAboveRank<5>},
    {Op::TransposeConv, 3, hasOperands<4>},
    {Op::Unpack, 2, gives<ElementType::Int8>},
    {Op::Unpack, 2, gives<ElementType::UInt8>},
    {Op::Unpack, 4, gives<ElementType::Int16>},
});

} // namespace

std::int32_t lowestVersionFor(const Overlay& model, const Node& node) {
    std::int32_t version = 1;
    for (const VersionRow& row : versionRows)
        if (row.op == node.op && row.isUsedBy(model, node))
            version = std::max(version, row.version);
    return version;
}

} // namespace gs::tflite
