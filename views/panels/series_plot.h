#pragma once

#include "views/document/document.h"

#include <QWidget>

namespace gs::views {

/// A Series has one figure for each operator, in running order.
struct Series {
    struct Point {
        NodeId node;
        double figure = 0;
    };

    std::vector<Point> points;
    std::function<QString(double)> spell;
    /// This point gets a dot.
    std::optional<std::size_t> notable;
    /// A series of amounts is drawn as an area, and any other as a line.
    bool isAmount = false;
    /// The caption stands above the plot, or in its place if there are no points.
    QString caption;
};

/// A SeriesPlot draws a Series of the model at the cursor. A click goes to an operator.
class SeriesPlot : public QWidget {
    Q_OBJECT

public:
    /// `fetch` is called when the plot is out of date and in view.
    SeriesPlot(const QString& name, Document& document, std::function<Series()> fetch);

    void outdate();
    const Series& series();
    /// The result is where the point with that position is drawn.
    QPointF placeOf(std::size_t index);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF area();
    qreal heightOf(double figure);
    /// Of the points within reach, this finds the one that stands out.
    std::optional<std::size_t> pointAt(qreal x);
    void paintAxis(QPainter& painter);
    void paintCurve(QPainter& painter);

    Document& _document;
    std::function<Series()> _fetch;
    std::optional<Series> _series;
    double _least = 0;
    double _most = 1;
};

} // namespace gs::views
