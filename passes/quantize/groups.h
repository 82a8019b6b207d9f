#pragma once

#include "core/ir/model.h"

#include <numeric>

namespace gs::passes {

/// Groups part the values of a model. At first, each value is alone.
class Groups {
public:
    explicit Groups(const Model& model) : _parents(model.nextValueId().index()) {
        std::iota(_parents.begin(), _parents.end(), 0);
    }

    /// One of its members stands for each group.
    ValueId of(ValueId value) {
        std::size_t index = value.index();
        while (_parents[index] != index)
            index = _parents[index] = _parents[_parents[index]];
        return ValueId(index);
    }

    /// The result is false if the two were in one group already.
    bool join(ValueId one, ValueId other) {
        const std::size_t kept = of(one).index();
        return std::exchange(_parents[of(other).index()], kept) != kept;
    }

private:
    std::vector<std::size_t> _parents;
};

} // namespace gs::passes
