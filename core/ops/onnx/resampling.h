#pragma once

#include "core/ops/infer/operation.h"
#include "core/ops/onnx/attributes.h"

// A Resize or an Upsample works on each axis by itself.
namespace gs::onnx {

/// A Resampling is what a node does along any axis.
struct Resampling {
    Interpolation interpolation = Interpolation::Nearest;
    Coordinates coordinates = Coordinates::Asymmetric;
    /// Without this, a position is rounded down in an axis that grows, and up in one that shrinks.
    std::optional<Rounding> rounding;
    bool antialias = false;
    bool excludesOutside = false;
    float cubicCoefficient = 0;

    static Resampling of(const Node& node);
};

/// The scale of a Stretch is near the ratio of its sizes, and decides where the positions of the result lie.
struct Stretch {
    Dim from = 1;
    Dim to = 1;
    float scale = 1;

    bool changesNothing() const { return from == to && scale == 1; }
};

/// There is one stretch for each axis of the input. A scale that depends on a dynamic size is NaN.
std::vector<Stretch> stretchesOf(const Operation& op);

/// A Tap is one element of the input, and its share in an element of the result.
struct Tap {
    Dim index = 0;
    float weight = 1;
};

/// The sizes must be static.
std::vector<Tap> tapsAt(const Resampling& how, const Stretch& stretch, Dim position);

} // namespace gs::onnx
