#pragma once

#include "views/canvas/diagram_model.h"

#include <QWidget>

namespace gs::views {

/// The LegendView says, in the lower left corner of its parent, what the cards' colours mean.
class LegendView : public QWidget {
    Q_OBJECT

public:
    LegendView(DiagramModel& diagramModel, QWidget* parent);

    /// The parent calls this when its size or the diagram has changed.
    void arrange();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    DiagramModel& _diagramModel;
    Legend _legend;
};

} // namespace gs::views
