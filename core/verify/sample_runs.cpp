#include "core/verify/sample_runs.h"

#include <algorithm>

namespace gs {

Verdict SampleRuns::recheck(const StepCheck& check, const Model& after, const CheckOptions& options) {
    const auto suffices = [&](const Feed& run) { return check.canTake(run); };
    if (std::ranges::none_of(_runs, suffices) && _renewalsLeft > 0 && check.graph() == after.mainGraph()) {
        --_renewalsLeft;
        Model before = after;
        before.revert(check.patch());
        renew(before, options.budget);
    }
    Verdict verdict = Verdict::notChecked("no run of the model reaches it");
    for (Feed& run : _runs)
        if (suffices(run))
            verdict = mergeVerdicts(std::move(verdict), check.finish(after, options, run));
    return verdict;
}

void SampleRuns::renew(const Model& model, const Budget& budget) {
    const GraphId main = model.mainGraph();
    Random random(0);
    _runs.clear();
    for (const Dim size : {1, 3}) {
        capture([&] {
            Interpreter interpreter(budget);
            Feed inputs;
            for (const ValueId id : model[main].inputs)
                inputs[id] = drawTensor(interpreter, random, model[id].type, {.dynamicSize = size});
            _runs.push_back(record(model, main, std::move(inputs), budget));
        });
    }
}

} // namespace gs
