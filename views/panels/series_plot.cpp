#include "views/panels/series_plot.h"

#include "core/ops/op.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace gs::views {

SeriesPlot::SeriesPlot(const QString& name, Document& document, std::function<Series()> fetch)
    : _document(document), _fetch(std::move(fetch)) {
    setAccessibleName(name);
    connect(&document, &Document::moved, this, &SeriesPlot::outdate);
    connect(&document.selectionModel(), &SelectionModel::graphChanged, this, &SeriesPlot::outdate);
    connect(&document.selectionModel(), &SelectionModel::selectionChanged, this, qOverload<>(&SeriesPlot::update));
}

void SeriesPlot::outdate() {
    _series.reset();
    update();
}

const Series& SeriesPlot::series() {
    if (_series)
        return *_series;
    _series = _document.isLoaded() ? _fetch() : Series();
    _least = 0;
    _most = 1;
    for (const Series::Point& point : _series->points) {
        _least = std::min(_least, point.figure);
        _most = std::max(_most, point.figure);
    }
    setAccessibleDescription(_series->caption);
    return *_series;
}

QRectF SeriesPlot::area() {
    return QRectF(rect()).adjusted(series().isAmount ? 76 : 56, series().caption.isEmpty() ? 10 : 36, -16, -22);
}

qreal SeriesPlot::heightOf(double figure) {
    const QRectF room = area();
    return room.bottom() - room.height() * (figure - _least) / (_most - _least);
}

QPointF SeriesPlot::placeOf(std::size_t index) {
    const qreal pitch = area().width() / static_cast<qreal>(series().points.size());
    return {area().left() + pitch * (static_cast<qreal>(index) + 0.5), heightOf(series().points[index].figure)};
}

std::optional<std::size_t> SeriesPlot::pointAt(qreal x) {
    const std::vector<Series::Point>& points = series().points;
    const qreal reach = std::max(2.0, area().width() / static_cast<qreal>(points.size()) / 2);
    const auto prominence = [&](std::size_t index) { return (series().isAmount ? 1 : -1) * points[index].figure; };
    std::optional<std::size_t> found;
    for (std::size_t index = 0; index < points.size(); ++index)
        if (std::abs(placeOf(index).x() - x) <= reach && (!found || prominence(index) > prominence(*found)))
            found = index;
    return found;
}

void SeriesPlot::paintAxis(QPainter& painter) {
    painter.setFont(interfaceFont(11));
    for (const double figure : {_least, (_least + _most) / 2, _most}) {
        const qreal y = heightOf(figure);
        painter.setPen(theme().neutral.pale);
        painter.drawLine(QLineF(area().left(), y, area().right(), y).toLine());
        painter.setPen(theme().muted);
        painter.drawText(QRectF(0, y - 8, area().left() - 8, 16), Qt::AlignRight | Qt::AlignVCenter,
                         series().spell(figure));
    }
    const QRectF below(area().left(), area().bottom() + 3, area().width(), 16);
    painter.drawText(below, Qt::AlignLeft | Qt::AlignVCenter, "first operator");
    painter.drawText(below, Qt::AlignRight | Qt::AlignVCenter, "last");
}

/// Points that fall on one column of pixels are drawn as the one that stands out.
void SeriesPlot::paintCurve(QPainter& painter) {
    const bool isAmount = series().isAmount;
    QPolygonF curve;
    for (std::size_t index = 0; index < series().points.size(); ++index) {
        const QPointF place = placeOf(index);
        if (curve.empty() || place.x() - curve.back().x() >= 1)
            curve.append(place);
        else if (isAmount == (place.y() < curve.back().y()))
            curve.back().setY(place.y());
    }
    if (!isAmount) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(theme().muted, 1.2));
        return painter.drawPolyline(curve);
    }
    const qreal half = std::max(1.0, area().width() / static_cast<qreal>(curve.size()) / 2);
    const qreal gap = half > 3 ? 0.5 : 0;
    for (const QPointF& top : curve)
        painter.fillRect(QRectF(QPointF(top.x() - half + gap, top.y()), QPointF(top.x() + half - gap, area().bottom())),
                         theme().faint);
}

void SeriesPlot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().surface);
    const Series& shown = series();
    painter.setPen(theme().muted);
    const QRect line(16, 6, width() - 32, 20);
    painter.drawText(line, Qt::AlignVCenter, fontMetrics().elidedText(shown.caption, Qt::ElideRight, line.width()));
    if (shown.points.empty() || area().isEmpty())
        return;
    paintAxis(painter);
    paintCurve(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    const NodeId node = _document.selection().node;
    if (const auto selected = std::ranges::find(shown.points, node, &Series::Point::node);
        node && selected != shown.points.end()) {
        const qreal x = placeOf(static_cast<std::size_t>(selected - shown.points.begin())).x();
        painter.fillRect(QRectF(x - 1, area().top() - 4, 2, area().height() + 4), theme().accent.strong);
    }
    if (shown.notable) {
        painter.setPen(theme().surface);
        painter.setBrush(theme().shade(Colouring::Noise, 3));
        painter.drawEllipse(placeOf(*shown.notable), 5, 5);
    }
}

bool SeriesPlot::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString tip;
    if (const std::optional<std::size_t> index = pointAt(help->x())) {
        const auto& [id, figure] = series().points[*index];
        const Model& model = _document.model();
        tip = series().spell(figure);
        if (model.find(id))
            tip += " at " + qt(titleOf(model[id])) + '\n' + qtName(nameOf(model, model[id]));
    }
    QToolTip::showText(help->globalPos(), tip.isEmpty() ? tip : toolTipFor(tip), this);
    return true;
}

void SeriesPlot::mousePressEvent(QMouseEvent* event) {
    if (const std::optional<std::size_t> index = pointAt(event->position().x()))
        _document.selectionModel().reveal({series().points[*index].node});
}

void SeriesPlot::mouseMoveEvent(QMouseEvent* event) {
    mousePressEvent(event);
}

} // namespace gs::views
