#pragma once

#include "views/canvas/walking.h"
#include "views/canvas/wire_drag.h"

#include <QWidget>

namespace gs::views {

/// A Canvas draws one side of the diagram, or both at once, and handles the mouse and the keys.
class Canvas : public QWidget {
    Q_OBJECT
public:
    /// The canvas shows `side` while the view is split, and everything otherwise.
    Canvas(Editing& editing, Side side, QWidget* parent);

    /// The transform maps diagram coordinates to those of the widget.
    QTransform transform() const { return _camera.transform(_side); }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::optional<Side> shownSide() const { return _diagramModel.isSplit() ? std::optional(_side) : std::nullopt; }
    QPointF middle() const { return QRectF(rect()).center(); }
    const Diagram& diagram() const { return _diagramModel.diagram(_side); }
    BlockId scopeLabelUnder(QPointF position) const;
    BoxId boxUnder(QPointF position) const;
    LinkId linkUnder(QPointF position) const;
    Selection selectionUnder(QPointF position) const;
    QString toolTipAt(QPointF position) const;
    QPoint placeOfSelection() const;
    bool canEdit() const {
        return _editing.isPossible() && !_diagramModel.isLayingOut() && shownSide() != Side::Before;
    }
    std::vector<Handle> handles() const;
    std::optional<Handle> handleUnder(QPointF position) const;
    void paintGesture(QPainter& painter) const;
    void paintNote(QPainter& painter, const QString& note, Qt::Alignment corner) const;

    void hover(std::optional<QPointF> position);
    void click(QPointF position, Qt::KeyboardModifiers modifiers);
    void selectWithin(const QRectF& area);
    void toggleSelection(BoxId box);
    void dropGesture();
    void followEdge(Heading heading);

    Editing& _editing;
    DiagramModel& _diagramModel;
    Camera& _camera;
    Side _side;
    std::optional<QPointF> _grabbed;
    bool _hasDragged = false;
    std::optional<WireDrag> _wire;
    /// The band is the rectangle that a drag with Shift has spanned.
    std::optional<QRectF> _band;
    BlockId _hoveredBlock;
    BoxId _hoveredBox;
    /// The last move up or down began at this box.
    BoxId _fork;
};

} // namespace gs::views
