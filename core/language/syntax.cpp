#include "core/language/syntax.h"

#include <algorithm>

namespace gs::language {

const Statement* WrittenRule::definitionOf(Variable variable) const {
    const auto found = std::ranges::find_if(match, [&](const Statement& statement) {
        return std::ranges::count(statement.results, variable, &Declaration::variable) > 0;
    });
    return found == match.end() ? nullptr : &*found;
}

} // namespace gs::language
