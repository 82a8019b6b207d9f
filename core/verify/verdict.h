#pragma once

#include "core/interpreter/tensor.h"
#include "core/ir/patch.h"

#include <map>

namespace gs {

/// The result that is furthest off.
struct Difference {
    std::string name;
    Tensor before;
    Tensor after;
    /// Of the worst element.
    std::size_t index = 0;
    /// What went in, in the invocation that showed it.
    std::map<ValueId, Tensor> inputs;
};

struct Verdict {
    enum class Kind : std::uint8_t { Agrees, Differs, NotChecked };

    Kind kind = Kind::NotChecked;
    /// The largest difference, as a part of the largest value of its tensor.
    double error = 0;
    /// Where it differs, or why it was not checked.
    std::string reason;
    /// Null unless two results of one shape differ.
    Shared<Difference> difference;
    /// The difference comes from the user's own edit.
    bool isIntended = false;
    /// The check has yet to run.
    bool isPending = false;
    /// The original failed on the inputs that were made up for it.
    bool wantsOtherInputs = false;

    static Verdict notChecked(std::string why) { return {Kind::NotChecked, 0, std::move(why), nullptr}; }
    static Verdict differs(std::string how) { return {Kind::Differs, 1, std::move(how), nullptr}; }
    bool agrees() const { return kind == Kind::Agrees; }
    bool isDifferent() const { return kind == Kind::Differs; }
    bool fails() const { return isDifferent() && !isIntended; }
    /// The greater, the more the user should hear of it.
    auto gravity() const { return std::tuple(fails(), isDifferent(), !agrees(), error); }
};

/// "agrees", "differs" or "not-checked", as reports spell it.
std::string_view toString(Verdict::Kind kind);
/// "agrees, largest error 2.4e-07"
std::string toString(const Verdict& verdict);

/// "[0,3,1]"
std::string positionOf(std::size_t index, const Shape& shape);

} // namespace gs
