#pragma once

#include "core/ops/bias.h"
#include "core/rewrite/builder.h"

namespace gs::passes {

/// A Layer is a float convolution or FullyConnected whose weights a rule means to change.
class Layer {
public:
    static OrMiss<Layer> of(NodeRef node);

    NodeRef node() const { return _node; }
    const Shape& filterShape() const { return _node[conv2d::filter].shape(); }
    /// This axis of the filter has one entry for each channel of the result.
    std::size_t outputAxis() const;
    Dim channels() const { return filterShape()[outputAxis()]; }

    OrMiss<Floats> filter() const;
    /// The result is empty for a layer without a bias.
    OrMiss<Floats> bias() const;

    /// The result is a copy of the layer with these weights. Without a new filter, it shares the old one.
    OrMiss<Draft> withWeights(std::optional<Floats> filter, Floats bias, Builder& builder) const;

private:
    explicit Layer(NodeRef node) : _node(node) {}
    Slot biasSlot() const { return biasSlotOf(_node.op()); }

    NodeRef _node;
};

inline const Guards layerGuards{
    "it is a hybrid layer: its weights are {i8}",
    "its weights are shuffled or sparse",
    "its weights are {f32[?,3]}",
    "its new weights would not be finite",
    "its filter is shared by {9} operators, and a copy for each would bloat the file",
};

} // namespace gs::passes
