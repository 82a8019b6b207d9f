#pragma once

#include "core/verify/calibration.h"

namespace gs {

using Intervals = std::map<ValueId, Interval>;

Interval intervalOr(const Intervals& intervals, ValueId id, Interval otherwise);
void widen(Intervals& intervals, ValueId id, Interval more);

/// The result is empty unless the node only clamps: a Relu of some kind, or a Minimum or Maximum with one float.
std::optional<Interval> boundsOfClamp(const Model& model, const Node& node);

/// Such an operator gives some of the very numbers that it takes.
bool passesNumbersOn(const Node& node);

/// A tensor's readers cannot tell apart the numbers beyond its heeded range, as a Relu cannot tell -1 from -2.
/// `element` is the type in which they compute. A tensor without an entry has no reader.
Intervals findHeededRanges(const Model& model, GraphId graph, ElementType element);

} // namespace gs
