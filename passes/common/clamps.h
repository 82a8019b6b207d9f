#pragma once

#include "core/rewrite/builder.h"

namespace gs::passes {

/// A Clamp computes min(max(x, least), most), which is what every fusable activation does.
struct Clamp {
    float least = -std::numeric_limits<float>::infinity();
    float most = std::numeric_limits<float>::infinity();

    /// The result is empty for an activation that is no clamp.
    static std::optional<Clamp> of(Activation activation);
    /// The result is empty unless a fusable activation does just this.
    std::optional<Activation> activation() const;
    Clamp then(Clamp next) const;
    bool operator==(const Clamp&) const = default;
};

/// A Clamping is a node that does nothing but clamp: a Relu of some kind, or a Minimum or Maximum with one number.
struct Clamping {
    ValueRef input;
    Clamp clamp;
};

OrMiss<Clamping> asClamping(NodeRef node);

/// The result is the operator that applies the activation on its own. There is none for NONE. TFLite Micro
/// lacks the one for RELU_N1_TO_1, so that is an Add of zero, into which it is fused.
Draft activationOf(Activation activation, ValueRef input, Builder& builder);

} // namespace gs::passes
