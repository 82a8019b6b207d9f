#pragma once

#include "core/formats/npy.h"

#include <filesystem>
#include <functional>

namespace gs {

/// These are the names of the arrays in a .npz file, in the order of the file.
std::vector<std::string> arraysIn(const std::filesystem::path& npz);

/// An ArrayReader reads an array a part at a time, so that its size does not matter. Failures name the file.
class ArrayReader {
public:
    /// The entry is the name of the array in a .npz file, and empty for a .npy file.
    ArrayReader(const std::filesystem::path& file, const std::string& entry);

    /// The name is safe to print.
    const std::string& name() const { return _name; }
    const TensorType& type() const { return _header.type; }
    /// This gives the next elements, which must be there, as an array of that shape.
    npy::Array next(const Shape& shape);

private:
    Bytes take(std::size_t size);

    std::string _name;
    /// This fills the memory from the file, and says how much of it there was.
    std::function<std::size_t(std::span<std::uint8_t>)> _read;
    npy::Header _header;
    std::size_t _position = 0;
    /// An array in column-major order cannot be read in parts, and is held whole.
    std::optional<Bytes> _whole;
};

} // namespace gs
