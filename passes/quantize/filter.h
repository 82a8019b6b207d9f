#pragma once

#include "core/rewrite/builder.h"

namespace gs::passes {

/// A FilterLayout says which channel of the input and of the result each weight of a layer joins.
class FilterLayout {
public:
    /// The layer is a convolution of any kind, or a FullyConnected.
    static OrMiss<FilterLayout> of(NodeRef layer);

    std::size_t inputs() const { return _inputs; }
    std::size_t outputs() const { return _outputs; }
    std::int64_t outputAxis() const { return _isDepthwise ? 3 : 0; }

    /// The visitor gets each weight's index, its output and its input, in the order in which the weights are stored.
    template <class Visit>
    void forEachWeight(Visit visit) const {
        const std::size_t outputsPerGroup = _outputs / (_inputs / _depth);
        const std::size_t taps = _count / _outputs / _depth;
        for (std::size_t index = 0, row = 0; index < _count; ++row) {
            const std::size_t output = _isDepthwise ? row % _outputs : row / taps;
            const std::size_t first = output / outputsPerGroup * _depth;
            for (std::size_t input = first; input < first + _depth; ++input)
                visit(index++, output, input);
        }
    }

private:
    bool _isDepthwise = false;
    std::size_t _count = 0;
    std::size_t _inputs = 0;
    std::size_t _outputs = 0;
    /// Each output reads this many of the inputs.
    std::size_t _depth = 0;
};

inline const Guards filterLayoutGuards{"its weights are {f32[?,3]}", "its weights are shuffled or sparse"};

} // namespace gs::passes
