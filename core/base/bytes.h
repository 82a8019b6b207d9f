#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gs {

static_assert(std::endian::native == std::endian::little, "model files are little-endian, and are read in place");

/// Bytes are immutable and share their owner, so a copy or a slice costs nothing.
class Bytes {
public:
    /// Two slices of the same memory have the same Identity. It tells shared constants from ones that merely look
    /// alike.
    using Identity = std::pair<const std::uint8_t*, std::size_t>;

    Bytes() = default;
    Bytes(std::shared_ptr<const std::uint8_t> start, std::size_t size) : _start(std::move(start)), _size(size) {}

    /// `from` takes over a vector or a string.
    template <class Container>
    static Bytes from(Container elements) {
        const auto owner = std::make_shared<const Container>(std::move(elements));
        return {{owner, reinterpret_cast<const std::uint8_t*>(owner->data())},
                owner->size() * sizeof(typename Container::value_type)};
    }

    /// The new memory is not cleared, so `fill` must write every byte.
    template <class Fill>
    static Bytes allocate(std::size_t size, Fill&& fill) {
        const std::shared_ptr<std::uint8_t> start(static_cast<std::uint8_t*>(::operator new(size)),
                                                  [](std::uint8_t* memory) { ::operator delete(memory); });
        fill(std::span(start.get(), size));
        return {start, size};
    }

    const std::uint8_t* data() const { return _start.get(); }
    std::size_t size() const { return _size; }
    bool empty() const { return _size == 0; }
    bool isAllZero() const { return view().find_first_not_of('\0') == std::string_view::npos; }
    std::string_view view() const { return {reinterpret_cast<const char*>(data()), _size}; }
    Identity identity() const { return {empty() ? nullptr : data(), _size}; }

    bool holds(std::uint64_t offset, std::uint64_t size) const { return offset <= _size && size <= _size - offset; }
    Bytes slice(std::size_t offset, std::size_t size) const { return {{_start, data() + offset}, size}; }

    /// `load` reads the value at a byte offset, which need not be aligned.
    template <class T>
    T load(std::size_t offset) const {
        T value;
        std::memcpy(&value, data() + offset, sizeof(T));
        return value;
    }

    template <class T>
    std::vector<T> elements(std::size_t count) const {
        std::vector<T> values(count);
        if (count > 0)
            std::memcpy(values.data(), data(), count * sizeof(T));
        return values;
    }

    friend bool operator==(const Bytes& a, const Bytes& b) {
        return a.identity() == b.identity() || a.view() == b.view();
    }

private:
    std::shared_ptr<const std::uint8_t> _start;
    std::size_t _size = 0;
};

/// Pieces hold a file's contents in parts, so that constants go to disk without being copied.
using Pieces = std::vector<Bytes>;

inline std::size_t totalSize(const Pieces& pieces) {
    std::size_t size = 0;
    for (const Bytes& piece : pieces)
        size += piece.size();
    return size;
}

inline Bytes joinPieces(const Pieces& pieces) {
    std::string whole;
    whole.reserve(totalSize(pieces));
    for (const Bytes& piece : pieces)
        whole += piece.view();
    return Bytes::from(std::move(whole));
}

template <class T>
void appendRaw(std::string& bytes, T value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

} // namespace gs
