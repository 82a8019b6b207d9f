#include "passes/common/joining.h"

#include <algorithm>

namespace gs::passes {

Draft joinParts(std::vector<ValueRef> parts, std::int64_t axis, Builder& builder, std::size_t widest) {
    const auto join = [axis](std::span<const ValueRef> some) {
        return Draft(Op::Concatenation, some).set(attr::axis, axis);
    };
    while (parts.size() > widest) {
        std::vector<ValueRef> fewer;
        std::span<const ValueRef> rest(parts);
        // Each join copies its parts, so no more are joined than it takes.
        while (rest.size() > 1 && fewer.size() + rest.size() > widest) {
            const std::size_t surplus = fewer.size() + rest.size() - widest;
            const std::size_t count = std::min({widest, rest.size(), surplus + 1});
            fewer.push_back(builder.add(join(rest.first(count)), "group"));
            rest = rest.subspan(count);
        }
        fewer.insert(fewer.end(), rest.begin(), rest.end());
        parts = std::move(fewer);
    }
    return join(parts);
}

} // namespace gs::passes
