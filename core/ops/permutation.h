#pragma once

#include "core/ops/infer/operation.h"

namespace gs {

/// A Permutation is an order of axes, as a Transpose takes it: axis `i` of the result is axis `order[i]` of the input.
using Permutation = Ints;

Permutation identityOfRank(std::size_t rank);
/// This is the order that transposes each matrix of a batch.
Permutation lastTwoSwapped(std::size_t rank);
/// This is the order that takes the channels from behind the batch to the end, as from NCHW to NHWC.
Permutation channelsLastOfRank(std::size_t rank);
/// The order of a Transpose is given with no axis counting from the end.
Permutation permutationOf(const Operation& transpose);

/// The items have one entry for each axis. If they are an order too, the result does first that and then `order`.
Ints permuted(const Ints& items, const Permutation& order);
Permutation inverseOf(const Permutation& order);
/// The result takes a tensor that is in the order `from` into the order `to`.
Permutation orderBetween(const Permutation& from, const Permutation& to);

/// A Reshape can stand in for a Transpose that moves only axes of size 1, if at most one dimension is dynamic.
bool needsTranspose(const Shape& shape, const Permutation& order);
/// A Reshape can take a tensor of this shape from the one order to the other.
bool isSameDataOrder(const Shape& shape, const Permutation& one, const Permutation& other);

/// The result has the shape with as many ones in front as it takes to reach the rank.
Shape paddedToRank(Shape shape, std::size_t rank);

} // namespace gs
