#include "passes/layout/layer_order.h"

namespace gs::passes {

OrMiss<Draft> withShuffledChannels(NodeRef layer, const Ints& positions, Builder& builder) {
    const ValueRef filter = layer[conv2d::filter];
    const bool isPlain =
        layer.is(Op::Conv2D) ? filter.shape().back() == layer.input().shape().back() : layer[attr::weightsFormat] == 0;
    if (!isPlain || filter.shape().front() != std::ssize(positions))
        return miss(layer, "it works in groups, or its weights are stored in an order of their own");
    GS_CHECK(hasMovableWeights(layer, filter, "filter", builder.model()));
    Draft shuffled(layer);
    if (const ValueRef bias = layer[conv2d::bias]) {
        GS_CHECK(hasMovableWeights(layer, bias, "bias", builder.model()));
        const auto axis = std::ranges::max_element(bias.shape()) - bias.shape().begin();
        if (sizeOf(bias.shape()) > 1)
            shuffled.set(conv2d::bias, pickedWeights(bias, axis, positions, builder));
    }
    return shuffled.set(conv2d::filter, pickedWeights(filter, 0, positions, builder));
}

} // namespace gs::passes
