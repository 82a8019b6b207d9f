#include "views/panels/step_header.h"

#include "views/drawing/theme.h"
#include "views/drawing/words.h"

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
    case Verdict::Kind::Agrees:
        return verdict.error == 0 ? "Numbers agree exactly"
                                  : fmt::format("Numbers agree, largest error {:.1e}", verdict.error);
    case Verdict::Kind::Same: return "The same: " + verdict.reason;
    case Verdict::Kind::Approximates: return "Numbers are near: " + formatDecibels(verdict.snr.value_or(0));
    case Verdict::Kind::Differs: return "Numbers differ: " + verdict.reason;
    case Verdict::Kind::DiffersAsEdited: return "Results change: " + verdict.reason;
    default: return "Not checked: " + verdict.reason;
    }
}

} // namespace

StepHeader::StepHeader(Document& document) : _document(document) {
    setFixedHeight(58);
    connect(&document, &Document::moved, this, &StepHeader::refresh);
    connect(&document, &Document::progressed, this, &StepHeader::refresh);
}

QString StepHeader::title() const {
    if (const Comparison* comparison = _document.comparison())
        return _document.name() + " → " + qtName(comparison->otherName);
    const Step* step = _document.currentStep();
    if (!step)
        return "Original";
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
    if (_document.showsSpan())
        return summarizeSteps(_document.steps(_document.base(), _document.position()));
    if (const Step* step = _document.currentStep())
        return qt(step->description());
    if (_document.stepCount() > 0 || !_document.hasAllSteps())
        return "F11 makes the first rewrite, and F5 makes them all.";
    if (_document.isForStudy() && _document.plan().pipeline.empty())
        return "The graph as it was given. No pass is in the pipeline.";
    return _document.plan().pipeline.empty() ? "No pass has anything to do here. The timeline lets you add one anyway."
                                             : "The passes in the pipeline change nothing in this model.";
}

std::optional<Verdict> StepHeader::verdict() const {
    if (const Comparison* comparison = _document.comparison())
        return comparison->verdict;
    return gravestVerdictOf(_document.steps(_document.base(), _document.position()));
}

QString StepHeader::verdictText() const {
    const std::optional<Verdict> shown = verdict();
    if (!shown)
        return _document.currentStep() ? "Skipped" : "";
    if (shown->isPending())
        return "Checking…";
    return symbolOf(*shown) + ' ' + qt(describeVerdict(*shown));
}

void StepHeader::refresh() {
    setAccessibleName(title());
    setAccessibleDescription(subtitle() + ' ' + verdictText());
    setToolTip(_document.showsChange() ? toolTipFor(subtitle() + '\n' + verdictText()) : "");
    update();
}

void StepHeader::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().surface);
    painter.fillRect(0, height() - 1, width(), 1, theme().border);
    const auto write = [&](const QRect& frame, const QString& text, const QFont& font, const QColor& colour) {
        painter.setFont(font);
        painter.setPen(colour);
        painter.drawText(frame, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(text, Qt::ElideRight, frame.width()));
    };

    constexpr int margin = 16;
    constexpr int pillPadding = 12;
    QRect room = rect().adjusted(margin, 0, -margin, 0);
    if (_document.showsChange()) {
        const Tone& tone = theme().tone(verdict().value_or(Verdict{}));
        const int textWidth =
            std::min(QFontMetrics(interfaceFont(13)).horizontalAdvance(verdictText()) + 2, room.width() / 2);
        const QRect pill(room.right() - textWidth - 2 * pillPadding, 15, textWidth + 2 * pillPadding, 28);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(tone.pale);
        painter.drawRoundedRect(pill, 14, 14);
        write(pill.adjusted(pillPadding, 0, -pillPadding, 0), verdictText(), interfaceFont(13), tone.strong);
        room.setRight(pill.left() - margin);
    }
    write({room.left(), 9, room.width(), 20}, title(), interfaceFont(13, QFont::Bold), theme().text);
    write({room.left(), 28, room.width(), 20}, subtitle(), interfaceFont(13), theme().muted);
}

} // namespace gs::views
