#pragma once

#include <cstdint>
#include <string>

namespace gs {

/// A Fidelity is how near a rule promises to stay to the results. The checks hold it to that.
struct Fidelity {
    /// Each kind allows all that those before it do.
    enum class Kind : std::uint8_t {
        /// The results are equal, up to the rounding of floats.
        Exact,
        /// The results are the same real numbers, stored in other types.
        SameRealValues,
        Lossy,
    };

    Kind kind = Kind::Exact;
    /// A lossy step differs if its signal-to-noise ratio is lower than this, in decibels.
    double leastSnr = 0;
    /// Unless this is empty, the rule waits for the user's leave, and gives this reason meanwhile.
    std::string whyItNeedsLeave;

    bool isExact() const { return kind == Kind::Exact; }
    bool isLossy() const { return kind == Kind::Lossy; }
};

} // namespace gs
