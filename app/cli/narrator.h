#pragma once

#include "app/cli/console.h"
#include "core/debugger/driver.h"

namespace gs::cli {

/// This prints the bugs and the warnings of a pass, and fails if the pass was refused.
void tellTroubles(const PassResult& result, Console& console);

/// The Narrator prints a run while it goes on, and keeps its steps.
class Narrator final : public RunObserver {
public:
    /// The patches of a long run take much memory, and only a picture or a workspace needs them.
    enum class Keeps : bool { Summaries, WholeSteps };

    Narrator(Console& console, Keeps keeps) : _console(console), _keeps(keeps) {}

    std::vector<Step> takeSteps() { return std::move(_steps); }
    /// The last step is always whole.
    const std::optional<Step>& lastStep() const { return _lastStep; }
    /// This is what became of the state of unrolled layers, if there were any.
    std::optional<State> state() const { return _state; }

private:
    void entryBegan(const PipelineEntry& entry) override;
    void stepMade(Step step) override;
    void entryEnded(std::span<const PassResult> results) override;
    void finishingBegan(Finishing why) override;
    void stepsEnded(std::span<const PassResult> results) override;
    void sampleBegan(std::size_t done, std::size_t all) override { _console.sampleProgress(done, all); }

    Console& _console;
    Keeps _keeps;
    std::vector<Step> _steps;
    std::optional<Step> _lastStep;
    std::optional<State> _state;
};

} // namespace gs::cli
