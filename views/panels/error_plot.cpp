#include "views/panels/error_plot.h"

#include "views/drawing/theme.h"
#include "views/drawing/words.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace gs::views {
namespace {

constexpr int leastExponent = -9;
constexpr qreal widestColumn = 36;

/// The error of a lossy step is the size of its noise next to the signal, so the same axis can be read in decibels.
QString labelOfError(int exponent, bool isInDecibels) {
    if (exponent == leastExponent)
        return isInDecibels ? "exact" : "0";
    if (isInDecibels)
        return QString("%1 dB").arg(-20 * exponent);
    return exponent == 0 ? "1" : QString("1e%1").arg(exponent);
}

} // namespace

ErrorPlot::ErrorPlot(Document& document) : _document(document) {
    setAccessibleName("Error by step");

    connect(&document, &Document::moved, this, qOverload<>(&ErrorPlot::update));
    connect(&document, &Document::progressed, this, qOverload<>(&ErrorPlot::update));
}

QRectF ErrorPlot::area() const {
    return QRectF(rect()).adjusted(52, 14, -12, -24);
}

QRectF ErrorPlot::columnOf(StepNumber number) const {
    const qreal width = std::min(widestColumn, area().width() / static_cast<qreal>(_document.stepCount()));
    return {area().left() + width * static_cast<qreal>(toCount(number) - 1), area().top(), width, area().height()};
}

qreal ErrorPlot::heightOf(double error) const {
    const double exponent = std::isnan(error) ? 0 : std::clamp<double>(std::log10(error), leastExponent, 0);
    return area().top() + area().height() * exponent / leastExponent;
}

const Step* ErrorPlot::stepAt(qreal x) const {
    constexpr qreal reach = 2;
    if (_document.comparison())
        return nullptr;
    const Step* worst = nullptr;
    const auto badness = [](const Step& step) { return std::pair(step.verdict.isDifferent(), step.verdict.error); };
    for (std::size_t number = 1; number <= _document.stepCount(); ++number) {
        const QRectF column = columnOf(StepNumber{number});
        const Step& step = _document.step(StepNumber{number});
        if (std::abs(column.center().x() - x) <= std::max(reach, column.width() / 2) &&
            (!worst || badness(step) > badness(*worst)))
            worst = &step;
    }
    return worst;
}

void ErrorPlot::paintAxes(QPainter& painter) const {
    const auto rule = [&](double error, const QPen& pen) {
        painter.setPen(pen);
        painter.drawLine(QLineF(area().left(), heightOf(error), area().right(), heightOf(error)).toLine());
    };
    const bool hasLoss = std::ranges::any_of(_document.steps(StepNumber::None, StepNumber{_document.stepCount()}),
                                             [](const Step* step) { return step->verdict.approximates(); });
    painter.setFont(interfaceFont(11));
    for (int exponent = 0; exponent >= leastExponent; exponent -= 3) {
        const double error = std::pow(10.0, exponent);
        rule(error, theme().neutral.pale);
        painter.setPen(theme().muted);
        painter.drawText(QRectF(0, heightOf(error) - 8, area().left() - 8, 16), Qt::AlignRight | Qt::AlignVCenter,
                         labelOfError(exponent, hasLoss));
    }
    const double tolerance = _document.plan().options.tolerance.value_or(defaultTolerance);
    rule(tolerance, QPen(theme().changed.strong, 1, Qt::DashLine));
    painter.drawText(QRectF(area().right() - 70, heightOf(tolerance) - 16, 70, 16), Qt::AlignRight | Qt::AlignVCenter,
                     "tolerance");

    std::size_t every = 1;
    while (columnOf(StepNumber{1}).width() * static_cast<qreal>(every) < (every == 1 ? 20 : 36))
        every = std::to_string(every)[0] == '2' ? every * 5 / 2 : every * 2;
    painter.setPen(theme().muted);
    for (std::size_t number = every; number <= _document.stepCount(); number += every)
        painter.drawText(QRectF(columnOf(StepNumber{number}).center().x() - 30, area().bottom() + 4, 60, 16),
                         Qt::AlignCenter, QString::number(number));
}

void ErrorPlot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().surface);
    if (_document.stepCount() == 0 || _document.comparison() || area().isEmpty()) {
        painter.setPen(theme().muted);
        painter.drawText(rect(), Qt::AlignCenter, "There are no steps.");
        return;
    }
    if (_document.currentStep())
        painter.fillRect(columnOf(_document.position()).adjusted(-1, 0, 1, 0), theme().accent.pale);
    paintAxes(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    // Differences last, so that no neighbour hides one.
    for (const bool isDifferent : {false, true}) {
        for (std::size_t number = 1; number <= _document.stepCount(); ++number) {
            const Verdict& verdict = _document.step(StepNumber{number}).verdict;
            if (verdict.isDifferent() != isDifferent)
                continue;
            const QRectF column = columnOf(StepNumber{number});
            const QPointF top(column.center().x(), heightOf(verdict.error));
            const qreal half = std::clamp(column.width() * 0.3, isDifferent ? 1.5 : 0.5, 6.0);
            painter.setPen(theme().tone(verdict).strong);
            if (verdict.isChecked())
                painter.fillRect(QRectF(QPointF(top.x() - half, top.y() - 2), QPointF(top.x() + half, column.bottom())),
                                 theme().tone(verdict).strong);
            if (!verdict.agrees() && !verdict.approximates())
                painter.drawText(QRectF(top.x() - 8, top.y() - 16, 16, 14), Qt::AlignCenter, symbolOf(verdict));
        }
    }
}

bool ErrorPlot::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Step* step = stepAt(help->x());
    QToolTip::showText(help->globalPos(),
                       step ? toolTipFor(qt(fmt::format("Step {} · {}\n{}", toCount(step->number), step->name(),
                                                        toString(step->verdict))))
                            : "",
                       this);
    return true;
}

void ErrorPlot::mousePressEvent(QMouseEvent* event) {
    if (const Step* step = stepAt(event->position().x()))
        _document.seek(step->number);
}

void ErrorPlot::mouseMoveEvent(QMouseEvent* event) {
    mousePressEvent(event);
}

} // namespace gs::views
