#include "views/canvas/legend_view.h"

#include "views/drawing/picture/legend.h"
#include "views/drawing/picture/painted_surface.h"
#include "views/drawing/words.h"

namespace gs::views {

LegendView::LegendView(DiagramModel& diagramModel, QWidget* parent) : QWidget(parent), _diagramModel(diagramModel) {
    setAccessibleName("Legend");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
}

void LegendView::arrange() {
    constexpr int margin = 8;
    _legend = _diagramModel.diagram().legend;
    if (_legend.colouring == Colouring::Noise && _legend.entries.empty() &&
        _diagramModel.colouring() == Colouring::Noise) {
        const Result<Shared<Measurements>>* noise = _diagramModel.analyses().noise();
        _legend.title =
            noise && !*noise ? "No noise is measured: " + qt(noise->error().message) : "Measuring the noise…";
    }
    if (_legend.colouring == Colouring::Target && !_diagramModel.document().plan().options.target)
        _legend.title = "No target is chosen";
    QStringList words{_legend.title};
    for (const auto& [level, label] : _legend.entries)
        words.append(label);
    setAccessibleDescription(words.join(' ').trimmed());

    const int height = static_cast<int>(legendHeight);
    setGeometry(margin, parentWidget()->height() - margin - height,
                std::min(qCeil(widthOf(_legend)), parentWidget()->width() - 2 * margin), height);
    // In a diff, the families are the least of what there is to see.
    setVisible(widthOf(_legend) > 0 && !(_legend.colouring == Colouring::Family && _diagramModel.diagram().hasMarks));
    update();
}

void LegendView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    PaintedSurface surface(painter);
    drawLegend(surface, _legend, theme(), rect());
}

} // namespace gs::views
