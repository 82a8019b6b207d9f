#pragma once

#include "core/rewrite/builder.h"

#include <functional>

namespace gs::passes {

enum class Search : std::uint8_t { Found, GoOn, NotThisWay };

/// This looks at the nodes that a value comes from, the nearest first, and gives the first that is found. It gives up
/// after some dozens, since a rule must not cost what the model does. None of them becomes part of the step's region.
NodeId findUpstream(const Model& model, ValueId value, const std::function<Search(const Node&, ValueId result)>& look);

/// MINIMUM and MAXIMUM turn NaN into their bound, where an activation passes it on. So one may stand for the other only
/// if no operator nearby makes NaN of ordinary numbers.
OrMiss<void> getsNoNaN(NodeRef reader, ValueRef value, const Model& model);
inline const Guards nanGuards{
    "its input may be NaN, from the {Sqrt \"root\"}, which it stops and an activation would not",
};

/// TFLite's arithmetic clamps an infinite result to the largest float. So it can go only if what it reads is finite.
OrMiss<void> getsNoInfinity(NodeRef reader, ValueRef value, const Model& model);
inline const Guards infinityGuards{
    "its input may be infinite, from the {Log \"level\"}, and it clamps that to the largest float",
};

} // namespace gs::passes
