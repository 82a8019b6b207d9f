#include "app/cli/headless.h"

#include "app/cli/console.h"
#include "app/cli/outcome.h"
#include "app/feeding.h"
#include "app/saving.h"
#include "core/base/words.h"
#include "core/formats/files.h"
#include "core/formats/npy.h"
#include "core/formats/text/text.h"
#include "core/verify/model_check.h"
#include "passes/catalog.h"

#include <algorithm>

namespace gs::cli {
namespace {

/// Throws Failure for input or output that cannot be used.
class Headless {
public:
    Headless(const Command& command, Console& console) : _command(command), _console(console), _options(command.run) {}

    ExitStatus run() {
        Opened opened = orFail(openModel(*_command.model));
        tell(*_command.model, opened.notices);
        _model = std::move(opened.model);
        _options.feed = orFail(loadFeed(_model, _command.feeds));
        const ForbiddenOperators forbidden = orFail(ForbiddenOperators::named(_command.forbidden, _model));

        if (!_command.passes.empty() || _command.requiresChecked || _command.report || mustFinish())
            rewrite();
        _outcome.forbidden = forbidden.placesIn(_model, {_options.state, {}});
        if (_command.report)
            orFail(saveAtomically(*_command.report, {Bytes::from(reportOf(_outcome))}));
        if (!passedChecks())
            return ExitStatus::CheckFailed;
        if (_command.prints)
            for (const Bytes& piece : text::print(_model, text::Detail::Brief))
                _console.verbatim(piece.view());
        if (_command.resultFolder)
            writeResults(*_command.resultFolder);
        if (_command.output)
            save(*_command.output);
        return ExitStatus::Success;
    }

private:
    void tell(const std::filesystem::path& file, const Notices& notices) {
        for (const std::string& notice : notices)
            _console.complain(fmt::format("{}: {}", shown(file), notice));
    }

    bool mustFinish() const {
        return _command.output && formatFor(*_command.output) != Format::Text && needsFinishing(_model);
    }

    const Step* differingStep() const {
        return !_outcome.steps.empty() && _outcome.steps.back().verdict.isDifferent() ? &_outcome.steps.back()
                                                                                      : nullptr;
    }

    void runPass(Runner& runner, const Pass& pass, std::optional<StepNumber> last) {
        _console.line(pass.name);
        _outcome.passes.push_back(runner.run(pass, [&](Step step) {
            _console.line(describe(step));
            _console.progress(fmt::format("{}: step {}", pass.name, toCount(step.number)));
            _outcome.state = step.state ? step.state : _outcome.state;
            step.patch = {};
            _outcome.steps.push_back(std::move(step));
            return differingStep() || runner.lastNumber() == last ? Runner::Flow::Stop : Runner::Flow::GoOn;
        }));
        for (const std::string& line : describe(_outcome.passes.back()))
            _console.line(line);
    }

    void rewrite() {
        const std::optional<Model> original = _options.verifies ? std::optional(_model) : std::nullopt;
        _outcome.operatorsBefore = countOperators(_model);
        Runner runner(_model, _options);
        for (const Pass* pass : _command.passes)
            if (!differingStep() && runner.lastNumber() != _command.stopAfter)
                runPass(runner, *pass, _command.stopAfter);
        if (!differingStep() && mustFinish()) {
            _console.line(
                "The format has no operator for a cell or an iteration, so those that are left are finished first.");
            runPass(runner, finishingPass(), std::nullopt);
        }
        if (!differingStep() && !_options.skip.empty() && *_options.skip.rbegin() > runner.lastNumber())
            _console.complain(fmt::format("--skip names step {}, but the run has {}", toCount(*_options.skip.rbegin()),
                                          counted(toCount(runner.lastNumber()), "step")));

        if (const Step* step = differingStep()) {
            _outcome.verdict = step->verdict;
            _outcome.verdict.reason =
                fmt::format("step {}, {}: {}", toCount(step->number), step->rule->name, step->verdict.reason);
        } else if (original) {
            _console.progress("Checking the whole model", true);
            _outcome.verdict = runner.checkAgainst(*original);
        }
        _outcome.operatorsAfter = countOperators(_model);
        for (const std::string& line : describeTotals(_outcome))
            _console.line(line);
    }

