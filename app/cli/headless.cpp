#include "app/cli/headless.h"

#include "app/cli/comparing.h"
#include "app/cli/complaints.h"
#include "app/cli/narrator.h"
#include "app/cli/overview.h"
#include "app/cli/rendering.h"
#include "app/cli/running.h"
#include "app/cli/summary.h"
#include "core/base/words.h"
#include "core/debugger/export.h"
#include "core/debugger/reproducer.h"
#include "core/debugger/workspace/workspace_file.h"
#include "core/edit/problems.h"
#include "core/formats/files.h"
#include "core/formats/text/text.h"

#include <algorithm>

namespace gs::cli {
namespace {

/// A HeadlessRun opens one model, rewrites it, and writes what the command asks for.
/// It throws a Failure for input or output that cannot be used.
class HeadlessRun {
public:
    HeadlessRun(const Command& command, PassRegistry& registry, Console& console)
        : _command(command), _registry(registry), _console(console) {}

    ExitStatus perform() {
        open();
        const ForbiddenOperators forbidden = orFail(ForbiddenOperators::fromNames(_command.forbidden, original()));
        tell(*_command.model, forbidden.notices());
        if (hasWorkToDrive())
            rewrite();
        else
            keepOriginal();
        if (_command.explained)
            explainPass(*_command.explained);
        _report.forbidden = forbidden.placesIn(_model, _registry, options().ruleSettings());
        if (_command.summarizes)
            _console.lines(describeModel(_model));
        if (options().target) {
            _report.target = reportOnTarget(_model, provenance(), _registry, options().ruleSettings());
            _console.lines(describeFit(*_report.target, _model));
        }

        // These help to find a fault, and so are written even if a check fails.
        if (_command.report)
            _console.report(*_command.report, toJson(_report));
        if (_command.workspace)
            saveWorkspace(*_command.workspace);
        if (_command.reproducerFolder)
            reproduceLastStep(*_command.reproducerFolder);

        expectSoundEdits();
        const std::vector<std::string> complaints = complaintsAbout(_report, _command, options());
        for (const std::string& complaint : complaints)
            _console.complain(complaint);
        // A picture of what does not fit is wanted most where something does not.
        if (!complaints.empty() && _command.picture && _command.colouring == Colouring::Target)
            draw();
        if (!complaints.empty())
            return ExitStatus::CheckFailed;
        writeResults();
        return ExitStatus::Success;
    }

private:
    const Model& original() const { return *_opened.original; }
    const RunOptions& options() const { return _resolved.plan.options; }
    Provenance provenance() const { return _report.steps.empty() ? Provenance::AsOpened : Provenance::Rewritten; }

    void open() {
        _opened = orFail(workspace::open(*_command.model, _registry));
        tell(*_command.model, _opened.notices);
        _resolved = orFail(resolveRequest(_command.run, _opened, *_command.model));
        for (const std::string& notice : _resolved.notices)
            _console.complain(notice);

        const std::vector<const Pass*> used = _resolved.plan.ownPasses();
        for (const Pass* pass : _command.run.ownPasses)
            if (std::ranges::count(used, pass) == 0 && pass != _command.explained)
                _console.complain(
                    fmt::format("the pass {} does not run, since --apply-passes does not name it", pass->name));
        const std::size_t known = _opened.branch().line.size();
        if (known > _resolved.recorded.size() && !_command.run.stopAfter)
            tell(*_command.model, {fmt::format("Its cursor is after {} of {}. --stop-after picks another.",
                                               _resolved.recorded.size(), formatCount(known, "step"))});
    }

    void tell(const std::filesystem::path& file, const Notices& notices) {
        for (const std::string& notice : notices)
            _console.complain(fmt::format("{}: {}", printablePath(file), notice));
    }

    const Pass* finishingPass() const {
        return _command.output ? finishingPassFor(orFail(formatFor(*_command.output)), _registry) : nullptr;
    }

    bool hasWorkToDrive() const {
        return !_resolved.plan.pipeline.empty() || _command.requiresChecked || options().leastSnr ||
               !options().dataSet.labels.empty() || (finishingPass() && hasUnrolledParts(original()));
    }

