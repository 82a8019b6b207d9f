#include "views/summary/remarks.h"

#include "core/debugger/replanning.h"
#include "core/ops/op.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"
#include "views/inspector/remedies.h"
#include "views/summary/fit_remarks.h"

namespace gs::views {
namespace {

bool hasScales(const Model& model) {
    return std::ranges::any_of(model.valuesOf(model.mainGraph()),
                               [&](ValueId id) { return !model[id].quantization.scale.empty(); });
}

class Remarker {
public:
    Remarker(Page& page, Editing& editing)
        : _page(page), _editing(editing), _diagramModel(editing.diagramModel()), _document(_diagramModel.document()) {}

    void write() {
        _page.heading("Worth a look");
        if (const Comparison* comparison = _document.comparison()) {
            addVerdict("Results: ", comparison->verdict);
            offerToQuantize(*comparison);
            return addWorstLosses();
        }
        addRefusalsAndWarnings();
        if (_document.isAtEnd())
            addVerdictOfRun();
        else
            _page.paragraph("The run goes on after this point. " +
                            link("Go to the result", [&document = _document] { document.showResult(); }));
        const Result<Outlook>* outlook = _diagramModel.analyses().outlook();
        addBlockers(outlook && *outlook ? (*outlook)->refusal : "");
        addFitRemarks(_page, _editing);
        if (_document.isAtEnd())
            addMisses(true);
        addWorstLosses();
        if (outlook && *outlook)
            addSideEffects(**outlook);
        if (_document.isAtEnd())
            addMisses(false);
    }

private:
    Markup link(QString text, std::function<void()> act) {
        return _page.link(text.replace(' ', u'\u00a0'), std::move(act));
    }

    Markup linkTo(NodeId node, const QString& text) {
        return _page.link(text, [&document = _document, node] { document.selectionModel().reveal({node}); });
    }

    void addVerdict(const QString& subject, const Verdict& verdict, const Markup& more = {}) {
        const Markup sign = Markup(symbolOf(verdict)).bold().withColour(theme().tone(verdict).strong);
        _page.paragraph(sign + " " + subject + qt(toString(verdict)) + "." + more);
        if (const auto shortfall = shortfallOf(verdict, _document.plan().options.leastSnr);
            shortfall && !verdict.fails())
            _page.paragraph(Markup("✕ " + sentence(*shortfall)).withColour(theme().removed.strong));
        else if (const std::optional<std::string> alarm = alarmAbout(verdict))
            _page.paragraph(Markup(qt(*alarm)).withColour(theme().removed.strong));
    }

    void addRefusalsAndWarnings() {
        for (const PassResult& result : _document.results()) {
            if (!result.refusal.empty())
                _page.paragraph(Markup("✕ " + qt(result.refusal) + (result.refusal.ends_with('.') ? "" : "."))
                                    .withColour(theme().removed.strong) +
                                (result.remedy == Remedy::GiveData || result.remedy == Remedy::ChooseTarget
                                     ? remedyLinks(_page, _editing, result.remedy, {})
                                     : Markup()));
            for (const std::string& warning : result.warnings)
                _page.paragraph(Markup("! ").bold().withColour(theme().changed.strong) + qt(warning));
        }
    }

    /// Another tool's choices cannot be changed, but Graphstep can make its own from the float model.
    void offerToQuantize(const Comparison& comparison) {
        const Result<const Pass*> quantize = _document.registry().findPass("quantize");
        if (!comparison.verdict.approximates() || !quantize || hasScales(*_document.original()))
            return;
        const auto begin = [&document = _document, pass = *quantize] {
            if (std::ranges::count(document.plan().pipeline, pass, &PipelineEntry::pass) == 0)
                replan::addPass(document, *pass);
            document.showResult();
        };
        _page.paragraph(link("Quantize " + _document.name() + " here", begin) +
                        ", to choose the type of each operator.");
    }

    /// The links are for an operator that the run has quantized.
    Markup wideningLinks(const TensorLoss& loss) {
        if (_document.comparison())
            return {};
        Markup links;
        QString separator = " ";
        for (const WiderType type : {WiderType::Float, WiderType::Int16}) {
            const auto find = [&document = _document, loss, type] {
                return Widening::of(loss, type, document.steps(StepNumber::None, document.position()),
                                    document.model());
            };
            const auto widen = [&document = _document, find] {
                if (const Widening widening = find(); !widening.steps.empty())
                    replan::widen(document, widening);
            };
            if (!find().steps.empty())
                links = links + std::exchange(separator, " · ") +
                        link(type == WiderType::Float ? "Keep it in float" : "Give it int16", widen);
        }
        return links;
    }

