#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <limits>

namespace gs {

/// An Id is a number that names one kind of thing and converts to no other. A default Id is empty and names nothing.
template <class Tag>
class Id {
public:
    constexpr Id() = default;
    constexpr explicit Id(std::size_t index) : _index(static_cast<std::uint32_t>(index)) {}

    constexpr std::size_t index() const { return _index; }
    constexpr explicit operator bool() const { return _index != none; }
    constexpr auto operator<=>(const Id&) const = default;

private:
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t _index = none;
};

} // namespace gs

template <class Tag>
struct std::hash<gs::Id<Tag>> {
    std::size_t operator()(gs::Id<Tag> id) const noexcept { return id.index(); }
};
