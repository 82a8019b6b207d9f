#include "views/learn/verbs.h"

#include "core/debugger/replanning.h"
#include "core/formats/text/snippets.h"
#include "views/document/places.h"
#include "views/drawing/words.h"

namespace gs::learn {

using views::Document;

struct Verb {
    std::string_view name;
    /// A word for each thing that follows it.
    const char* takes;
    /// A check gives its answer, and an action whether it could be done. Either may throw Failure for a no.
    std::function<bool(Document&, const QStringList&)> run;
};

namespace {

ValueId tensorCalled(const Document& document, const QString& name) {
    const ValueId id = document.model().findValue(name.toStdString());
    if (!id)
        fail("there is no such tensor");
    return id;
}

NodeId nodeCalled(const Document& document, const QString& name) {
    const NodeId id = document.model().producer(tensorCalled(document, name));
    if (!id)
        fail("there is no such node");
    return id;
}

std::size_t passCalled(const Document& document, const QString& name) {
    const std::vector<PipelineEntry>& pipeline = document.plan().pipeline;
    const auto found =
        std::ranges::find(pipeline, name, [](const PipelineEntry& entry) { return views::qt(entry.name()); });
    if (found == pipeline.end())
        fail("there is no such pass");
    return static_cast<std::size_t>(found - pipeline.begin());
}

Result<Edit> settingAttribute(const Document& document, const QStringList& words) {
    return edit::setAttribute(document.model(), nodeCalled(document, words[0]), words[1].toStdString(),
                              orFail(text::parseAttribute(words[2].toStdString())));
}

bool hasCount(Document& document, const QStringList& words) {
    const Model& model = document.model();
    return words[1].toLongLong() == std::ranges::count_if(model.nodesOf(model.mainGraph()), [&](NodeId id) {
               return words[0] == "all" || words[0] == views::qt(operatorNameOf(model[id]));
           });
}

std::vector<const Step*> wholeRun(const Document& document) {
    return document.steps(StepNumber::None, StepNumber{document.branch().verdict ? document.stepCount() : 0});
}

/// Its readers get int16 too, as they do from the link in the Summary.
void giveInt16(Document& document, const QStringList& words) {
    const TensorLoss loss{.node = nodeCalled(document, words[0]), .place = LossPlace::InResult};
    const Widening widening =
        Widening::of(loss, WiderType::Int16, document.steps(StepNumber::None, document.position()), document.model());
    if (widening.steps.empty())
        fail("it cannot be given int16");
    replan::widen(document, widening);
}

const std::vector<Verb>& checks() {
    using Words = const QStringList&;
    static const std::vector<Verb> verbs{
        {"selected", "NODE", [](Document& on, Words words) { return on.selection().node == nodeCalled(on, words[0]); }},
        {"selected-tensor", "TENSOR",
         [](Document& on, Words words) { return on.selection().tensor == tensorCalled(on, words[0]); }},
        {"selected-pass", "PASS",
         [](Document& on, Words words) { return on.selection().pass == passCalled(on, words[0]); }},
        {"count", "OPERATOR N", hasCount},
        {"inputs", "N",
         [](Document& on, Words words) {
             return on.model()[on.model().mainGraph()].inputs.size() == words[0].toULongLong();
         }},
        {"attribute", "NODE NAME VALUE",
         [](Document& on, Words words) {
             const Result<Edit> setting = settingAttribute(on, words);
             return !setting && setting.error().kind == ErrorKind::NothingToChange;
         }},
        {"at", "RULE",
         [](Document& on, Words words) { return on.currentStep() && views::qt(on.currentStep()->name()) == words[0]; }},
        {"at-step", "N", [](Document& on, Words words) { return toCount(on.position()) == words[0].toULongLong(); }},
        {"at-end", "", [](Document& on, Words) { return on.hasAllSteps() && on.currentStep() && !on.nextStep(); }},
        {"since-original", "", [](Document& on, Words) { return on.showsSpan() && on.base() == StepNumber::None; }},
        {"run-agrees", "",
         [](Document& on, Words) {
             return !wholeRun(on).empty() && on.results().back().refusal.empty() &&
                    std::ranges::all_of(wholeRun(on),
                                        [](const Step* step) { return step->isSkipped || step->verdict.holds(); });
         }},
        {"snr-above", "N",
         [](Document& on, Words words) {
             return on.branch().verdict && on.branch().verdict->snr > words[0].toDouble();
         }},
        {"run-differs", "",
         [](Document& on, Words) {
             return std::ranges::any_of(wholeRun(on), [](const Step* step) { return step->verdict.fails(); });
         }},
    };
    return verbs;
}

const std::vector<Verb>& actions() {
    using Words = const QStringList&;
    const auto makeAction = [](auto act) {
        return [act](Document& on, Words words) {
            act(on, words);
            return true;
        };
    };
    static const std::vector<Verb> verbs{
        {"select", "NODE",
         makeAction([](Document& on, Words words) { on.selectionModel().reveal({nodeCalled(on, words[0])}); })},
        {"select-tensor", "TENSOR", makeAction([](Document& on, Words words) {
             on.selectionModel().reveal({.tensor = tensorCalled(on, words[0])});
         })},
        {"select-pass", "PASS",
         makeAction([](Document& on, Words words) { on.selectionModel().select({.pass = passCalled(on, words[0])}); })},
        {"go", "N", makeAction([](Document& on, Words words) { on.seek(StepNumber{words[0].toULongLong()}); })},
        {"run", "", makeAction([](Document& on, Words) { on.seek(StepNumber{on.stepCount()}); })},
        {"since-original", "", makeAction([](Document& on, Words) { on.showSpan(StepNumber::None, on.position()); })},
        {"add", "PASS", makeAction([](Document& on, Words words) {
             replan::addPass(on, *orFail(on.registry().findPass(words[0].toStdString())));
         })},
        {"move-up", "PASS", makeAction([](Document& on, Words words) {
             const std::size_t index = passCalled(on, words[0]);
             views::movePass(on, index, std::max<std::size_t>(index, 1) - 1);
         })},
        {"disable", "RULE", makeAction([](Document& on, Words words) {
             replan::toggleRule(on, *orFail(on.registry().findRule(words[0].toStdString(), on.plan().ownPasses())));
         })},
        {"state", "STATE",
         makeAction([](Document& on, Words words) { replan::chooseState(on, stateNamed(words[0].toStdString())); })},
        {"int16", "NODE", makeAction(giveInt16)},
        {"verify", "", makeAction([](Document& on, Words) { replan::toggleChecks(on); })},
        {"set", "NODE NAME VALUE",
         makeAction([](Document& on, Words words) { on.make(orFail(settingAttribute(on, words))); })},
    };
    return verbs;
}

Result<void> vetWord(const QString& kind, const QString& word) {
    bool isNumber = false;
    word.toUInt(&isNumber);
    if ((kind == "N" && !isNumber) || (kind == "STATE" && !stateNamed(word.toStdString())))
        return error("{} is no {}", inQuotes(word.toStdString()),
                     kind == "N" ? "number" : "state: that is reset, keep or io");
    return kind == "OPERATOR" && word != "all" ? expectOperator(word.toStdString()).map([](Op) {}) : Result<void>();
}

Result<Sentence> sentenceFrom(const QString& line, const std::vector<Verb>& verbs) {
    Sentence sentence{.words = line.split(' ')};
    const std::string name = sentence.words.takeFirst().toStdString();
    std::vector<std::string_view> names;
    for (const Verb& verb : verbs)
        sentence.verb = names.emplace_back(verb.name) == name ? &verb : sentence.verb;
    if (!sentence.verb)
        return error("there is no {} here.{}", inQuotes(name), suggestion(name, names));
    const QStringList kinds = QString(sentence.verb->takes).split(' ', Qt::SkipEmptyParts);
    if (kinds.size() != sentence.words.size())
        return error("this is written as \"{}\"", (QStringList(views::qt(name)) + kinds).join(' ').toStdString());
    for (qsizetype index = 0; index < kinds.size(); ++index) {
        GS_CHECK(vetWord(kinds[index], sentence.words[index]));
    }
    return sentence;
}

} // namespace

Result<Sentence> checkFrom(const QString& line) {
    const bool isNegated = line.startsWith("not ");
    GS_TRY(check, sentenceFrom(line.mid(isNegated ? 4 : 0), checks()));
    check.isNegated = isNegated;
    return check;
}

Result<Sentence> actionFrom(const QString& line) {
    return sentenceFrom(line, actions());
}

bool perform(const Sentence& action, Document& document) {
    return capture([&] { return action.verb->run(document, action.words); }).value_or(false);
}

bool holds(const Sentence& check, Document& document) {
    return perform(check, document) != check.isNegated;
}

} // namespace gs::learn
