#include "app/cli/command.h"

#include "app/workspace/workspace_file.h"
#include "core/base/words.h"
#include "core/formats/files.h"
#include "passes/catalog.h"
#include "views/drawing/picture/picture.h"

#include <QCommandLineParser>
#include <QFile>

#include <cmath>

namespace gs::cli {
namespace {

struct Option {
    const char* name;
    /// Empty for a flag.
    const char* value;
    const char* help;
    const char* letter = nullptr;
};

constexpr auto options = std::to_array<Option>({
    {"apply-passes", "LIST", "Run these passes, separated by commas, in this order. PASS:N ends one after N steps."},
    {"output", "OUT", "Save the model. .tflite, .circle or .gsir picks the format.", "o"},
    {"print", "", "Print the model as text, with large constants abbreviated."},
    {"explain", "PASS", "Show each place where the pass applies or nearly does, with the reason."},
    {"diff", "OTHER", "Show how another model differs in structure, weights and results."},
    {"render", "OUT", "Draw the model, or the diff of a run or a comparison: .svg, .png, .pdf or .dot."},
    {"gui", "", "Open the run in the window."},
    {"run", "DIR", "Run the model, and write DIR/output_0.npy and so on."},
    {"inputs", "NAME[=1x490],...", "Cut the graph so that it begins at these tensors, or fix an input's shape."},
    {"outputs", "NAME,...", "Cut the graph so that it ends at these tensors."},
    {"rename", "OLD=NEW", "Rename a tensor, and its entries in signatures. May be repeated."},
    {"save-workspace", "FILE", "Keep the run as a .graphstep file, which opens like a model."},
    {"rules", "FILE.gsrule", "Add a pass of your own rules, named after the file. May be repeated."},
    {"state", "reset|keep|io", "What an unrolled layer does with its state. The default is reset."},
    {"stop-after", "N", "Stop after step N. Steps count from 1."},
    {"skip", "N,...", "Leave these steps out."},
    {"apply", "N=RULE@NODE", "Make step N this rule at this node. May be repeated."},
    {"disable-rules", "LIST", "Run the passes without these rules."},
    {"save-reproducer", "DIR", "Save the step that differs, or else the last one, as a small model."},
    {"feed", "[NAME=]FILE", "Real data for an input, as .npy. Once per input, by name or in order."},
    {"no-verify", "", "Do not check the numbers."},
    {"tolerance", "X", "The relative error to allow. The default is 1e-4."},
    {"require-checked", "", "Fail if a step or the whole model could not be checked."},
    {"forbid", "OP,...", "Fail, naming each place, if one of these operators remains."},
    {"report", "FILE", "Write the run as JSON."},
    {"list-passes", "", "List the passes and their rules."},
    {"help", "", "Show this text.", "h"},
    {"version", "", "Show the version."},
});

std::string helpText() {
    std::string text =
        R"(Graphstep draws a TFLite, Circle or frozen TensorFlow model, steps through its rewrites, and checks each one.

Usage:
  graphstep [MODEL]                             open the window
  graphstep MODEL --apply-passes LIST [-o OUT]  rewrite, check and save; without -o, a dry run
  graphstep MODEL -o OUT                        save again, or convert
  graphstep MODEL --print                       show the model as text
  graphstep MODEL --explain PASS                say where a pass applies, and why not elsewhere
  graphstep A --diff B                          compare two models
  graphstep MODEL --render OUT                  draw a picture

Options:
)";
    for (const Option& option : options)
        text += fmt::format("  {:<26}  {}\n",
                            fmt::format("{}--{} {}", option.letter ? fmt::format("-{}, ", option.letter) : "",
                                        option.name, option.value),
                            option.help);
    return text + "\nExit status: 0 success, 1 a check failed or the models differ, 2 wrong usage or unusable input.\n";
}

std::string passList(std::span<const Pass* const> own) {
    std::string text;
    const auto list = [&](const Pass& pass) {
        text += fmt::format("{:<18} {}\n", pass.name, pass.summary);
        for (const Rule* rule : pass.name == "cleanup" ? std::span<const Rule* const>() : pass.rules)
            text += fmt::format("    {:<30} {}\n", rule->name, rule->law);
    };
    std::ranges::for_each(passCatalog(), list);
    for (const Pass* pass : own)
        list(*pass);
    return text;
}

class CommandReader {
public:
    explicit CommandReader(const QStringList& arguments) {
        std::vector<std::string_view> names;
        for (const Option& option : options) {
            _parser.addOption(
                {option.letter ? QStringList{option.name, option.letter} : QStringList{option.name}, {}, option.value});
            names.emplace_back(option.name);
        }
        if (_parser.parse(arguments))
            return;
        const std::string unknown = _parser.unknownOptionNames().value(0).toStdString();
        if (unknown.empty())
            fail("{}", printable(_parser.errorText().toStdString()));
        fail("there is no option {}.{} --help lists them all.", inQuotes(unknown), suggestion(unknown, names));
    }

