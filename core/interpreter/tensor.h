#pragma once

#include "core/base/result.h"
#include "core/ir/entities.h"

namespace gs {

/// Ends a run that Graphstep cannot do: no kernel, or over budget. A model's own fault is a Failure instead.
class Unsupported : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void unsupported(fmt::format_string<Args...> format, Args&&... args) {
    throw Unsupported(fmt::format(format, std::forward<Args>(args)...));
}

/// A value while a model runs: a static shape, and aligned elements of `widthOf` bytes each. So that moving data is
/// the same for all types, an element of under a byte takes a whole one, and a string stands as its hash.
struct Tensor {
    TensorType type;
    Bytes data;

    const Shape& shape() const { return *type.shape; }
    std::size_t count() const { return static_cast<std::size_t>(*elementCount(shape())); }

    template <class T>
    std::span<const T> as() const {
        return {reinterpret_cast<const T*>(data.data()), data.size() / sizeof(T)};
    }
};

/// Throws Unsupported for a type whose elements have no size of their own.
std::size_t widthOf(ElementType element);
/// Whether a tensor's data is also what a file holds.
bool isStoredAsIs(ElementType element);

/// A plain constant's elements.
Tensor tensorOf(const Value& constant);

} // namespace gs
