#pragma once

#include "core/interpreter/tensor.h"
#include "core/verify/measurements.h"

#include <map>

namespace gs {

/// A Difference holds the result that is furthest off.
struct Difference {
    std::string name;
    Tensor before;
    Tensor after;
    /// This is the index of the worst element.
    std::size_t index = 0;
    /// These are the inputs of the invocation that showed the difference.
    std::map<ValueId, Tensor> inputs;
};

/// A Verdict is what a check found, with its figures.
struct Verdict {
    enum class Kind : std::uint8_t {
        Agrees,
        Differs,
        NotChecked,
        /// The results differ because the user's own edit changed them.
        DiffersAsEdited,
        /// The check has yet to run.
        Pending,
        /// The original failed on the inputs that were made up for it, so others may still check it.
        InputsDoNotFit,
        /// The two sides must give the same, and no numbers were compared: they have the same operators, or empty
        /// results.
        Same,
        /// The results are near each other, as far as a narrower type lets them be. The ratio says how near.
        Approximates,
    };

    Kind kind = Kind::NotChecked;
    /// The error is the figure that is held against the tolerance.
    double error = 0;
    /// The reason says where the results differ, why no numbers were compared, or what an agreement leaves out.
    std::string reason;
    /// The difference is null unless two results of one shape differ.
    Shared<Difference> difference;
    /// This is the signal-to-noise ratio of the worst output in decibels, where it was measured.
    std::optional<double> snr;
    Shared<Measurements> measurements;

    static Verdict notChecked(std::string why) { return {Kind::NotChecked, 0, std::move(why), nullptr}; }
    static Verdict checksTurnedOff() { return notChecked("checks are turned off"); }
    static Verdict pending() { return {Kind::Pending, 0, "the check is yet to run", nullptr}; }
    static Verdict same(std::string why) { return {Kind::Same, 0, std::move(why), nullptr}; }
    static Verdict differs(std::string how) { return {Kind::Differs, 1, std::move(how), nullptr}; }

    /// An operator cannot be run, and `before` is the verdict on all that comes before it.
    static Verdict blockedBy(const std::string& obstacle, const Verdict& before);

    bool approximates() const { return kind == Kind::Approximates; }
    bool agrees() const { return kind == Kind::Agrees; }
    /// A verdict holds if it leaves no doubt that the results are as they were.
    bool holds() const { return agrees() || kind == Kind::Same; }
    bool isDifferent() const { return kind == Kind::Differs || kind == Kind::DiffersAsEdited; }
    /// A verdict fails if the results differ and the user did not ask for that.
    bool fails() const { return kind == Kind::Differs; }
    bool isChecked() const { return holds() || approximates() || isDifferent(); }
    bool isPending() const { return kind == Kind::Pending; }

    /// The greater the gravity is, the more the user should hear of the verdict.
    auto gravity() const { return std::tuple(fails(), isDifferent(), !isChecked(), approximates(), agrees(), error); }
};

/// The result reads "agrees, largest error 2.4e-07", for example.
std::string toString(const Verdict& verdict);

/// This says why the verdict does not reach the signal-to-noise ratio that the user asks for. It is empty if it does.
std::optional<std::string> shortfallOf(const Verdict& verdict, std::optional<double> leastSnr);

/// The result is a sentence if the verdict approximates so badly that the model is hardly of use.
std::optional<std::string> alarmAbout(const Verdict& verdict);

/// The result is the element's place in the shape, such as "[0,3,1]".
std::string positionOf(std::size_t index, const Shape& shape);

} // namespace gs
