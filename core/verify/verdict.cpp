#include "core/verify/verdict.h"

namespace gs {

std::string toString(const Verdict& verdict) {
    switch (verdict.kind) {
    case Verdict::Kind::Agrees:
        if (!verdict.reason.empty())
            return "agrees, " + verdict.reason;
        return verdict.error == 0 ? "agrees exactly" : fmt::format("agrees, largest error {:.1e}", verdict.error);
    case Verdict::Kind::Same: return "the same: " + verdict.reason;
    case Verdict::Kind::Approximates:
        if (verdict.snr >= exactDecibels)
            return "approximates, with no noise on these inputs";
        return fmt::format("approximates, signal-to-noise ratio {}{}{}", formatDecibels(verdict.snr.value_or(0)),
                           verdict.reason.empty() ? "" : ", ", verdict.reason);
    case Verdict::Kind::Differs: return "differs: " + verdict.reason;
    case Verdict::Kind::DiffersAsEdited: return "differs, as edited: " + verdict.reason;
    case Verdict::Kind::NotChecked:
    case Verdict::Kind::Pending:
    case Verdict::Kind::InputsDoNotFit: break;
    }
    return "not checked: " + verdict.reason;
}

Verdict Verdict::blockedBy(const std::string& obstacle, const Verdict& before) {
    return notChecked(before.isChecked() ? fmt::format("{}. What comes before it {}{}", obstacle,
                                                       before.kind == Kind::Same ? "is " : "", toString(before))
                                         : obstacle);
}

std::optional<std::string> shortfallOf(const Verdict& verdict, std::optional<double> leastSnr) {
    // The ratio of a model that cannot be run to its end is that of a part.
    const bool isMeasured = verdict.snr && verdict.isChecked();
    if (!leastSnr || (isMeasured && *verdict.snr >= *leastSnr))
        return std::nullopt;
    if (!isMeasured)
        return "no signal-to-noise ratio could be measured. The verdict is: " + toString(verdict);
    return fmt::format("the signal-to-noise ratio is {:.2f} dB, below the {} dB that are asked for", *verdict.snr,
                       *leastSnr);
}

std::optional<std::string> alarmAbout(const Verdict& verdict) {
    constexpr double leastUsefulSnr = 10;
    if (!verdict.approximates() || verdict.snr >= leastUsefulSnr)
        return std::nullopt;
    const bool isMadeUp = verdict.measurements && verdict.measurements->files.empty();
    return fmt::format("At {}, little of the results is left. {}", formatDecibels(verdict.snr.value_or(0)),
                       isMadeUp ? "The inputs were made up, so measure it on real data."
                                : "Keep the operators that lose most in a wider type.");
}

std::string positionOf(std::size_t index, const Shape& shape) {
    Shape position(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0; index /= static_cast<std::size_t>(shape[axis]))
        position[axis] = static_cast<Dim>(index % static_cast<std::size_t>(shape[axis]));
    return toString(position);
}

} // namespace gs
