#include "app/cli/headless.h"

#include "app/cli/comparing.h"
#include "app/cli/itinerary.h"
#include "app/cli/outcome.h"
#include "app/cli/rendering.h"
#include "app/reproducer.h"
#include "app/saving.h"
#include "app/workspace/workspace_file.h"
#include "core/base/words.h"
#include "core/edit/problems.h"
#include "core/formats/files.h"
#include "core/formats/npy.h"
#include "core/formats/text/text.h"
#include "core/rewrite/findings.h"
#include "core/verify/model_check.h"
#include "passes/catalog.h"

#include <algorithm>

namespace gs::cli {
namespace {

/// Throws Failure for input or output that cannot be used.
class Headless {
public:
    Headless(const Command& command, Console& console) : _command(command), _console(console) {}

    ExitStatus run() {
        open();
        const ForbiddenOperators forbidden = orFail(ForbiddenOperators::named(_command.forbidden, _model));

        if (!_itinerary.plan.pipeline.empty() || _command.requiresChecked || mustFinish())
            rewrite();
        else
            noteUnchanged();
        if (_command.explained)
            explainPass(*_command.explained);
        _outcome.forbidden = forbidden.placesIn(_model, {_options.state, {}});
        if (_command.report)
            orFail(saveAtomically(*_command.report, {Bytes::from(reportOf(_outcome))}));
        if (_command.workspace)
            saveWorkspace(*_command.workspace);
        if (_command.reproducerFolder)
            reproduceLastStep(*_command.reproducerFolder);
        if (_itinerary.plan.hasEdits() && (_command.output || !(_command.prints || _command.picture)))
            if (const Result<void> sound = edit::expectNoProblems(_model, *_opened.original); !sound)
                fail("{}: {}", printablePath(*_command.model), sound.error().message);
        if (!passedChecks())
            return ExitStatus::CheckFailed;
        if (_command.prints)
            for (const Bytes& piece : text::print(_model, text::Detail::Brief))
                _console.verbatim(piece.view());
        if (_command.resultFolder)
            writeResults(*_command.resultFolder);
        if (_command.picture)
            draw(*_command.picture);
        if (_command.output)
            save(*_command.output);
        return ExitStatus::Success;
    }

private:
    void open() {
        _opened = orFail(workspace::open(*_command.model));
        tell(*_command.model, _opened.notices);
        _itinerary = orFail(itineraryOf(_command, _opened));
        _model = *_opened.original;
        for (const std::vector<const Pass*> used = _itinerary.plan.ownPasses(); const Pass* pass : _command.ownPasses)
            if (std::ranges::count(used, pass) == 0 && pass != _command.explained)
                _console.complain(
                    fmt::format("the pass {} does not run, since --apply-passes does not name it", pass->name));
        if (const std::size_t known = _opened.branches[_opened.place.branch].line.size();
            known > _itinerary.recorded.size() && !_command.stopAfter)
            tell(*_command.model, {fmt::format("Its cursor is after {} of {}. --stop-after picks another.",
                                               _itinerary.recorded.size(), formatCount(known, "step"))});
    }

    /// With this run alone.
    void saveWorkspace(const std::filesystem::path& path) {
        views::Branch branch{"As run", _itinerary.plan, {}, _ended};
        views::Workspace saved{_opened.name, _opened.format, _opened.notices, _opened.original};
        for (const Step& step : _outcome.steps) {
            saved.steps.push_back({branch.line.empty() ? Timeline::Point() : branch.line.back(), step});
            branch.line.emplace_back(branch.line.size());
        }
        saved.place.position = StepNumber{branch.line.size()};
        saved.branches.push_back(std::move(branch));
        orFail(workspace::save(saved, path));
        _console.line(fmt::format("Wrote {}: {}", printablePath(path), formatCount(saved.steps.size(), "step")));
    }

    void tell(const std::filesystem::path& file, const Notices& notices) {
        for (const std::string& notice : notices)
            _console.complain(fmt::format("{}: {}", printablePath(file), notice));
    }

    bool mustFinish() const {
        return _command.output && formatFor(*_command.output) != Format::Text && needsFinishing(_model);
    }

    const Step* differingStep() const {
        return !_outcome.steps.empty() && _outcome.steps.back().verdict.fails() ? &_outcome.steps.back() : nullptr;
    }

    void print(const std::vector<std::string>& lines) {
        for (const std::string& line : lines)
            _console.line(line);
    }

