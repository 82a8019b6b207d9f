#pragma once

#include "views/document/document.h"

#include <QWidget>

namespace gs::views {

/// The ErrorPlot shows each step's error, on a logarithmic scale. A click goes to the step.
class ErrorPlot : public QWidget {
    Q_OBJECT

public:
    explicit ErrorPlot(Document& document);

    /// A column is the strip of the plot that belongs to a step.
    QRectF columnOf(StepNumber number) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF area() const;
    qreal heightOf(double error) const;
    /// Where many steps share a pixel, the result is the worst of them.
    const Step* stepAt(qreal x) const;
    void paintAxes(QPainter& painter) const;

    Document& _document;
};

} // namespace gs::views
