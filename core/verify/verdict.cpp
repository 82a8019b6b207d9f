#include "core/verify/verdict.h"

namespace gs {

std::string_view toString(Verdict::Kind kind) {
    return kind == Verdict::Kind::Agrees ? "agrees" : kind == Verdict::Kind::Differs ? "differs" : "not-checked";
}

std::string toString(const Verdict& verdict) {
    if (verdict.agrees())
        return verdict.error == 0 ? "agrees exactly" : fmt::format("agrees, largest error {:.1e}", verdict.error);
    return (verdict.isIntended      ? "differs, as edited: "
            : verdict.isDifferent() ? "differs: "
                                    : "not checked: ") +
           verdict.reason;
}

std::string positionOf(std::size_t index, const Shape& shape) {
    Shape position(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0; index /= static_cast<std::size_t>(shape[axis]))
        position[axis] = static_cast<Dim>(index % static_cast<std::size_t>(shape[axis]));
    return toString(position);
}

} // namespace gs
