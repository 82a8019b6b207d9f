#pragma once

#include <cstdint>

namespace gs {

/// This generator is SplitMix64. It defines the text form's `random(seed)`, so its sequence must never change.
class Random {
public:
    explicit Random(std::uint64_t seed) : _state(seed) {}

    std::uint64_t next() {
        std::uint64_t bits = _state += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }

    std::uint64_t below(std::uint64_t bound) { return next() % bound; }

    /// The result is uniform in [-1, 1).
    float symmetric() { return static_cast<float>(next() >> 40) * 0x1p-23F - 1; }

private:
    std::uint64_t _state;
};

} // namespace gs
