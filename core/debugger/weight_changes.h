#pragma once

#include "core/ir/model.h"

namespace gs {

/// A WeightChange is a constant, and the one with other numbers that a patch has put in its place.
struct WeightChange {
    ValueId id;
    Shared<Value> before;
    Shared<Value> after;
};

/// The model is as the patch left it. Each change has the id of its newer constant.
std::vector<WeightChange> weightChangesIn(const Model& model, const Patch& patch);

/// The result reads "moved by up to 0.25, 12% of the largest". It is empty if the two have other shapes, or no numbers.
std::optional<std::string> describeMove(const WeightChange& change);

} // namespace gs
