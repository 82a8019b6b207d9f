#include "passes/quantize/filter.h"

namespace gs::passes {

OrMiss<FilterLayout> FilterLayout::of(NodeRef layer) {
    const ValueRef filter = layer[conv2d::filter];
    const bool isDense = layer.is(Op::FullyConnected);
    if (isDense && layer[attr::weightsFormat] != 0)
        return miss(layer, "its weights are shuffled or sparse");
    if (!filter.hasStaticShape() || filter.shape().size() != (isDense ? 2 : 4) || sizeOf(filter.shape()) == 0)
        return miss(layer, "its weights are {}", toString(filter->type));

    const Shape& shape = filter.shape();
    FilterLayout layout;
    layout._isDepthwise = layer.is(Op::DepthwiseConv2D);
    layout._count = static_cast<std::size_t>(sizeOf(shape));
    layout._outputs = static_cast<std::size_t>(shape[layout.outputAxis()]);
    layout._depth = layout._isDepthwise ? 1 : static_cast<std::size_t>(shape.back());
    const Dim channels = isDense || layer.input().shape().empty() ? dynamicDim : layer.input().shape().back();
    layout._inputs = static_cast<std::size_t>(channels > 0 ? channels : shape.back());
    if (layout._inputs % layout._depth != 0 || layout._outputs % (layout._inputs / layout._depth) != 0)
        return miss(layer, "its weights are {}", toString(filter->type));
    return layout;
}

} // namespace gs::passes
