#include "core/debugger/plan.h"

#include "core/debugger/options.h"

#include <algorithm>

namespace gs {

bool Plan::hasEdits() const {
    return std::ranges::any_of(pipeline, [](const PipelineEntry& entry) { return entry.isEnabled && entry.edits(); });
}

std::vector<const Pass*> Plan::ownPasses() const {
    std::vector<const Pass*> own;
    const auto addIfOwn = [&](const Pass* pass) {
        if (pass && !pass->source.empty() && std::ranges::count(own, pass) == 0)
            own.push_back(pass);
    };
    for (const PipelineEntry& entry : pipeline)
        addIfOwn(entry.pass());
    for (const auto& [number, step] : options.byHand)
        addIfOwn(step.rule->home);
    for (const Rule* rule : options.disabled)
        addIfOwn(rule->home);
    return own;
}

bool Plan::checksAs(const Plan& other) const {
    return std::ranges::all_of(runOptionTable(), [&](const RunOption& option) {
        return option.changes != RunOption::Changes::Verdicts || option.isSameIn(options, other.options);
    });
}

bool Plan::operator==(const Plan& other) const {
    const auto isSame = [&](const RunOption& option) { return option.isSameIn(options, other.options); };
    return pipeline == other.pipeline && std::ranges::all_of(runOptionTable(), isSame);
}

} // namespace gs
