#pragma once

#include "core/ops/permutation.h"
#include "core/rewrite/builder.h"

// Weights are a constant of any element type, or what a Dequantize makes of one. These functions move their elements,
// and leave them as small in the file as they were.
namespace gs::passes {

/// The result is the constant that is stored for the value. It is empty unless Graphstep can move its elements.
ValueId storedWeightsOf(const Model& model, ValueId value);

/// Large weights that others read too would be in the file twice.
bool isWorthCopying(const Model& model, ValueId weights);

/// This checks both of the above.
bool areMovableWeights(const Model& model, ValueId value);
/// This is the same check, with a reason in which `role` names the operand.
OrMiss<void> hasMovableWeights(NodeRef owner, ValueRef weights, std::string_view role, const Model& model);
inline const Guards movableWeightsGuards{
    "its {filter} is no constant whose elements Graphstep can move",
    "its {filter} is large and also used elsewhere, and a copy would bloat the file",
};

/// The shape must have as many elements, and an axis for any that has its own scales.
ValueRef reshapedWeights(ValueRef weights, const Shape& shape, Builder& builder);
/// If the order has more axes than the weights, they are broadcast, and the result has no leading ones.
ValueRef transposedWeights(ValueRef weights, const Permutation& order, Builder& builder);
/// This position stands for zeros, along an axis that has no scales of its own.
constexpr Dim zeroWeight = -1;
/// Index `i` along the axis gets what was at `positions[i]`. There may be more or fewer of those than before.
ValueRef pickedWeights(ValueRef weights, std::size_t axis, const Ints& positions, Builder& builder);

/// This drops axes of size 1 from the front, which broadcasting puts back.
Shape withoutLeadingOnes(Shape shape);

} // namespace gs::passes
