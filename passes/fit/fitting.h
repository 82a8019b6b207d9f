#pragma once

#include "passes/common/guards.h"
#include "passes/rules.h"

// The pass fit-target asks its rules only about what the target refuses. These functions are for all of them.
namespace gs::passes {

/// Leftovers are new operators that break another of the target's limits. The next rule may mend those.
enum class Leftovers : bool { Allowed, None };

/// The rules decline where the target would lack what they make, or would refuse it for the same reason as before.
Rules onlyWhereTheyHelp(Rules rules, Leftovers leftovers = Leftovers::Allowed);

/// Such a rule waits for the user's leave.
inline const Fidelity lossyFit{Fidelity::Kind::Lossy, 12, "its rewrite for the target loses some accuracy"};

OrMiss<void> hasFixedShape(NodeRef node, ValueRef value);
inline const Guards fixedShapeGuards{"its shape {[?,5]} is not fixed"};

/// The result is the value itself if it has that shape.
OrMiss<ValueRef> withShape(ValueRef value, const Shape& shape, std::string_view name, Builder& builder);
/// The draft takes the node's place, with a Reshape behind it unless its shape is that of the node's result.
Outcome replaceAndReshape(NodeRef node, const Draft& draft, const Shape& shapeOfDraft, Builder& builder);
/// The node gives its input in another shape.
Outcome replaceByReshape(NodeRef node, Builder& builder);

} // namespace gs::passes
