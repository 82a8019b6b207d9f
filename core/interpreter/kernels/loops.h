#pragma once

#include "core/interpreter/call.h"
#include "core/ops/dialect.h"

#include <algorithm>
#include <array>
#include <cmath>

// Many kernels share these ways to walk over shapes, and these activations.

/// Such a function is compiled for wider vectors too, and the processor's own is chosen when the program starts. Both
/// give the same bits.
#if defined(__x86_64__) && !defined(__clang__)
#define GS_VECTORIZED [[gnu::target_clones("avx2", "default")]]
#else
#define GS_VECTORIZED
#endif

namespace gs::kernels {

/// A chunk of so many elements is worth handing to another core, and fits that one's cache.
constexpr Dim elementsPerChunk = 1 << 15;
/// A matrix product prepares its right side again for each tile, which pays only over many rows.
constexpr Dim rowsPerTile = 512;

inline Dim rowsPerChunk(Dim rowSize) {
    return elementsPerChunk / std::max<Dim>(rowSize, 1) + 1;
}

/// The patches of a convolution's tile must not take much memory, however large its filter is.
inline Dim rowsPerPatchTile(Dim depth) {
    constexpr Dim mostElements = 1 << 20;
    return std::clamp<Dim>(mostElements / std::max<Dim>(depth, 1), 1, rowsPerTile);
}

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

    /// There are outer · inner lines along the axis. The result is the place of one element of one of them.
    Dim placeOf(Dim line, Dim index) const { return (line / inner * size + index) * inner + line % inner; }
};

/// A Range is what a fused activation clamps to. By default it lets everything pass, and it always lets NaN pass.
template <class T>
struct Range {
    using Limits = std::numeric_limits<T>;

    T least = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
    T most = Limits::has_infinity ? Limits::infinity() : Limits::max();

    T clamp(T value) const {
        const T raised = value < least ? least : value;
        return most < raised ? most : raised;
    }
    bool operator==(const Range&) const = default;
};

/// A Buffer is memory for one chunk of work. It is not cleared.
template <class T>
class Buffer {
public:
    explicit Buffer(Dim size) : _size(static_cast<std::size_t>(size)), _start(std::allocator<T>().allocate(_size)) {}
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { std::allocator<T>().deallocate(_start, _size); }

    T* data() const { return _start; }
    std::span<T> all() const { return {_start, _size}; }

private:
    std::size_t _size;
    T* _start;
};

template <class T>
Range<T> rangeOf(Activation activation) {
    switch (activation) {
    case Activation::None: return {};
    case Activation::Relu: return {.least = 0};
    case Activation::ReluN1To1: return {-1, 1};
    case Activation::Relu6: return {0, 6};
    // TFLite's kernels ignore or refuse the others, each in its own way.
    default: failUnsupported("Graphstep cannot run a fused {}", toString(activation));
    }
}

template <class T>
void activate(std::span<T> values, Activation activation) {
    if (activation == Activation::None)
        return;
    const Range<T> range = rangeOf<T>(activation);
    for (T& value : values)
        value = range.clamp(value);
}

/// This folds the input of a reduction into the results, which must hold their starting values.
template <class T, class Fold>
void foldAlongAxes(Call& call, std::span<const T> input, std::span<T> results, Fold fold) {
    const Shape& shape = call.shape(reduce::input);
    Shape kept = shape;
    if (!shape.empty())
        for (const std::int64_t axis : call.integers(reduce::axes))
            kept[axisIn(axis, shape.size())] = 1;
    call.interpreter().spend(workPerElement * static_cast<double>(input.size()));
    const T* next = input.data();
    walk<1>(shape, {broadcastStrides(kept, shape)},
            [&](const auto& at) { results[at[0]] = fold(results[at[0]], *next++); });
}

/// A depthwise convolution with a multiplier reads each channel that many times.
template <class T>
std::span<const T> withEachRepeated(Call& call, std::span<const T> elements, Dim times) {
    if (times == 1)
        return elements;
    const auto repeated = call.scratch<T>({std::ssize(elements), times});
    T* next = repeated.data();
    for (const T element : elements)
        next = std::fill_n(next, times, element);
    return repeated;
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

/// Where only the order of numbers matters, the stored ones of a quantized type will do too.
template <class Use>
void withOrderedType(const Call& call, Use use) {
    switch (call.element(call.dataSlot())) {
    case ElementType::Int8: return use(std::int8_t{0});
    case ElementType::UInt8: return use(std::uint8_t{0});
    case ElementType::Int16: return use(std::int16_t{0});
    default: return withArithmeticType(call, use);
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
