#include "core/debugger/weight_changes.h"

#include "core/interpreter/weights.h"
#include "core/ops/op.h"
#include "core/rewrite/origins.h"

#include <cmath>

namespace gs {

std::vector<WeightChange> weightChangesIn(const Model& model, const Patch& patch) {
    const Overlay earlier(model, patch, Side::Before);
    std::map<ValueId, WeightChange> found;
    const auto compare = [&](ValueId old, ValueId now) {
        const Shared<Value>& before = earlier.find(old);
        const Shared<Value>& after = model.find(now);
        if (before && after && before->data && after->data && before->data->identity() != after->data->identity())
            found.try_emplace(now, WeightChange{now, before, after});
    };
    const auto compareOperands = [&](const Node& old, const Node& now) {
        for (std::size_t slot = 0; slot < std::min(old.operands.size(), now.operands.size()); ++slot)
            if (parameterName(info(old.op).operands, slot) == parameterName(info(now.op).operands, slot))
                compare(old.operands[slot], now.operands[slot]);
    };
    for (const Change<Value>& change : patch.values)
        compare(change.id, change.id);
    for (const Change<Node>& change : patch.nodes)
        if (change.before && change.after)
            compareOperands(*change.before, *change.after);
    for (const auto& [added, removed] : replacementsIn(patch))
        compareOperands(earlier[removed], model[added]);

    std::vector<WeightChange> changes;
    changes.reserve(found.size());
    for (auto& entry : found)
        changes.push_back(std::move(entry.second));
    return changes;
}

std::optional<std::string> describeMove(const WeightChange& change) {
    const Result<Weights> before = weightsOf(*change.before);
    const Result<Weights> after = weightsOf(*change.after);
    if (!before || !after || change.before->type.shape != change.after->type.shape)
        return std::nullopt;
    const Floats olds = before->reals();
    const Floats news = after->reals();
    float largest = 0;
    float furthest = 0;
    for (std::size_t index = 0; index < olds.size(); ++index) {
        largest = std::max(largest, std::abs(olds[index]));
        furthest = std::max(furthest, std::abs(news[index] - olds[index]));
    }
    if (furthest == 0)
        return "the same numbers";
    const std::string move = fmt::format("moved by up to {:.3g}", furthest);
    return largest == 0 ? move + ", from zeros"
                        : fmt::format("{}, {:.3g}% of the largest", move, 100 * furthest / largest);
}

} // namespace gs