    void addVerdictOfRun() {
        const std::optional<Verdict>& verdict = _document.branch().verdict;
        if (!_document.currentStep())
            return _page.paragraph("No step has changed the model.");
        if (!verdict)
            return _page.paragraph(_document.isWorking() ? "Checking the whole model…"
                                                         : "The check of the whole model was stopped.");
        Markup culprit;
        if (const Step* step = _document.findStep([](const Step& one) { return one.verdict.isDifferent(); }))
            culprit = " " +
                      link(QString("Step %1").arg(toCount(step->number)),
                           [&document = _document, number = step->number] { document.seek(number); }) +
                      " is the first that changes the results.";
        addVerdict("Whole model ", *verdict, culprit);
    }

    void addBlockers(const std::string& refusal) {
        const Markup blocked = Markup("✕ It cannot be exported").withColour(theme().removed.strong);
        const Problems& problems = _diagramModel.problems();
        if (!problems.all().empty() && !problems.isLooking())
            _page.paragraph(blocked + ", because of " +
                            linkTo(problems.all()[0].node, qt(formatCount(problems.all().size(), "operator"))) + ".");
        else if (!refusal.empty() && _document.isAtEnd())
            _page.paragraph(blocked + ": " + qt(refusal) + ".");
    }

    /// Misses with one reason make one remark, whichever rules they are from.
    void addMisses(bool blocksExport) {
        constexpr std::size_t mostReasons = 12;
        std::vector<const Missed*> firsts;
        std::map<std::string_view, std::set<NodeId>> culprits;
        for (const PassResult& result : _document.results()) {
            // What is left for the target to refuse has its own remarks.
            if (result.name() == _document.registry().fittingPass().name)
                continue;
            for (const Missed& miss : result.misses) {
                if (miss.blocksExport != blocksExport || !_document.model().find(miss.culprit))
                    continue;
                if (!culprits.contains(miss.reason))
                    firsts.push_back(&miss);
                culprits[miss.reason].insert(miss.culprit);
            }
        }
        for (const Missed* miss : std::span(firsts).first(std::min(firsts.size(), mostReasons)))
            addMiss(*miss, culprits[miss->reason]);
        if (firsts.size() > mostReasons)
            _page.footnote(QString("The timeline has %1 more reasons.").arg(firsts.size() - mostReasons));
    }

    void addMiss(const Missed& miss, const std::set<NodeId>& culprits) {
        const Model& model = _document.model();
        // Cutting at the last of a row of operators takes all of them off.
        const NodeId last = std::ranges::max(culprits, {}, [&](NodeId id) { return model[id].order; });
        const NodeId shown = miss.remedy == Remedy::Cut ? last : miss.culprit;
        const QString others = culprits.size() > 1 ? QString(" and %1 more").arg(culprits.size() - 1) : "";
        _page.paragraph(qt(miss.rule->name) + " missed at " + linkTo(shown, qt(titleOf(model[shown])) + others) + ": " +
                        qt(miss.reason) + "." + remedyLinks(_page, _editing, miss.remedy, shown));
    }

    void addWorstLosses() {
        const Shared<Measurements> noise = _diagramModel.analyses().knownNoise();
        if (!noise)
            return;
        const std::vector<const TensorLoss*> worst = noise->worstTensors(3);
        const TensorLoss* most = worst.empty() ? nullptr : std::ranges::max(worst, {}, &TensorLoss::drop);
        for (const TensorLoss* loss : worst) {
            const Shared<Node>& node = _document.model().find(loss->node);
            const auto show = [&diagramModel = _diagramModel, id = loss->node] {
                diagramModel.setColouring(Colouring::Noise);
                diagramModel.setMode(ViewMode::Graph);
                diagramModel.document().selectionModel().reveal({id});
            };
            _page.paragraph(
                _page.link((node ? qt(titleOf(*node)) : "The input") + ' ' + _document.shortName(loss->name, 24),
                           show) +
                qt(fmt::format(" loses {}{}. ", formatDecibels(loss->drop), loss == most ? ", the most" : "")) +
                sentence(loss->cause) + wideningLinks(*loss));
        }
        for (const std::string& fact : noise->describe())
            _page.footnote(qt(fact));
    }

    void addSideEffects(const Outlook& outlook) {
        if (outlook.bytes && outlook.originalBytes)
            if (const std::optional<std::string> growth = describeGrowth(*outlook.originalBytes, *outlook.bytes))
                _page.paragraph(qt(*growth));
        if (outlook.unused.empty())
            return;
        const auto remove = [&editing = _editing, unused = std::set(outlook.unused.begin(), outlook.unused.end())] {
            editing.attempt(edit::erase(editing.model(), unused));
        };
        _page.paragraph("Nothing needs " +
                        linkTo(outlook.unused[0], qt(formatCount(outlook.unused.size(), "operator"))) + " any more. " +
                        link(outlook.unused.size() == 1 ? "Remove it" : "Remove them", remove));
    }

    Page& _page;
    Editing& _editing;
    DiagramModel& _diagramModel;
    Document& _document;
};

} // namespace

void addRemarks(Page& page, Editing& editing) {
    if (editing.diagramModel().document().isLoaded())
        Remarker(page, editing).write();
}

} // namespace gs::views
