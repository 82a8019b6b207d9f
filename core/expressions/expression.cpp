#include "core/expressions/expression.h"

#include <algorithm>

namespace gs::expressions {

std::vector<Question> Expression::questions() const {
    if (const auto* question = as<Question>())
        return {*question};
    std::vector<Question> all;
    if (const auto* calculation = as<Calculation>())
        for (const Expression& operand : calculation->operands)
            std::ranges::copy(operand.questions(), std::back_inserter(all));
    return all;
}

} // namespace gs::expressions
