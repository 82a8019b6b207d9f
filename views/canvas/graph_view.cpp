#include "views/canvas/graph_view.h"

#include "views/canvas/legend_view.h"
#include "views/canvas/minimap.h"

#include <QPainter>

namespace gs::views {

GraphView::GraphView(Editing& editing)
    : _diagramModel(editing.diagramModel()), _before(new Canvas(editing, Side::Before, this)),
      _after(new Canvas(editing, Side::After, this)), _legend(new LegendView(_diagramModel, this)) {
    setFocusProxy(_after);
    setMinimumSize(200, 100);
    addActions(editing.actions());
    connect(&_diagramModel, &DiagramModel::diagramChanged, this, &GraphView::arrange);
    new Minimap(_diagramModel, _after);
}

void GraphView::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void GraphView::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).fillRect(rect(), theme().border);
}

/// By hand, since the camera must know the canvases' size before a layout manager would have set it.
void GraphView::arrange() {
    const int half = _diagramModel.isSplit() ? width() / 2 : 0;
    _before->setVisible(_diagramModel.isSplit());
    _before->setGeometry(0, 0, std::max(half - 1, 0), height());
    _after->setGeometry(half, 0, width() - half, height());
    _diagramModel.setViewSize(size());
    _legend->arrange();
}

} // namespace gs::views
