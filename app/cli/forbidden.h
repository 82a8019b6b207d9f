#pragma once

#include "core/rewrite/rule.h"

namespace gs::cli {

struct ForbiddenPlace {
    std::string operatorName;
    /// Not safe to print as it is.
    std::string node;
    /// Why it is still there.
    std::string reason;
};

/// The operators that a device lacks.
class ForbiddenOperators {
public:
    /// A name is a builtin operator's, in any case, or that of a custom operator in the model.
    static Result<ForbiddenOperators> named(const std::vector<std::string>& names, const Model& model);

    std::vector<ForbiddenPlace> placesIn(const Model& model, const RuleSettings& settings) const;

private:
    std::set<Op> _builtins;
    std::set<std::string> _customCodes;
};

} // namespace gs::cli
