#pragma once

#include "core/rewrite/builder.h"

namespace gs::passes {

/// A FoldSite is a layer whose result reaches a Mul, Div, Add or Sub by a constant, and nothing else.
/// Reshapes may stand in between, such as those that wrap a Conv1D or a dilated convolution, and so may crops.
struct FoldSite {
    NodeRef layer;
    /// The reshapes are in the order in which they run.
    std::vector<NodeRef> reshapes;
    NodeRef norm;

    /// This finds the site that ends in `norm`, and starts with a layer of that operator.
    static OrMiss<FoldSite> before(NodeRef norm, Op layerOp);

    /// This checks that the last axis of the norm's input still counts the layer's channels.
    OrMiss<void> keepsChannelsLast(Dim channels) const;

    /// The folded layer takes the norm's place and its activation. The reshapes move behind it.
    Outcome replaceWith(Draft folded, Builder& builder) const;
};

inline const Guards foldSiteGuards{
    "it has no constant to fold",
    "its input does not come from a {layer of that kind}",
    "its {RELU} runs before the {Mul}",
    "it has a fused {TANH}, which runtimes treat in different ways",
    "it does not keep the channels as the last axis",
};

} // namespace gs::passes
