#include "core/ops/version.h"

#include "core/ops/attributes.h"

namespace gs {

std::int32_t neededVersion(const Overlay& model, const Node& node) {
    const auto shapeAt = [&](std::size_t index) {
        const bool isGiven = index < node.operands.size() && node.operands[index];
        return isGiven ? model[node.operands[index]].type.shape.value_or(Shape{}) : Shape{};
    };
    const auto broadcastsAboveRank4 = [&] {
        return shapeAt(0) != shapeAt(1) && std::max(shapeAt(0).size(), shapeAt(1).size()) > 4;
    };
    const ElementType element = node.results.empty() ? ElementType::Float32 : model[node.results[0]].type.element;
    const auto byElement = [&](std::int32_t forInt8, std::int32_t forInt16) {
        return element == ElementType::Int8 ? forInt8 : element == ElementType::Int16 ? forInt16 : 1;
    };
    switch (node.op) {
    case Op::TransposeConv: return node.operands.size() > 3 ? 3 : 1;
    case Op::Pack:
    case Op::Concatenation: return byElement(2, 3);
    case Op::Unpack: return element == ElementType::UInt8 ? 2 : byElement(2, 4);
    case Op::FullyConnected: return node.operands.size() == 2 ? 6 : get(node, attr::keepNumDims) ? 5 : 1;
    case Op::Conv2D: {
        const Shape input = shapeAt(0);
        const Shape filter = shapeAt(1);
        return input.size() == 4 && filter.size() == 4 && input[3] > filter[3] ? 6 : 1;
    }
    case Op::DepthwiseConv2D: return get(node, attr::dilationH) != 1 || get(node, attr::dilationW) != 1 ? 2 : 1;
    case Op::Transpose: return std::max(shapeAt(0).size() > 5 ? 6 : shapeAt(0).size() == 5 ? 4 : 1, byElement(2, 5));
    case Op::Sub:
    case Op::Maximum:
    case Op::Minimum: return broadcastsAboveRank4() ? 3 : 1;
    case Op::Div: return broadcastsAboveRank4() ? 2 : 1;
    case Op::Pad:
    case Op::PadV2:
    case Op::StridedSlice: return shapeAt(0).size() > 4 ? 4 : 1;
    case Op::Slice: return shapeAt(0).size() > 4 ? 5 : byElement(2, 4);
    case Op::BroadcastTo: return 2;
    default: return 1;
    }
}

std::int32_t versionOf(const Overlay& model, const Node& node) {
    return node.version ? *node.version : neededVersion(model, node);
}

} // namespace gs