    Command read() const {
        Command command{.ownPasses = readOwnPasses()};
        command.reply = has("help")          ? helpText()
                        : has("version")     ? "graphstep " GRAPHSTEP_VERSION "\n"
                        : has("list-passes") ? std::optional(passList(command.ownPasses))
                                             : std::nullopt;
        if (command.reply)
            return command;
        readFiles(command);
        readRun(command);
        readPipeline(command);
        for (const QString& name : items("forbid"))
            command.forbidden.push_back(name.toStdString());
        command.ports = {texts("inputs"), texts("outputs"), texts("rename")};
        command.prints = has("print");
        command.asksForWindow = has("gui");
        command.requiresChecked = has("require-checked");

        if (!command.model && (!command.needsWindow() || has("feed") || command.other ||
                               !command.plan.pipeline.empty() || !command.ports.empty()))
            fail("no model is given. --help shows how.");
        for (const char* name : {"stop-after", "skip", "save-reproducer"})
            if (has(name) && command.plan.pipeline.empty() && !(command.model && workspace::isNamedSo(*command.model)))
                fail("--{} needs --apply-passes", name);
        exclude("diff", {"apply-passes", "rules", "apply", "explain", "output", "print", "run", "forbid", "inputs",
                         "outputs", "rename", "save-workspace"});
        exclude("gui", {"explain", "print", "run", "render", "forbid", "report", "save-reproducer", "require-checked",
                        "save-workspace"});
        if (command.requiresChecked && (has("no-verify") || command.needsWindow()))
            fail("--require-checked {}",
                 has("no-verify") ? "and --no-verify exclude each other" : "needs --apply-passes");
        return command;
    }

private:
    bool has(const char* name) const { return _parser.isSet(name); }

    void exclude(const char* name, std::initializer_list<const char*> others) const {
        for (const char* other : others)
            if (has(name) && has(other))
                fail("--{} and --{} exclude each other", name, other);
    }

    QStringList items(const char* name) const {
        QStringList all = _parser.values(name).join(',').remove(' ').split(',', Qt::SkipEmptyParts);
        if (has(name) && all.empty())
            fail("--{} needs a list, separated by commas", name);
        return all;
    }

    std::vector<std::string> texts(const char* name) const {
        std::vector<std::string> all;
        for (const QString& text : _parser.values(name))
            all.push_back(text.toStdString());
        return all;
    }

    std::optional<QString> single(const char* name) const {
        if (_parser.values(name).size() > 1)
            fail("--{} is given twice", name);
        return has(name) ? std::optional(_parser.value(name)) : std::nullopt;
    }

    static std::optional<std::filesystem::path> toPath(const std::optional<QString>& name) {
        return name ? std::optional(std::filesystem::path(QFile::encodeName(*name).toStdString())) : std::nullopt;
    }

    static StepNumber stepNumber(const char* option, const QString& text, qlonglong least) {
        bool isNumber = false;
        const qlonglong number = text.toLongLong(&isNumber);
        if (!isNumber || number < least)
            fail("--{} takes step numbers from {}, not {}", option, least, inQuotes(text.toStdString()));
        return static_cast<StepNumber>(number);
    }

