#include "core/language/syntax.h"

#include <algorithm>

namespace gs::language {

std::vector<Question> Expression::questions() const {
    if (const auto* question = as<Question>())
        return {*question};
    std::vector<Question> all;
    if (const auto* calculation = as<Calculation>())
        for (const Expression& operand : calculation->operands)
            std::ranges::copy(operand.questions(), std::back_inserter(all));
    return all;
}

const Statement* WrittenRule::definitionOf(Variable variable) const {
    const auto found = std::ranges::find_if(match, [&](const Statement& statement) {
        return std::ranges::count(statement.results, variable, &Declaration::variable) > 0;
    });
    return found == match.end() ? nullptr : &*found;
}

} // namespace gs::language