    void runPass(Runner& runner, const PipelineEntry& entry, std::optional<StepNumber> last) {
        _console.line(entry.pass->name);
        bool isInterrupted = false;
        const auto listen = [&](Step step) {
            _console.line(describe(step));
            _console.progress(fmt::format("{}: step {}", entry.pass->name, toCount(step.number)));
            _outcome.state = step.state ? step.state : _outcome.state;
            _outcome.steps.push_back(_command.picture || _command.workspace ? step
                                                                            : Step{.number = step.number,
                                                                                   .pass = step.pass,
                                                                                   .rule = step.rule,
                                                                                   .subject = step.subject,
                                                                                   .isSkipped = step.isSkipped,
                                                                                   .verdict = step.verdict});
            _lastStep = std::move(step);
            isInterrupted = differingStep() || runner.lastNumber() == last;
            return isInterrupted ? Runner::Flow::Stop : Runner::Flow::GoOn;
        };
        Recorded recorded;
        if (const std::size_t index = _outcome.passes.size(); index < _itinerary.recordedPerEntry.size())
            recorded = {std::span(_itinerary.recorded)
                            .subspan(toCount(runner.lastNumber()), _itinerary.recordedPerEntry[index]),
                        true};
        _outcome.passes.push_back(runner.run(entry, listen, recorded));
        if (!isInterrupted)
            _ended.push_back(_outcome.passes.back());
        if (_outcome.passes.back().ending == Ending::Refused)
            fail("{}", _outcome.passes.back().refusal);
        print(describe(_outcome.passes.back()));
    }

    void noteUnchanged() {
        if (!_command.report)
            return;
        _outcome.operatorsBefore = _outcome.operatorsAfter = countOperators(_model);
        _outcome.costsBefore = _outcome.costsAfter = costsOf(_model);
        _outcome.verdict = Verdict::notChecked("nothing was rewritten");
    }

    /// On a copy, so that what one step makes possible shows too, and what a step resolves does not.
    void explainPass(const Pass& pass) {
        Model copy = _model;
        Runner runner(copy, {.state = _options.state, .disabled = _options.disabled, .verifies = false});
        _console.line(fmt::format("Where {} applies, and where it nearly does:", pass.name));
        PassResult result = runner.run({&pass}, [&](const Step& step) {
            _console.line(fmt::format("applies {:<24} at {}", step.rule->name, inQuotes(step.subject)));
            return Runner::Flow::GoOn;
        });
        print(describeMisses(result.misses));
        _console.line(fmt::format("It would make {}, and miss {}.", formatCount(result.steps, "step"),
                                  formatCount(result.misses.size(), "place")));
        _outcome.passes.push_back(
            {&pass, 0, Ending::Stopped, std::move(result.misses), {}, result.before, result.before});
    }

    void reproduceLastStep(const std::filesystem::path& folder) {
        if (!_lastStep || _lastStep->isSkipped || _lastStep->isEdit())
            fail("--save-reproducer: the run ends with no step of a rule to save");
        Model before = _model;
        before.revert(_lastStep->patch);
        const std::string command = orFail(saveReproducer(folder, before, *_lastStep, _options));
        _console.line(fmt::format("Wrote step {} to {}. In there, run: {}", toCount(_lastStep->number),
                                  printablePath(folder), printable(command)));
    }

    void rewrite() {
        _outcome.operatorsBefore = countOperators(_model);
        // Numbers past the stop would fall on the steps that finish the cells.
        if (_command.stopAfter)
            _options.forgetStepsAfter(*_command.stopAfter);
        const RunOptions asked = _options;
        Runner runner(_model, _options);
        _outcome.costsBefore = runner.costs();
        for (const PipelineEntry& entry : _itinerary.plan.pipeline)
            if (!differingStep() && runner.lastNumber() != _command.stopAfter)
                runPass(runner, entry, _command.stopAfter);
        if (!differingStep() && mustFinish()) {
            _console.line(
                "The format has no operator for a cell or an iteration, so those that are left are finished first.");
            _itinerary.plan = endingAfter(_itinerary.plan, _ended, runner.lastNumber());
            _ended = _outcome.passes;
            _ended.resize(_itinerary.plan.pipeline.size());
            runPass(runner, _itinerary.plan.pipeline.emplace_back(PipelineEntry{&finishingPass()}), std::nullopt);
        }
        if (!differingStep() && !asked.skip.empty() && *asked.skip.rbegin() > runner.lastNumber())
            _console.complain(fmt::format("--skip names step {}, but the run has {}", toCount(*asked.skip.rbegin()),
                                          formatCount(toCount(runner.lastNumber()), "step")));

        if (const auto unmade = asked.byHand.upper_bound(runner.lastNumber());
            unmade != asked.byHand.end() && !differingStep())
            fail("--apply names step {}, but the run has {}", toCount(unmade->first),
                 formatCount(toCount(runner.lastNumber()), "step"));
        reportMisses();
        if (const Step* step = differingStep()) {
            _outcome.verdict = step->verdict;
            _outcome.verdict.reason =
                fmt::format("step {}, {}: {}", toCount(step->number), step->rule->name, step->verdict.reason);
        } else if (_options.verifies) {
            _console.progress("Checking the whole model", true);
            _outcome.verdict = runner.checkAgainst(*_opened.original);
        }
        _outcome.operatorsAfter = countOperators(_model);
        _outcome.costsAfter = runner.costs();
        print(describeTotals(_outcome));
    }

    void reportMisses() {
        settleMisses(_outcome.passes, _model, {_options.state, {}});
        for (const PassResult& pass : _outcome.passes) {
            if (!pass.misses.empty())
                _console.line(fmt::format("Missed by {}", pass.pass->name));
            print(describeMisses(pass.misses));
        }
    }