    void readFiles(Command& command) const {
        const QStringList models = _parser.positionalArguments();
        if (models.size() > 1)
            fail("{} is a second model. To name the output, use -o.", inQuotes(models[1].toStdString()));
        if (!models.empty())
            command.model = toPath(models[0]);
        command.output = toPath(single("output"));
        command.report = toPath(single("report"));
        command.other = toPath(single("diff"));
        command.reproducerFolder = toPath(single("save-reproducer"));
        command.resultFolder = toPath(single("run"));
        command.picture = toPath(single("render"));
        command.workspace = toPath(single("save-workspace"));
        if (command.workspace && !workspace::isNamedSo(*command.workspace))
            fail("{}: a workspace's name ends in {}", printablePath(*command.workspace), workspace::suffix);
        if (command.picture)
            orFail(views::pictureFormatFor(*command.picture));
        if (command.output)
            orFail(formatFor(*command.output));
        if (command.report && (formatFor(*command.report) || workspace::isNamedSo(*command.report)))
            fail("{}: a report is JSON, and must not take a model's place", printablePath(*command.report));
        for (const QString& feed : _parser.values("feed"))
            command.feeds.push_back(QFile::encodeName(feed).toStdString());
    }

    std::vector<const Pass*> readOwnPasses() const {
        std::vector<const Pass*> passes;
        for (const QString& file : _parser.values("rules")) {
            const Pass* pass = orFail(openOwnPass(*toPath(file)));
            if (std::ranges::count(passes, pass->name, &Pass::name) > 0)
                fail("--rules: two files are named {}", pass->name);
            passes.push_back(pass);
        }
        return passes;
    }

    void readPipeline(Command& command) const {
        Plan& plan = command.plan;
        for (const QString& item : items("apply-passes")) {
            PipelineEntry& entry = plan.pipeline.emplace_back(
                PipelineEntry{orFail(passNamed(item.section(':', 0, 0).toStdString(), command.ownPasses))});
            if (item.contains(':'))
                entry.mostSteps = toCount(stepNumber("apply-passes", item.section(':', 1), 0));
        }
        for (const QString& name : items("disable-rules"))
            plan.options.disabled.insert(orFail(ruleNamed(name.toStdString(), command.ownPasses)));
        for (const QString& item : _parser.values("apply")) {
            const QString place = item.section('=', 1);
            if (!place.contains('@'))
                fail("--apply takes N=RULE@NODE, such as 1=mul-into-conv@scaled, not {}", inQuotes(item.toStdString()));
            const HandStep step{orFail(ruleNamed(place.section('@', 0, 0).toStdString(), command.ownPasses)),
                                place.section('@', 1).toStdString()};
            if (!plan.options.byHand.emplace(stepNumber("apply", item.section('=', 0, 0), 1), step).second)
                fail("--apply names step {} twice", item.section('=', 0, 0).toStdString());
        }
        if (plan.pipeline.empty() && has("apply"))
            plan.pipeline.push_back({&byHandPass()});
        if (const auto name = single("explain"))
            command.explained = orFail(passNamed(name->toStdString(), command.ownPasses));
        if (plan.pipeline.empty() && !command.explained)
            for (const Pass* pass : command.ownPasses)
                plan.pipeline.push_back({pass});
    }

    void readRun(Command& command) const {
        if (const auto state = single("state");
            state && !(command.plan.options.state = stateNamed(state->toStdString())))
            fail("--state is reset, keep or io, not {}", inQuotes(state->toStdString()));
        if (const auto last = single("stop-after"))
            command.stopAfter = stepNumber("stop-after", *last, 0);
        for (const QString& number : items("skip"))
            command.plan.options.skip.insert(stepNumber("skip", number, 1));
        command.plan.options.verifies = !has("no-verify");
        if (const auto text = single("tolerance"))
            command.plan.options.check.tolerance = orFail(parseTolerance(*text));
    }

    QCommandLineParser _parser;
};

} // namespace

Result<double> parseTolerance(const QString& text) {
    bool isNumber = false;
    const double tolerance = text.toDouble(&isNumber);
    if (!isNumber || !std::isfinite(tolerance) || tolerance < 0)
        return error("the tolerance is a number from 0, such as 1e-3, not {}", inQuotes(text.toStdString()));
    return tolerance;
}

Result<Command> parseCommand(const QStringList& arguments) {
    return capture([&] { return CommandReader(arguments).read(); });
}

} // namespace gs::cli
