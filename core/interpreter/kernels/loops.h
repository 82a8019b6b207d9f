#pragma once

#include "core/interpreter/call.h"
#include "core/ops/dialect.h"

#include <algorithm>
#include <array>
#include <cmath>

// Many kernels share these ways to walk over shapes, and these activations.

namespace gs::kernels {

/// The strides say how far apart neighbours lie along each axis, in elements.
inline Ints stridesOf(const Shape& shape) {
    Ints strides(shape.size());
    Dim stride = 1;
    for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis])
        strides[axis] = stride;
    return strides;
}

/// With these strides, `shape` is read as the larger `target`.
inline Ints broadcastStrides(const Shape& shape, const Shape& target) {
    Ints strides = stridesOf(shape);
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        strides[axis] = shape[axis] == 1 ? 0 : strides[axis];
    strides.insert(strides.begin(), target.size() - shape.size(), 0);
    return strides;
}

/// This visits the positions of `shape` in row-major order, with the offset that each has under each set of strides.
template <std::size_t N, class Visit>
void walk(const Shape& shape, const std::array<Ints, N>& strides, Visit visit) {
    if (sizeOf(shape) == 0)
        return;
    std::array<Dim, N> row{};
    if (shape.empty())
        return visit(row);
    const std::size_t last = shape.size() - 1;
    std::array<Dim, N> step{};
    for (std::size_t set = 0; set < N; ++set)
        step[set] = strides[set][last];
    for (Ints position(shape.size());;) {
        std::array<Dim, N> at = row;
        for (Dim column = 0; column < shape[last]; ++column) {
            visit(at);
            for (std::size_t set = 0; set < N; ++set)
                at[set] += step[set];
        }
        std::size_t axis = last;
        do {
            if (axis-- == 0)
                return;
            position[axis] = (position[axis] + 1) % shape[axis];
            for (std::size_t set = 0; set < N; ++set)
                row[set] += strides[set][axis] * (position[axis] == 0 ? 1 - shape[axis] : 1);
        } while (position[axis] == 0);
    }
}

/// An AroundAxis sees a shape as three dimensions: before an axis, the axis, and after it.
struct AroundAxis {
    Dim outer, size, inner;

    AroundAxis(std::span<const Dim> shape, std::size_t axis)
        : outer(sizeOf(shape.first(axis))), size(shape[axis]), inner(sizeOf(shape.subspan(axis + 1))) {}
};

inline float logistic(float value) {
    return 1 / (1 + std::exp(-value));
}

template <class T>
void activate(std::span<T> values, Activation activation) {
    const auto clampAll = [&](T least, T most) {
        for (T& value : values)
            value = std::min(std::max(value, least), most);
    };
    switch (activation) {
    case Activation::None: return;
    case Activation::Relu:
        return clampAll(0, std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                                                : std::numeric_limits<T>::max());
    case Activation::ReluN1To1: return clampAll(-1, 1);
    case Activation::Relu6: return clampAll(0, 6);
    // TFLite's kernels ignore or refuse the others, each in its own way.
    default: failUnsupported("Graphstep cannot run a fused {}", toString(activation));
    }
}

/// This calls `use` with a zero of the data's type, which must be float32, int32 or int64.
template <class Use>
void withArithmeticType(const Call& call, Use use) {
    const ElementType element = call.element(call.dataSlot());
    switch (element) {
    case ElementType::Float32: return use(0.0F);
    case ElementType::Int32: return use(std::int32_t{0});
    case ElementType::Int64: return use(std::int64_t{0});
    default: call.reject(element);
    }
}

/// Integers wrap around, as they do in TFLite, without the undefined behaviour.
template <class T, class Operator>
T applyWrapping(T a, T b, Operator apply) {
    if constexpr (std::is_integral_v<T>)
        return static_cast<T>(apply(static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b)));
    else
        return apply(a, b);
}

} // namespace gs::kernels
