#include "app/cli/command.h"

#include "app/cli/help.h"
#include "core/base/words.h"
#include "core/debugger/options.h"
#include "core/debugger/workspace/workspace_file.h"
#include "core/formats/files.h"
#include "views/drawing/picture/picture.h"

#include <QCommandLineParser>

namespace gs::cli {
namespace {

using Texts = std::vector<std::string>;

// A file's name need not be text in any encoding. As Latin-1, each of its bytes passes through Qt's parser unharmed.
QString wordOf(const std::string& bytes) {
    return QString::fromLatin1(bytes);
}

std::string bytesOf(const QString& word) {
    return word.toLatin1().toStdString();
}

/// Qt's parser has no flag whose value may be left out. Such a flag has none before another flag, or before a file.
Texts withEmptyValues(Texts arguments) {
    for (const Flag& flag : allFlags()) {
        if (!flag.hasOptionalValue())
            continue;
        for (auto word = arguments.begin(); word != arguments.end(); ++word) {
            const auto next = std::next(word);
            std::error_code ignored;
            if (*word == fmt::format("--{}", flag.name) &&
                (next == arguments.end() || next->starts_with('-') || std::filesystem::is_regular_file(*next, ignored)))
                *word += '=';
        }
    }
    return arguments;
}

class CommandReader {
public:
    CommandReader(const Texts& arguments, PassRegistry& registry) : _registry(registry) {
        std::vector<std::string_view> names;
        for (const Flag& flag : allFlags()) {
            const QStringList spellings = flag.letter ? QStringList{flag.name, flag.letter} : QStringList{flag.name};
            _parser.addOption({spellings, {}, flag.valueName});
            names.emplace_back(flag.name);
        }
        QStringList words;
        std::ranges::transform(withEmptyValues(arguments), std::back_inserter(words), wordOf);
        if (_parser.parse(words))
            return;
        const std::string unknown = bytesOf(_parser.unknownOptionNames().value(0));
        if (unknown.empty())
            fail("{}", printable(bytesOf(_parser.errorText())));
        fail("there is no option {}.{} --help lists them all.", inQuotes(unknown), suggestion(unknown, names));
    }

    Command read() const {
        Command command{.run = {.ownPasses = readOwnPasses()}};
        command.reply = replyFor(command.run.ownPasses);
        if (command.reply)
            return command;
        readFiles(command);
        readOptions(command.run);
        readPipeline(command);
        command.forbidden = listOf("forbid");
        command.prints = has("print");
        command.summarizes = has("summary");
        command.asksForWindow = has("gui");
        command.requiresChecked = has("require-checked");
        command.run.largeBatches = command.resultFolder ? LargeBatches::KeepWhole : LargeBatches::Split;
        expectSensibleFiles(command);
        expectSensibleFlags(command);
        return command;
    }

private:
    bool has(const char* flag) const { return _parser.isSet(flag); }

    /// The result has the value of each time that the flag is given.
    Texts valuesOf(const char* flag) const {
        Texts values;
        for (const QString& value : _parser.values(flag))
            values.push_back(bytesOf(value));
        return values;
    }

    Texts listOf(const char* flag) const {
        Texts items;
        for (const QString& item : _parser.values(flag).join(',').split(','))
            if (const QByteArray trimmed = item.toLatin1().trimmed(); !trimmed.isEmpty())
                items.push_back(trimmed.toStdString());
        if (has(flag) && items.empty())
            fail("--{} needs a list, separated by commas", flag);
        return items;
    }

    std::optional<std::string> singleValueOf(const char* flag) const {
        const Texts values = valuesOf(flag);
        if (values.size() > 1)
            fail("--{} is given twice", flag);
        return values.empty() ? std::nullopt : std::optional(values[0]);
    }

    Texts valuesOf(const RunOption& option) const {
        if (!has(option.flag))
            return {};
        switch (option.form) {
        case RunOption::Form::Switch: return {""};
        case RunOption::Form::Single: return {*singleValueOf(option.flag)};
        case RunOption::Form::List: return listOf(option.flag);
        case RunOption::Form::Repeated: break;
        }
        return valuesOf(option.flag);
    }

    std::optional<std::string> replyFor(std::span<const Pass* const> ownPasses) const {
        if (has("help"))
            return helpText();
        if (has("version"))
            return "graphstep " GRAPHSTEP_VERSION "\n";
        if (has("list-passes"))
            return passList(_registry, ownPasses);
        return std::nullopt;
    }

    std::vector<const Pass*> readOwnPasses() const {
        std::vector<const Pass*> passes;
        for (const std::string& file : valuesOf("rules")) {
            const Pass* pass = orFail(_registry.openOwnPass(file));
            if (std::ranges::count(passes, pass->name, &Pass::name) > 0)
                fail("--rules: two files are named {}", pass->name);
            passes.push_back(pass);
        }
        return passes;
    }

    void readFiles(Command& command) const {
        const QStringList models = _parser.positionalArguments();
        if (models.size() > 1 && _registry.findPass(bytesOf(models[1])))
            fail("{} stands by itself. Join passes with commas, and no blanks.", inQuotes(bytesOf(models[1])));
        if (models.size() > 1)
            fail("{} is a second model. To name the output, use -o.", inQuotes(bytesOf(models[1])));
        if (!models.empty())
            command.model = models[0] == "-" ? "/dev/stdin" : bytesOf(models[0]);
        command.output = singleValueOf("output");
        command.report = singleValueOf("report");
        command.other = singleValueOf("diff");
        command.reproducerFolder = singleValueOf("save-reproducer");
        command.resultFolder = singleValueOf("run");
        command.picture = singleValueOf("render");
        command.drawnGraph = singleValueOf("graph");
        if (const auto name = singleValueOf("colour-by"))
            command.colouring = orFail(parseColouring(*name));
        command.workspace = singleValueOf("save-workspace");
    }

