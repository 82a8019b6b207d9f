#include "core/debugger/branch_run.h"

#include <algorithm>

namespace gs {
namespace {

class UpdatePoster final : public RunObserver {
public:
    UpdatePoster(const ResolvedPlan& resolved, const std::function<void(RunUpdate)>& post)
        : _resolved(resolved), _post(post),
          _knownResults(static_cast<std::size_t>(std::ranges::count_if(resolved.shares, &Share::isWhole))) {}

    void stepMade(Step step) override {
        const std::size_t index = toCount(step.number) - 1;
        if (index >= _resolved.recorded.size() || _resolved.recorded[index].verdict.isPending())
            _post(std::move(step));
    }

    /// The last entry's result waits until the misses are settled.
    void entryEnded(std::span<const PassResult> results) override {
        if (results.size() >= _knownResults && results.size() < _resolved.plan.pipeline.size())
            stepsEnded(results);
    }

    void stepsEnded(std::span<const PassResult> results) override {
        _post(std::vector(results.begin(), results.end()));
    }

    void sampleBegan(std::size_t done, std::size_t all) override { _post(SampleCount{done, all}); }

private:
    const ResolvedPlan& _resolved;
    const std::function<void(RunUpdate)>& _post;
    std::size_t _knownResults;
};

} // namespace

void BranchRun::perform(const std::stop_token& stop, const std::function<void(RunUpdate)>& post) && {
    resolved.plan.options.budget.stop = stop;
    UpdatePoster poster(resolved, post);
    RunResult result = drive(*original, resolved, {}, poster);
    if (!stop.stop_requested())
        post(std::move(result.verdict));
}

} // namespace gs
