#include "passes/batchnorm/layer.h"

#include "core/ops/dialect.h"
#include "passes/batchnorm/norm.h"
#include "passes/common/guards.h"

namespace gs::passes {

OrMiss<Layer> Layer::of(NodeRef node) {
    const ValueRef filter = node[conv2d::filter];
    const bool isDense = node.is(Op::FullyConnected);
    GS_CHECK(isFloat32(node));
    if (filter.element() != ElementType::Float32)
        return miss(node, "it is a hybrid layer: its weights are {}", info(filter.element()).name);
    if ((isDense && node[attr::weightsFormat] != 0) || filter->isEncoded())
        return miss(node, "its weights are shuffled or sparse");
    if (node.input().shape().empty() || filter.shape().size() != (isDense ? 2 : 4) || !filter.hasStaticShape() ||
        sizeOf(filter.shape()) == 0)
        return miss(node, "its weights are {}", toString(filter->type));
    return Layer(node);
}

std::size_t Layer::outputAxis() const {
    return _node.is(Op::FullyConnected) ? 0 : dialectOf(*_node).filterAxes(*_node).outputs;
}

OrMiss<Floats> Layer::filter() const {
    return floatConstant(_node, _node[conv2d::filter], "filter");
}

OrMiss<Floats> Layer::bias() const {
    if (!_node[biasSlot()])
        return Floats();
    GS_TRY(values, floatConstant(_node, _node[biasSlot()], "bias"));
    // Inference checks this too, but stops short at a transposed convolution whose output shape is computed.
    if (std::ssize(values) != channels())
        return miss(_node, "its bias does not fit its weights");
    return std::move(values);
}

OrMiss<Draft> Layer::withWeights(std::optional<Floats> filter, Floats bias, Builder& builder) const {
    constexpr std::size_t mostSharers = 8;
    if ((filter && !allFinite(*filter)) || !allFinite(bias))
        return miss(_node, "its new weights would not be finite");

    Draft layer(_node);
    if (filter) {
        const ValueRef old = _node[conv2d::filter];
        if (const std::size_t sharers = builder.model().uses(old.id()).size(); sharers > mostSharers)
            return miss(_node, "its filter is shared by {} operators, and a copy for each would bloat the file",
                        sharers);
        GS_CHECK(builder.affords(0, old.hasOneUse() ? 0 : static_cast<double>(old->data->size())));
        layer.set(conv2d::filter, builder.reviseConstant(old, std::move(*filter)));
    }
    if (const ValueRef old = _node[biasSlot()])
        layer.set(biasSlot(), builder.reviseConstant(old, std::move(bias)));
    else if (!bias.empty())
        layer.set(biasSlot(), builder.floats(builder.scopeName("bias"), {channels()}, std::move(bias)));
    return layer;
}

} // namespace gs::passes
