#pragma once

#include "core/rewrite/builder.h"

namespace gs::passes {

/// A Norm computes x * scale + shift, with one number for each channel. The scale or the shift may be empty.
struct Norm {
    ValueRef input;
    Floats scale;
    Floats shift;

    float scaleAt(std::size_t channel) const { return scale.empty() ? 1 : scale[channel]; }
    float shiftAt(std::size_t channel) const { return shift.empty() ? 0 : shift[channel]; }
};

/// The result is the operand of a Mul, Div, Add or Sub beside a constant one, or that of a Neg. It is absent if the
/// node is no such thing.
ValueRef normInput(NodeRef node);

/// This reads such a node, apart from its activation, as a norm along the last axis.
OrMiss<Norm> asNorm(NodeRef node);

/// The role is "Mul with gamma", for example.
std::string_view roleOfNorm(NodeRef node);

inline const Guards normGuards{
    "the number of its channels is not known",
    "its constant, {[2,1,1,3]}, makes the result larger than the input",
    Guard("its constant, {[4,1]}, varies along another axis than the channels, and weights can take in only one number "
          "per "
          "channel"),
    "it has more than {16777216} channels",
    "its constant holds {an infinity or a NaN}",
};

bool allFinite(const Floats& values);

/// A large shift mostly takes a large mean away. If a product comes before it, that rounds off the digits that would
/// be left.
OrMiss<void> cancelsNoDigits(NodeRef culprit, const Floats& shift);
inline const Guards cancellingGuards{"its shift of {-101325} would come after a product, and cancel that one's digits"};

} // namespace gs::passes
