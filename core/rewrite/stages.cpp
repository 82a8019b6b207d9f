#include "core/rewrite/stages.h"

namespace gs {

std::vector<Stage> stagesOf(const Pass& pass, const std::set<const Rule*>& disabled) {
    Stage empty{pass};
    empty.pass.rules.clear();
    std::vector<Stage> stages{empty};
    for (const Rule* rule : pass.rules) {
        if (disabled.contains(rule))
            continue;
        if (!stages.back().pass.rules.empty() && stages.back().calibrate != rule->calibrate)
            stages.push_back(empty);
        stages.back().calibrate = rule->calibrate;
        stages.back().pass.rules.push_back(rule);
    }
    return stages;
}

} // namespace gs
