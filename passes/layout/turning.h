#pragma once

#include "core/rewrite/builder.h"
#include "passes/layout/member.h"

namespace gs::passes {

/// This turns the members. Transposes around them cancel or merge, and a new one stands wherever a tensor is still
/// needed the other way round.
Outcome turnMembers(std::span<const Member> members, Builder& builder);

/// The result is negative if the patch removes Transposes.
std::ptrdiff_t transposesAddedBy(const Patch& patch);

} // namespace gs::passes
