#pragma once

#include "passes/common/weights.h"

namespace gs::passes {

/// The draft is a copy of the Conv2D or FullyConnected, whose channel `i` is the original's channel `positions[i]`.
OrMiss<Draft> withShuffledChannels(NodeRef layer, const Ints& positions, Builder& builder);
inline const Guards shuffledChannelGuards =
    Guards{"it works in groups, or its weights are stored in an order of their own"} + movableWeightsGuards;

} // namespace gs::passes
