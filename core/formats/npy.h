#pragma once

#include "core/base/result.h"
#include "core/ir/type.h"

/// A .npy file is NumPy's format for one array.
namespace gs::npy {

struct Array {
    TensorType type;
    /// The data is aligned, little-endian and row-major.
    Bytes data;
};

Result<Array> read(const Bytes& file);
Result<Pieces> write(const Array& array);

} // namespace gs::npy
