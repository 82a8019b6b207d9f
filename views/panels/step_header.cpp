#include "views/panels/step_header.h"

#include "views/document/places.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"

#include <QMouseEvent>
#include <QPainter>

namespace gs::views {
namespace {

using Counts = std::map<std::string_view, std::size_t>;

QString listCounts(const Counts& counts) {
    QStringList parts;
    for (const auto& [name, count] : counts)
        parts.append(QString::number(count) + ' ' + qt(name));
    return parts.join(" · ");
}

QString summarizeComparison(const Comparison& comparison) {
    using Kind = diff::Distinction::Kind;
    Counts counts;
    for (const diff::Distinction& distinction : comparison.distinctions)
        if (distinction.kind != Kind::Note)
            ++counts[distinction.kind == Kind::Interface ? "in the interface" : toString(distinction.kind)];
    return counts.empty() ? "They are the same model." : listCounts(counts);
}

QString summarizeSteps(std::span<const Step* const> steps) {
    Counts counts;
    for (const Step* step : steps)
        ++counts[step->isSkipped ? "skipped" : step->name()];
    return listCounts(counts);
}

std::string describeVerdict(const Verdict& verdict) {
    switch (verdict.kind) {
    case Verdict::Kind::Agrees: return "Numbers agree" + toString(verdict).substr(std::string_view("agrees").size());
    case Verdict::Kind::Same: return "The same: " + verdict.reason;
    case Verdict::Kind::Approximates:
        if (verdict.snr >= exactDecibels)
            return "No noise on these inputs";
        return "Signal to noise: " + formatDecibels(verdict.snr.value_or(0)) + (verdict.reason.empty() ? "" : ", ") +
               verdict.reason;
    case Verdict::Kind::Differs: return "Numbers differ: " + verdict.reason;
    case Verdict::Kind::DiffersAsEdited: return "Results change: " + verdict.reason;
    default: return "Not checked: " + verdict.reason;
    }
}

std::string describeWholeModel(const Verdict& verdict) {
    if (!verdict.approximates())
        return "Whole model " + toString(verdict);
    std::string words = "Whole model: " + formatDecibels(verdict.snr.value_or(0));
    if (const auto topOne = verdict.measurements ? verdict.measurements->topOne : std::nullopt;
        topOne && topOne->rows > 0)
        words += fmt::format(", same top-1 on {:.1f}%",
                             100.0 * static_cast<double>(topOne->same) / static_cast<double>(topOne->rows));
    return words;
}

QString summarizeRun(const Document& document) {
    QStringList parts{qt(formatCount(document.stepCount(), "step"))};
    const std::optional<Verdict>& verdict = document.branch().verdict;
    if (const Shared<Measurements> measured = verdict ? verdict->measurements : nullptr;
        measured && !measured->files.empty())
        parts.append(qt(formatCount(measured->samples, "sample")) + " from " +
                     qtName(std::filesystem::path(measured->files[0]).filename().string(), 40));
    return parts.join(" · ");
}

} // namespace

StepHeader::StepHeader(Analyses& analyses) : _analyses(analyses), _document(analyses.document()) {
    setFixedHeight(36);
    connect(&_document, &Document::moved, this, &StepHeader::refresh);
    connect(&_document, &Document::progressed, this, &StepHeader::refresh);
    connect(&analyses, &Analyses::fitChanged, this, &StepHeader::refresh);
}

QString StepHeader::title() const {
    if (const Comparison* comparison = _document.comparison())
        return _document.name() + " → " + qtName(comparison->otherName);
    const Step* step = _document.currentStep();
    if (!step)
        return "Original";
    if (_document.showsResult())
        return "Result";
    const QString total = _document.hasAllSteps() ? QString(" of %1").arg(_document.stepCount()) : "";
    if (_document.showsSpan())
        return QString("Steps %1 to %2%3, as one change")
            .arg(toCount(_document.base()) + 1)
            .arg(toCount(step->number))
            .arg(total);
    return QString("Step %1%2 · %3").arg(toCount(step->number)).arg(total, qt(step->name()));
}

QString StepHeader::subtitle() const {
    if (const Comparison* comparison = _document.comparison())
        return summarizeComparison(*comparison);
    if (_document.showsResult())
        return summarizeRun(_document);
    if (_document.showsSpan())
        return summarizeSteps(_document.steps(_document.base(), _document.position()));
    if (const Step* step = _document.currentStep())
        return qt(step->description());
    if (_document.stepCount() > 0 || !_document.hasAllSteps())
        return "F11 makes the first rewrite, and F5 makes them all.";
    if (const Shared<TargetReport> fit = _analyses.fit(); fit && !fit->fits())
        return "The Summary says what would make it fit.";
    if (_document.isForStudy() && _document.plan().pipeline.empty())
        return "The graph as it was given. No pass is in the pipeline.";
    return _document.plan().pipeline.empty() ? "No pass has anything to do here. The timeline lets you add one anyway."
                                             : "The passes in the pipeline change nothing in this model.";
}

std::optional<Verdict> StepHeader::verdict() const {
    if (const Comparison* comparison = _document.comparison())
        return comparison->verdict;
    if (!_document.showsResult())
        return gravestVerdictOf(_document.steps(_document.base(), _document.position()));
    const std::optional<Verdict>& whole = _document.branch().verdict;
    if (!whole)
        return _document.isWorking() ? Verdict::pending() : Verdict::notChecked("the check was stopped");
    const std::optional<std::string> shortfall = shortfallOf(*whole, _document.plan().options.leastSnr);
    return shortfall && !whole->fails() ? Verdict::differs(*shortfall) : *whole;
}

QString StepHeader::verdictText() const {
    const std::optional<Verdict> shown = verdict();
    if (!shown)
        return _document.currentStep() ? "Skipped" : "";
    if (shown->isPending())
        return "Checking…";
    if (_document.showsResult())
        return symbolOf(*shown) + ' ' + qt(describeWholeModel(*shown));
    if (shown->holds() && !_warning.isEmpty())
        return symbolOf(*shown) + (_document.showsSpan() ? " These steps agree" : " This step agrees");
    return symbolOf(*shown) + ' ' + qt(describeVerdict(*shown));
}

void StepHeader::findWarning() {
    _warning.clear();
    _warnedStep.reset();
    const std::optional<Verdict> shown = _document.currentStep() ? verdict() : std::nullopt;
    if (_document.comparison() || (shown && shown->fails()))
        return;
    const auto blocksExport = [](const PassResult& result) {
        return std::ranges::any_of(result.misses, &Missed::blocksExport);
    };
    const std::optional<Verdict>& whole = _document.branch().verdict;
    if (const Step* failed = _document.findStep([](const Step& step) { return step.verdict.fails(); })) {
        _warning = QString("✕ Step %1 differs").arg(toCount(failed->number));
        _warnedStep = failed->number;
    } else if (_document.isAtEnd() && whole && whole->fails()) {
        _warning = "✕ The whole model differs";
    } else if (_document.isAtEnd() && std::ranges::any_of(_document.results(), blocksExport)) {
        _warning = "✕ Cannot be exported";
    } else if (const Shared<TargetReport> fit = _analyses.fit(); _document.isAtEnd() && fit && !fit->fits()) {
        _warning = "✕ Does not fit " + qtName(fit->target->name, 24);
    }
}

void StepHeader::refresh() {
    findWarning();
    const QString details = QStringList{subtitle(), verdictText(), _warning}.join('\n').trimmed();
    setAccessibleName(title());
    setAccessibleDescription(details);
    setToolTip(toolTipFor(details));
    update();
}

void StepHeader::mousePressEvent(QMouseEvent* event) {
    if (!_warningFrame.contains(event->pos()))
        return;
    if (_warnedStep)
        _document.seek(*_warnedStep);
    else
        goToResult(_document);
}

void StepHeader::paintEvent(QPaintEvent* /*event*/) {
    constexpr int margin = 12;
    constexpr int pillPadding = 10;
    QPainter painter(this);
    painter.fillRect(rect(), theme().surface);
    painter.fillRect(0, height() - 1, width(), 1, theme().border);
    painter.setRenderHint(QPainter::Antialiasing);
    QRect room = rect().adjusted(margin + 2, 5, -margin, -6);
    const auto write = [&](const QRect& frame, const QString& text, const QFont& font, const QColor& colour) {
        const QString shown = QFontMetrics(font).elidedText(text, Qt::ElideRight, frame.width());
        painter.setFont(font);
        painter.setPen(colour);
        painter.drawText(frame, Qt::AlignVCenter, shown);
        return QFontMetrics(font).horizontalAdvance(shown);
    };
    const auto addPill = [&](const QString& text, const Tone& tone) {
        if (text.isEmpty())
            return QRect();
        const int textWidth =
            std::min(QFontMetrics(interfaceFont(12)).horizontalAdvance(text) + 2, room.width() * 3 / 5);
        const QRect pill(room.right() - textWidth - 2 * pillPadding, room.top(), textWidth + 2 * pillPadding,
                         room.height());
        painter.setPen(Qt::NoPen);
        painter.setBrush(tone.pale);
        painter.drawRoundedRect(pill, pill.height() / 2.0, pill.height() / 2.0);
        write(pill.adjusted(pillPadding, 0, -pillPadding, 0), text, interfaceFont(12), tone.strong);
        room.setRight(pill.left() - 8);
        return pill;
    };
    _warningFrame = addPill(_warning, theme().removed);
    addPill(verdictText(), theme().tone(verdict().value_or(Verdict{})));
    const int titleWidth = write(room, title(), interfaceFont(13, QFont::Bold), theme().text);
    if (room.width() - titleWidth > 4 * margin)
        write(room.adjusted(titleWidth + margin, 0, 0, 0), subtitle(), interfaceFont(13), theme().muted);
}

} // namespace gs::views
