#include "views/learn/playground.h"

#include "core/formats/text/text.h"
#include "core/language/rule_file.h"
#include "core/ops/excerpt.h"
#include "views/drawing/words.h"
#include "views/learn/code_editor.h"
#include "views/learn/counterexample.h"
#include "views/panels/labels.h"

#include <QRegularExpression>
#include <QSplitter>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace gs::learn {
namespace {

using views::qt;

QString paragraphIn(const QColor& colour, const QString& text) {
    return "<p style='margin:3px 0; color:" + colour.name() + "'>" + text.toHtmlEscaped() + "</p>";
}

QString reportOn(const views::Document& document) {
    constexpr std::size_t mostMisses = 4;
    const views::Theme& theme = views::theme();
    if (!document.branch().verdict || document.results().empty())
        return paragraphIn(theme.muted,
                           document.plan().pipeline.empty() ? "Write a rule, and its matches light up." : "Checking…");
    Model model = *document.original();
    QString html;
    for (const Step* step : document.steps(StepNumber::None, StepNumber{document.stepCount()})) {
        if (step->verdict.fails())
            return paragraphIn(theme.removed.strong,
                               qt(fmt::format("✕ {} is wrong at {}. {}", step->name(), inQuotes(step->subject),
                                              step->verdict.difference ? "A counterexample:" : step->verdict.reason))) +
                   views::counterexampleOf(model, *step);
        if (!step->verdict.holds() && html.isEmpty())
            html = paragraphIn(theme.muted,
                               qt(fmt::format("? Step {} is {}", toCount(step->number), toString(step->verdict))));
        model.apply(step->patch);
    }
    const PassResult& result = document.results().back();
    if (!result.refusal.empty())
        return paragraphIn(theme.removed.strong, "✕ " + qt(result.refusal));
    if (html.isEmpty())
        html = document.stepCount() == 0
                   ? paragraphIn(theme.muted, "No rule applies here.")
                   : paragraphIn(theme.added.strong, "✓ " + qt(formatCount(document.stepCount(), "step")) +
                                                         ", and the numbers agree. F11 steps through.");
    for (const Missed& missed : std::span(result.misses).first(std::min(result.misses.size(), mostMisses)))
        html += paragraphIn(theme.changed.strong, qt(fmt::format("{} misses at {}: {}.", missed.rule->name,
                                                                 inQuotes(missed.culpritName), missed.reason)));
    return html;
}

} // namespace

template <class T>
std::optional<T> Playground::Pane::take(Result<T> parsed) const {
    editor->clearError();
    error->setVisible(!parsed);
    if (parsed)
        return std::move(*parsed);
    error->setText(editor->markError(parsed.error()));
    return std::nullopt;
}

Playground::Playground(views::DiagramModel& diagramModel)
    : _diagramModel(diagramModel), _document(diagramModel.document()), _findings(new QTextBrowser) {
    QPushButton* save = views::linkButton("Save as a file…");
    connect(save, &QPushButton::clicked, this, [this] { Q_EMIT saveWanted(texts().rules); });
    _findings->setAccessibleName("Findings");
    _findings->setObjectName("Findings");
    _findings->document()->setDocumentMargin(10);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    for (QWidget* part :
         {build(_graph, "Graph", nullptr), build(_rules, "Rules", save), static_cast<QWidget*>(_findings)})
        splitter->addWidget(part);
    splitter->setSizes({220, 380, 170});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(splitter);
    setFocusProxy(_rules.editor);

    _pause.setSingleShot(true);
    _pause.setInterval(250);
    connect(&_pause, &QTimer::timeout, this, [this] {
        apply();
        Q_EMIT typed();
    });
    connect(&_document, &views::Document::progressed, this, &Playground::report);
    // What is typed must never replace a model that was opened meanwhile.
    connect(&_document, &views::Document::loaded, &_pause, &QTimer::stop);
}

QWidget* Playground::build(Pane& pane, const QString& name, QWidget* beside) {
    pane = {new views::CodeEditor(name), views::plainLabel({}, "refusal")};
    pane.error->setWordWrap(true);
    pane.error->hide();
    connect(pane.editor, &QPlainTextEdit::textChanged, &_pause, qOverload<>(&QTimer::start));
    auto* top = new QHBoxLayout;
    top->setContentsMargins(0, 0, 12, 2);
    top->addWidget(views::headingLabel(name), 1);
    if (beside)
        top->addWidget(beside, 0, Qt::AlignBottom);
    auto* part = new QWidget;
    auto* layout = new QVBoxLayout(part);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(pane.editor);
    layout->addWidget(pane.error);
    return part;
}

Playground::Texts Playground::texts() const {
    return {_graph.editor->toPlainText(), _rules.editor->toPlainText()};
}

void Playground::show(const Texts& texts) {
    _graph.editor->setPlainText(texts.graph);
    _rules.editor->setPlainText(texts.rules);
    _pause.stop();
    _shownGraph.clear();
    apply();
}

void Playground::apply() {
    static const QRegularExpression anyCode(R"(^\s*[^#\s])", QRegularExpression::MultilineOption);
    const auto [graph, rules] = texts();
    const std::optional<const Pass*> pass =
        _rules.take(rules.contains(anyCode) ? _document.registry().parseOwnPass("mine", rules.toStdString()) : nullptr);
    std::optional<Model> model = _graph.take(text::parse(graph.toStdString()));
    if (!model && !_shownGraph.isEmpty())
        return;
    const std::optional<Viewpoint> kept =
        std::exchange(_shownGraph, graph) == graph ? std::optional(_diagramModel.viewpoint()) : std::nullopt;
    Plan plan;
    if (pass.value_or(nullptr))
        plan.pipeline.push_back({*pass});
    _document.open(
        Workspace::forModel({model ? std::move(*model) : *text::parse("graph main() -> () {}")}, "Playground", plan),
        {}, views::Document::Purpose::Study);
    if (kept)
        _diagramModel.restore(*kept);
    if (!plan.pipeline.empty())
        _document.selectionModel().select({.pass = 0});
}

void Playground::report() {
    if (isVisible() && _document.isForStudy())
        _findings->setHtml(_rules.error->isVisible() ? "" : reportOn(_document));
}

void Playground::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        report();
}

Result<QString> Playground::textOf(const Model& model, const std::set<NodeId>& nodes) {
    constexpr std::size_t mostOperators = 200;
    if (nodes.empty() || nodes.size() > mostOperators)
        return error("select from 1 to {} operators first", mostOperators);
    GS_TRY(excerpt, excerptOf(model, nodes));
    return qt(joinPieces(text::print(excerpt.model, text::Detail::Sketch)).view());
}

} // namespace gs::learn
