#pragma once

#include "core/debugger/registry.h"
#include "core/formats/format.h"

namespace gs {

struct ForbiddenPlace {
    std::string operatorName;
    /// The name is not safe to print as it is.
    std::string node;
    /// The reason says why the operator is still there.
    std::string reason;
};

/// These are the operators that a device lacks.
class ForbiddenOperators {
public:
    /// A name is a builtin operator's, in any case, or a custom operator's. One that looks like a slip is an error.
    static Result<ForbiddenOperators> fromNames(const std::vector<std::string>& names, const Model& model);

    /// Each notice tells of a name that is taken for a custom operator which the model lacks.
    const Notices& notices() const { return _notices; }

    std::vector<ForbiddenPlace> placesIn(const Model& model, const PassRegistry& registry,
                                         const RuleSettings& settings) const;

private:
    std::set<Op> _builtins;
    std::set<std::string> _customCodes;
    Notices _notices;
};

} // namespace gs