    void readOptions(RunRequest& run) const {
        for (const RunOption& option : runOptionTable())
            for (const std::string& value : valuesOf(option))
                orFail(option.parse(value, _registry, run));
        if (const auto last = singleValueOf("stop-after"))
            run.stopAfter = orFail(parseStepNumber("stop-after", *last, 0));
        run.ports = {valuesOf("inputs"),        valuesOf("outputs"),        valuesOf("rename"),
                     valuesOf("channels-last"), singleValueOf("signature"), valuesOf("pin")};
    }

    /// An item of the list is `PASS` or `PASS:N`.
    PipelineEntry readEntry(std::string_view item, const RunRequest& run) const {
        const std::size_t colon = item.find(':');
        PipelineEntry entry{orFail(_registry.findPass(item.substr(0, colon), run.ownPasses))};
        if (colon != std::string_view::npos)
            entry.mostSteps = toCount(orFail(parseStepNumber("apply-passes", item.substr(colon + 1), 0)));
        return entry;
    }

    void readPipeline(Command& command) const {
        std::vector<PipelineEntry>& pipeline = command.run.plan.pipeline;
        for (const std::string& item : listOf("apply-passes"))
            pipeline.push_back(readEntry(item, command.run));
        if (pipeline.empty() && has("apply"))
            pipeline.push_back({&_registry.byHandPass()});
        if (const auto name = singleValueOf("explain"))
            command.explained = orFail(_registry.findPass(*name, command.run.ownPasses));
        if (pipeline.empty() && !command.explained)
            for (const Pass* pass : command.run.ownPasses)
                pipeline.push_back({pass});
        if (has("port-type") && std::ranges::none_of(pipeline, &PipelineEntry::setsPortTypes))
            pipeline.push_back({&_registry.portsPass()});
    }

    static void expectSensibleFiles(const Command& command) {
        if (command.workspace && !workspace::hasWorkspaceSuffix(*command.workspace))
            fail("{}: a workspace's name ends in {}", printablePath(*command.workspace), workspace::suffix);
        if (command.picture)
            orFail(views::pictureFormatFor(*command.picture));
        if (command.output)
            orFail(formatFor(*command.output));
        if (command.report && (formatFor(*command.report) || workspace::hasWorkspaceSuffix(*command.report)))
            fail("{}: a report is JSON, and must not take a model's place", printablePath(*command.report));

        const RunRequest& run = command.run;
        const bool needsModel = !command.needsWindow() || command.other || !run.feeds.empty() || !run.labels.empty() ||
                                !run.plan.pipeline.empty() || !run.ports.empty();
        if (needsModel && !command.model)
            fail("no model is given. --help shows how.");
    }

    void expectSensibleFlags(const Command& command) const {
        const bool hasSteps =
            !command.run.plan.pipeline.empty() || (command.model && workspace::hasWorkspaceSuffix(*command.model));
        for (const char* flag : {"stop-after", "skip", "save-reproducer"})
            if (has(flag) && !hasSteps)
                fail("--{} needs --apply-passes", flag);
        if (has("graph") && !has("render"))
            fail("--graph needs --render");
        if (has("colour-by") && !has("render") && !has("gui"))
            fail("--colour-by needs --render or --gui");
        exclude("diff", {"apply-passes", "rules", "apply", "explain", "output", "print", "run", "forbid", "inputs",
                         "outputs", "rename", "channels-last", "port-type", "save-workspace", "signature", "pin",
                         "target", "strip", "summary"});
        exclude("gui", {"explain", "print", "run", "render", "forbid", "report", "save-reproducer", "require-checked",
                        "save-workspace", "summary"});
        if (has("strip") && !has("output") && !has("gui") && !has("save-workspace"))
            fail("--strip needs -o");
        for (const char* flag : {"require-checked", "min-snr", "labels"})
            exclude(flag, {"no-verify"});
        if (command.prints && command.reportsToStandardOutput())
            fail("--print and --report - cannot share standard output");
        if (command.requiresChecked && command.needsWindow())
            fail("--require-checked needs --apply-passes");
    }

    void exclude(const char* flag, std::initializer_list<const char*> others) const {
        for (const char* other : others)
            if (has(flag) && has(other))
                fail("--{} and --{} exclude each other", flag, other);
    }

    PassRegistry& _registry;
    QCommandLineParser _parser;
};

} // namespace

bool Command::needsWindow() const {
    const bool rewrites = !run.plan.pipeline.empty() || !run.ports.empty();
    const bool examines = other || explained || prints || summarizes || run.plan.options.target || !forbidden.empty() ||
                          run.plan.options.leastSnr;
    const bool writes = output || picture || workspace || report || resultFolder;
    return !reply && (asksForWindow || !(rewrites || examines || writes));
}

Result<Command> parseCommand(const Texts& arguments, PassRegistry& registry) {
    return capture([&] { return CommandReader(arguments, registry).read(); });
}

} // namespace gs::cli