    void keepOriginal() {
        _model = original();
        _branch = {.plan = _resolved.plan};
        if (!_command.report)
            return;
        _report.operatorsBefore = _report.operatorsAfter = countOperators(_model);
        _report.costsBefore = _report.costsAfter = costsOf(_model);
        _report.verdict = Verdict::notChecked("nothing was rewritten");
    }

    void rewrite() {
        const bool needsPatches = _command.picture || _command.workspace;
        Narrator narrator(_console, needsPatches ? Narrator::Keeps::WholeSteps : Narrator::Keeps::Summaries);
        const RunGoal goal{_command.run.stopAfter, true, finishingPass()};
        RunResult run = drive(original(), _resolved, goal, narrator);
        if (!run.endedAtDifference)
            expectNamedStepsToExist(run.lastStep);

        _model = std::move(run.model);
        _branch = std::move(run.branch);
        _lastStep = narrator.lastStep();
        _report = {.steps = narrator.takeSteps(),
                   .passes = std::move(run.passes),
                   .operatorsBefore = countOperators(original()),
                   .operatorsAfter = countOperators(_model),
                   .costsBefore = run.costsBefore,
                   .costsAfter = run.costsAfter,
                   .state = narrator.state(),
                   .verdict = std::move(run.verdict)};
        _console.lines(describeTotals(_report, _model));
        if (const std::optional<std::string> alarm = options().leastSnr ? std::nullopt : alarmAbout(_report.verdict))
            _console.complain(*alarm);
    }

    void expectNamedStepsToExist(StepNumber last) {
        RunOptions asked = options();
        if (_command.run.stopAfter)
            asked.forgetStepsAfter(*_command.run.stopAfter);
        const std::string made = formatCount(toCount(last), "step");
        if (!asked.skip.empty() && *asked.skip.rbegin() > last)
            _console.complain(
                fmt::format("--skip names step {}, but the run has {}", toCount(*asked.skip.rbegin()), made));
        if (const auto unmade = asked.byHand.upper_bound(last); unmade != asked.byHand.end())
            fail("--apply names step {}, but the run has {}", toCount(unmade->first), made);
    }

    /// The pass runs on a copy, so that what one step makes possible shows too, and what a step resolves does not.
    void explainPass(const Pass& pass) {
        struct PlacePrinter final : RunObserver {
            explicit PlacePrinter(Console& target) : console(target) {}
            void stepMade(Step step) override {
                console.line(fmt::format("applies {:<24} at {}", step.name(), inQuotes(step.subject)));
            }
            Console& console;
        };

        _console.line(fmt::format("Where {} applies, and where it nearly does:", pass.name));
        Plan plan{{{&pass}}, options()};
        plan.options.forgetStepsAfter(StepNumber::None);
        plan.options.verifies = false;
        PlacePrinter printer(_console);
        PassResult result = drive(_model, {plan}, {}, printer).branch.results.at(0);
        tellTroubles(result, _console);
        _console.lines(describeMisses(result.misses));
        _console.line(fmt::format("It would make {}, and miss {}.", formatCount(result.steps, "step"),
                                  formatCount(result.misses.size(), "place")));
        _report.passes.push_back(
            {&pass, 0, Ending::Stopped, std::move(result.misses), {}, result.before, result.before});
    }

    /// The workspace has this run alone.
    void saveWorkspace(const std::filesystem::path& path) {
        _branch.label = "As run";
        orFail(workspace::save(Workspace::forRun(_opened, _branch, _report.steps), path));
        _console.line(fmt::format("Wrote {}: {}", printablePath(path), formatCount(_report.steps.size(), "step")));
    }

    void reproduceLastStep(const std::filesystem::path& folder) {
        if (!_lastStep || _lastStep->isSkipped || _lastStep->isEdit())
            fail("--save-reproducer: the run ends with no step of a rule to save");
        Model before = _model;
        before.revert(_lastStep->patch);
        const std::string command = orFail(saveReproducer(folder, before, *_lastStep, options()));
        _console.line(fmt::format("Wrote step {} to {}. In there, run: {}", toCount(_lastStep->number),
                                  printablePath(folder), printable(command)));
    }

