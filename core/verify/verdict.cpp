#include "core/verify/verdict.h"

namespace gs {

std::string toString(const Verdict& verdict) {
    switch (verdict.kind) {
    case Verdict::Kind::Agrees:
        return verdict.error == 0 ? "agrees exactly" : fmt::format("agrees, largest error {:.1e}", verdict.error);
    case Verdict::Kind::Same: return "the same: " + verdict.reason;
    case Verdict::Kind::Differs: return "differs: " + verdict.reason;
    case Verdict::Kind::DiffersAsEdited: return "differs, as edited: " + verdict.reason;
    case Verdict::Kind::NotChecked:
    case Verdict::Kind::Pending:
    case Verdict::Kind::InputsDoNotFit: break;
    }
    return "not checked: " + verdict.reason;
}

std::string positionOf(std::size_t index, const Shape& shape) {
    Shape position(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0; index /= static_cast<std::size_t>(shape[axis]))
        position[axis] = static_cast<Dim>(index % static_cast<std::size_t>(shape[axis]));
    return toString(position);
}

} // namespace gs