    bool passedChecks() {
        std::vector<std::string> complaints;
        const auto unchecked = std::ranges::find_if(_outcome.steps, [](const Step& step) {
            return !step.isSkipped && step.verdict.kind == Verdict::Kind::NotChecked;
        });
        if (const Step* step = differingStep())
            complaints.push_back(fmt::format("step {0} ({1}, at {2}) differs: {3}. --skip {0} leaves it out.",
                                             toCount(step->number), step->rule->name, inQuotes(step->subject),
                                             step->verdict.reason));
        else if (_outcome.verdict.fails())
            complaints.push_back(fmt::format("the whole model differs: {}. --stop-after helps to find the step.",
                                             _outcome.verdict.reason));
        else if (_command.requiresChecked && unchecked != _outcome.steps.end())
            complaints.push_back(fmt::format("step {} ({}) was {}", toCount(unchecked->number), unchecked->rule->name,
                                             toString(unchecked->verdict)));
        else if (_command.requiresChecked && _outcome.verdict.kind == Verdict::Kind::NotChecked)
            complaints.push_back("the whole model was " + toString(_outcome.verdict));
        for (const ForbiddenPlace& place : _outcome.forbidden)
            complaints.push_back(fmt::format("a forbidden {} remains at {}: {}", place.operatorName,
                                             inQuotes(place.node), place.reason));
        for (const auto& file : {_command.picture, _command.output})
            if (!complaints.empty() && file)
                complaints.push_back(fmt::format("{} was not written", printablePath(*file)));
        for (const std::string& complaint : complaints)
            _console.complain(complaint);
        return complaints.empty();
    }

    void writeResults(const std::filesystem::path& folder) {
        const auto naming = [&](const Error& cause) {
            return Error{fmt::format("{}: cannot be run: {}", printablePath(*_command.model), cause.message)};
        };
        const Graph& main = _model[_model.graphs()[0]];
        _console.progress("Running the model", true);
        const std::vector<Tensor> results =
            orFail(runModel(_model, matchFeedToInputs(_model, _options.feed)).map_error(naming));
        std::vector<Pieces> files;
        files.reserve(results.size());
        for (const Tensor& result : results)
            files.push_back(orFail(npy::write({result.type, result.data}).map_error(naming)));
        orFail(makeFolder(folder));

        for (const ValueId input : main.inputs)
            if (!_options.feed.contains(input))
                _console.line(fmt::format("Input {} has no --feed, so it holds seeded random numbers.",
                                          inQuotes(_model[input].name)));
        for (std::size_t index = 0; index < results.size(); ++index) {
            const std::filesystem::path path = folder / fmt::format("output_{}.npy", index);
            orFail(saveAtomically(path, files[index]));
            _console.line(fmt::format("Wrote {}: {}, {}", printablePath(path),
                                      inQuotes(_model[main.outputs[index]].name), toString(results[index].type)));
        }
    }

    void draw(const std::filesystem::path& path) {
        std::vector<const Patch*> patches(_outcome.steps.size());
        std::ranges::transform(_outcome.steps, patches.begin(), [](const Step& step) { return &step.patch; });
        const Patch whole = composePatches(patches);
        render(path, _model, patches.empty() ? nullptr : &whole, _console);
    }

    void save(const std::filesystem::path& path) {
        const Result<Saved> saved = writeModel(_model, orFail(formatFor(path)));
        if (!saved)
            fail("{}: cannot be saved as {}: {}", printablePath(*_command.model), printablePath(path),
                 saved.error().message);
        orFail(saveAtomically(path, saved->pieces));
        tell(path, saved->notices);
        _console.line(fmt::format("Wrote {}: {}, {}", printablePath(path), formatCount(_model.nodeCount(), "operator"),
                                  formatCount(totalSize(saved->pieces), "byte")));
    }

    const Command& _command;
    Console& _console;
    views::Workspace _opened;
    ResolvedPlan _itinerary;
    RunOptions& _options = _itinerary.plan.options;
    Model _model;
    RunOutcome _outcome;
    std::optional<Step> _lastStep;
    /// The results of the passes that came to their own end.
    std::vector<PassResult> _ended;
};

} // namespace

void runHeadlessAndExit(const Command& command) {
    Console console(command.prints);
    Headless headless(command, console);
    Result<ExitStatus> status = ExitStatus::Success;
    try {
        if (command.reply)
            console.verbatim(*command.reply);
        else
            status = capture([&] { return command.other ? compareFiles(command, console) : headless.run(); });
    } catch (const std::bad_alloc&) {
        status = error("{}: there is not enough memory for it", printablePath(*command.model));
    }
    if (!console.flush() && status)
        status = error("standard output cannot be written");
    if (!status)
        console.complain(status.error().message);
    // Taking a large model apart, and Qt, would add a tenth to a short run.
    std::_Exit(static_cast<int>(status.value_or(ExitStatus::Unusable)));
}

} // namespace gs::cli
