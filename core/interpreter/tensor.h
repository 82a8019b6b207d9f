#pragma once

#include "core/base/result.h"
#include "core/ir/patch.h"

namespace gs {

/// A Tensor is a value while a model runs. It has a static shape, and aligned elements of `widthOf` bytes each.
/// So that moving data is the same for all types, an element of under a byte takes a whole one, and a string stands as
/// its hash.
struct Tensor {
    TensorType type;
    Bytes data;
    /// The scales are null for a tensor that has no quantization.
    Shared<Quantization> scales;

    const Shape& shape() const { return *type.shape; }
    std::size_t count() const { return static_cast<std::size_t>(*elementCount(shape())); }
    const Quantization& quantization() const;

    template <class T>
    std::span<const T> as() const {
        return {reinterpret_cast<const T*>(data.data()), data.size() / sizeof(T)};
    }

    /// Two tensors are equal if they store the same elements, whatever their scales are.
    bool operator==(const Tensor& other) const { return type == other.type && data == other.data; }
};

/// This fails for a type whose elements have no size of their own.
std::size_t widthOf(ElementType element);
/// This tells whether a tensor's data is also what a file holds.
bool isStoredAsIs(ElementType element);
/// The result is null for a value that has no quantization.
Shared<Quantization> scalesOf(const Value& value);
/// The value must be a plain constant.
Tensor tensorOf(const Value& constant);

} // namespace gs