    /// A model that edits have broken may still be printed or drawn.
    void expectSoundEdits() const {
        const bool onlyShows = !_command.output && (_command.prints || _command.picture);
        if (!_resolved.plan.hasEdits() || onlyShows)
            return;
        if (const Result<void> sound = edit::expectNoProblems(_model, original()); !sound)
            fail("{}: {}", printablePath(*_command.model), sound.error().message);
    }

    void writeResults() {
        if (_command.prints)
            for (const Bytes& piece : text::print(_model, text::Detail::Brief))
                _console.verbatim(piece.view());
        if (_command.resultFolder)
            runAndWriteResults(_command, _model, options(), _console);
        if (_command.picture)
            draw();
        if (_command.output)
            save(*_command.output);
    }

    void draw() {
        std::vector<const Patch*> patches;
        patches.reserve(_report.steps.size());
        for (const Step& step : _report.steps)
            patches.push_back(&step.patch);
        const Patch whole = composePatches(patches);
        const auto noise = [this] { return measureNoise(original(), _model, options()); };
        render(_command,
               {_model, patches.empty() ? nullptr : &whole, noise, _opened.viewpoint,
                _report.target ? share(*_report.target) : nullptr},
               _console);
    }

    void save(const std::filesystem::path& path) {
        const Result<Saved> saved = exportModel(_model, orFail(formatFor(path)), provenance(), options(), path);
        if (!saved)
            fail("{}: cannot be saved as {}: {}", printablePath(*_command.model), printablePath(path),
                 saved.error().message);
        orFail(saveExport(path, *saved));
        tell(path, saved->notices);
        const std::string size = saved->arraySize ? "in an array of " + formatCount(*saved->arraySize, "byte")
                                                  : formatCount(totalSize(saved->pieces), "byte");
        _console.line(
            fmt::format("Wrote {}: {}, {}", printablePath(path), formatCount(_model.nodeCount(), "operator"), size));
        if (saved->header)
            _console.line("Wrote " + printablePath(std::filesystem::path(path).replace_extension(".h")));
        if (provenance() == Provenance::AsOpened)
            return;
        if (const std::optional<std::string> growth = describeGrowth(original(), *saved, orFail(formatFor(path))))
            _console.line(*growth);
        if (const std::size_t unused = _branch.plan.hasEdits() ? edit::findNewlyUnused(_model, original()).size() : 0)
            _console.line(fmt::format("The edits leave {} unused. The pass remove-identities removes such operators.",
                                      formatCount(unused, "operator")));
    }

    const Command& _command;
    PassRegistry& _registry;
    Console& _console;
    Workspace _opened;
    ResolvedPlan _resolved;
    Model _model;
    Branch _branch;
    RunReport _report;
    std::optional<Step> _lastStep;
};

Console::Style styleFor(const Command& command) {
    if (command.reportsToStandardOutput())
        return Console::Style::Aside;
    return command.prints ? Console::Style::Comments : Console::Style::Plain;
}

} // namespace

void runHeadlessAndExit(const Command& command, PassRegistry& registry) {
    Console console(styleFor(command));
    HeadlessRun run(command, registry, console);
    const auto perform = [&] { return command.other ? compareFiles(command, registry, console) : run.perform(); };

    Result<ExitStatus> status = ExitStatus::Success;
    if (command.reply) {
        console.verbatim(*command.reply);
    } else {
        // A Failure names its file. A bug or a lack of memory does not.
        const Result<Result<ExitStatus>> ended = captureAnything([&] { return capture(perform); });
        status = ended ? *ended : tl::unexpected(errorInFile(*command.model, ended.error()));
    }
    if (!console.flush() && status)
        status = error("standard output cannot be written");
    if (!status)
        console.complain(status.error().message);
    // Taking a large model apart, and Qt, would add a tenth to a short run.
    std::_Exit(static_cast<int>(status.value_or(ExitStatus::Unusable)));
}

} // namespace gs::cli
