#pragma once

#include "views/canvas/diagram_model.h"

#include <QWidget>

namespace gs::views {

/// The Minimap shows the whole diagram, with its changes, its matches and the part that is in view. A click or a drag
/// goes there.
class Minimap : public QWidget {
    Q_OBJECT

public:
    Minimap(DiagramModel& diagramModel, QWidget* parent);

    /// The transform maps diagram coordinates to those of the widget.
    QTransform transform() const;

protected:
    void changeEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    void outdate();
    void follow();
    bool isInTheWay() const;
    void drawPicture();

    DiagramModel& _diagramModel;
    /// The picture is null until it is next needed.
    QImage _picture;
};

} // namespace gs::views
