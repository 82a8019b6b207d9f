#pragma once

#include "core/rewrite/builder.h"

namespace gs::passes {

/// y = x * scale + shift, with one number for each channel. Either may be empty.
struct Norm {
    ValueRef input;
    Floats scale;
    Floats shift;

    float scaleAt(std::size_t channel) const { return scale.empty() ? 1 : scale[channel]; }
    float shiftAt(std::size_t channel) const { return shift.empty() ? 0 : shift[channel]; }
};

/// The operand of a Mul, Div, Add or Sub beside a constant one. Absent if the node is no such thing.
ValueRef normInput(NodeRef node);

/// Reads such a node, apart from its activation, as a norm along the last axis.
OrMiss<Norm> asNorm(NodeRef node);

/// "Mul with gamma"
std::string_view roleOfNorm(NodeRef node);

/// Where a layer keeps its parts.
struct LayerLayout {
    Slot input;
    Slot filter;
    Slot bias;
    /// Of the filter: the axis that has one entry for each channel of the result.
    std::size_t outputAxis;

    static LayerLayout of(Op op);
};

/// A layer's weights, to be changed and stored again. Only what was changed is copied.
class LayerWeights {
public:
    /// The filter must be a constant only if it is to be read.
    static OrMiss<LayerWeights> of(NodeRef layer, bool readsFilter);

    Floats filter;
    /// Empty if the layer has none.
    Floats bias;

    /// A copy of the layer with the new weights.
    OrMiss<Draft> stored(Builder& builder, bool filterChanged) const;

private:
    NodeRef _layer;
};

bool allFinite(const Floats& values);

} // namespace gs::passes
