#pragma once

#include "views/canvas/canvas.h"

namespace gs::views {

class LegendView;

/// The GraphView holds the minimap and the canvases, which stand side by side when the view is split.
class GraphView : public QWidget {
    Q_OBJECT
public:
    explicit GraphView(Editing& editing);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void arrange();

    DiagramModel& _diagramModel;
    Canvas* _before;
    Canvas* _after;
    LegendView* _legend;
};

} // namespace gs::views