    bool passedChecks() {
        std::vector<std::string> complaints;
        const auto unchecked = std::ranges::find_if(
            _outcome.steps, [](const Step& step) { return !step.isSkipped && !step.verdict.agrees(); });
        if (const Step* step = differingStep())
            complaints.push_back(fmt::format("step {0} ({1}, at {2}) differs: {3}. --skip {0} leaves it out.",
                                             toCount(step->number), step->rule->name, inQuotes(step->subject),
                                             step->verdict.reason));
        else if (_outcome.verdict.isDifferent())
            complaints.push_back(fmt::format("the whole model differs: {}. --stop-after helps to find the step.",
                                             _outcome.verdict.reason));
        else if (_command.requiresChecked && unchecked != _outcome.steps.end())
            complaints.push_back(fmt::format("step {} ({}) was {}", toCount(unchecked->number), unchecked->rule->name,
                                             toString(unchecked->verdict)));
        else if (_command.requiresChecked && !_outcome.verdict.agrees())
            complaints.push_back("the whole model was " + toString(_outcome.verdict));
        for (const ForbiddenPlace& place : _outcome.forbidden)
            complaints.push_back(fmt::format("a forbidden {} remains at {}: {}", place.operatorName,
                                             inQuotes(place.node), place.reason));
        if (!complaints.empty() && _command.output)
            complaints.push_back(fmt::format("{} was not written", shown(*_command.output)));
        for (const std::string& complaint : complaints)
            _console.complain(complaint);
        return complaints.empty();
    }

    void writeResults(const std::filesystem::path& folder) {
        const auto naming = [&](const Error& cause) {
            return Error{fmt::format("{}: cannot be run: {}", shown(*_command.model), cause.message)};
        };
        const Graph& main = _model[_model.graphs()[0]];
        _console.progress("Running the model", true);
        const std::vector<Tensor> results = orFail(runModel(_model, _options.feed).map_error(naming));
        std::vector<Pieces> files;
        files.reserve(results.size());
        for (const Tensor& result : results)
            files.push_back(orFail(npy::write({result.type, result.data}).map_error(naming)));
        if (std::error_code problem; !std::filesystem::create_directories(folder, problem) && problem)
            fail("{}: cannot be made: {}", shown(folder), problem.message());

        for (const ValueId input : main.inputs)
            if (!_options.feed.contains(input))
                _console.line(fmt::format("Input {} has no --feed, so it holds seeded random numbers.",
                                          inQuotes(_model[input].name)));
        for (std::size_t index = 0; index < results.size(); ++index) {
            const std::filesystem::path path = folder / fmt::format("output_{}.npy", index);
            orFail(saveAtomically(path, files[index]));
            _console.line(fmt::format("Wrote {}: {}, {}", shown(path), inQuotes(_model[main.outputs[index]].name),
                                      toString(results[index].type)));
        }
    }

    void save(const std::filesystem::path& path) {
        const Result<Saved> saved = writeModel(_model, orFail(formatFor(path)));
        if (!saved)
            fail("{}: cannot be saved as {}: {}", shown(*_command.model), shown(path), saved.error().message);
        orFail(saveAtomically(path, saved->pieces));
        tell(path, saved->notices);
        _console.line(fmt::format("Wrote {}: {}, {}", shown(path), counted(_model.nodeCount(), "operator"),
                                  counted(totalSize(saved->pieces), "byte")));
    }

    const Command& _command;
    Console& _console;
    RunOptions _options;
    Model _model;
    RunOutcome _outcome;
};

} // namespace

ExitStatus runHeadless(const Command& command) {
    Console console(command.prints);
    Result<ExitStatus> status = ExitStatus::Success;
    try {
        if (command.reply)
            console.verbatim(*command.reply);
        else
            status = capture([&] { return Headless(command, console).run(); });
    } catch (const std::bad_alloc&) {
        status = error("{}: there is not enough memory for it", shown(*command.model));
    }
    if (!console.flush() && status)
        status = error("standard output cannot be written");
    if (!status)
        console.complain(status.error().message);
    return status.value_or(ExitStatus::Unusable);
}

} // namespace gs::cli
