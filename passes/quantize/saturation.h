#pragma once

#include "passes/common/storage.h"

namespace gs::passes {

/// Integers end somewhere, and floats go on. The Saturation says whether floats are held to those ends.
enum class Saturation : bool { Dropped, Kept };

/// Unrounding gives the floats that a tensor of integers stands for, and looks past the Quantize that makes it.
class Unrounding {
public:
    Unrounding(Builder& builder, Saturation saturation) : _builder(builder), _saturation(saturation) {}

    ValueRef floatsOf(ValueRef integers);
    /// This tells whether any of the floats needed a Minimum or a Maximum.
    bool hasClamped() const { return _hasClamped; }

private:
    ValueRef heldTo(const Storage& storage, ValueRef floats, Interval possible);

    Builder& _builder;
    Saturation _saturation;
    bool _hasClamped = false;
};

} // namespace gs::passes
