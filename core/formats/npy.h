#pragma once

#include "core/base/result.h"
#include "core/ir/type.h"

#include <functional>

/// A .npy file is NumPy's format for one array.
namespace gs::npy {

struct Array {
    TensorType type;
    /// The data is aligned, little-endian and row-major.
    Bytes data;
};

struct Header {
    TensorType type;
    bool isBigEndian = false;
    bool isColumnMajor = false;
};

/// `take` gives the file's next bytes, and fewer than it is asked for only at the end.
Result<Header> readHeader(const std::function<Bytes(std::size_t)>& take);
/// The data must have just the elements of the header's type.
Array decode(const Header& header, const Bytes& data);

Result<Array> read(const Bytes& file);
Result<Pieces> write(const Array& array);

} // namespace gs::npy
