#include "views/panels/step_header.h"

#include "views/theme.h"
#include "views/words.h"

#include <QPainter>

namespace gs::views {

StepHeader::StepHeader(Document& document) : _document(document) {
    setFixedHeight(58);
    connect(&document, &Document::moved, this, &StepHeader::refresh);
    connect(&document, &Document::progressed, this, &StepHeader::refresh);
}

QString StepHeader::title() const {
    const Step* step = _document.currentStep();
    if (!step)
        return "Original";
    const QString total = _document.hasAllSteps() ? QString(" of %1").arg(_document.stepCount()) : "";
    return QString("Step %1%2 · %3").arg(toCount(step->number)).arg(total, qt(step->rule->name));
}

QString StepHeader::subtitle() const {
    if (const Step* step = _document.currentStep())
        return qt(step->rule->law);
    if (_document.stepCount() > 0 || !_document.hasAllSteps())
        return "F11 makes the first rewrite, and F5 makes them all.";
    return _document.pipeline().empty() ? "No pass is in the pipeline. The Passes menu has them all."
                                        : "The passes in the pipeline change nothing in this model.";
}

QString StepHeader::verdictText() const {
    const Step* step = _document.currentStep();
    if (!step || step->isSkipped)
        return step ? "Skipped" : "";
    const Verdict& verdict = step->verdict;
    return symbolOf(verdict) + (verdict.kind == Verdict::Kind::NotChecked ? " Not checked: " + qt(verdict.reason)
                                : verdict.isDifferent()                   ? " Numbers differ: " + qt(verdict.reason)
                                : verdict.error == 0
                                    ? " Numbers agree exactly"
                                    : qt(fmt::format(" Numbers agree, largest error {:.1e}", verdict.error)));
}

void StepHeader::refresh() {
    setAccessibleName(title());
    setAccessibleDescription(subtitle() + ' ' + verdictText());
    setToolTip(_document.currentStep() ? toolTipFor(subtitle() + '\n' + verdictText()) : "");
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
    if (const Step* step = _document.currentStep()) {
        const int textWidth =
            std::min(QFontMetrics(interfaceFont(13)).horizontalAdvance(verdictText()) + 2, room.width() / 2);
        const QRect pill(room.right() - textWidth - 2 * pillPadding, 15, textWidth + 2 * pillPadding, 28);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().tone(step->verdict).pale);
        painter.drawRoundedRect(pill, 14, 14);
        write(pill.adjusted(pillPadding, 0, -pillPadding, 0), verdictText(), interfaceFont(13),
              theme().tone(step->verdict).strong);
        room.setRight(pill.left() - margin);
    }
    write({room.left(), 9, room.width(), 20}, title(), interfaceFont(13, QFont::Bold), theme().text);
    write({room.left(), 28, room.width(), 20}, subtitle(), interfaceFont(13), theme().muted);
}

} // namespace gs::views
