#pragma once

#include "views/canvas/stage.h"

#include <QWidget>

namespace gs::views {

/// One side of the stage, or both at once, with the mouse and the keys.
class Canvas : public QWidget {
    Q_OBJECT
public:
    /// It shows that side while the stage is split, and everything otherwise.
    Canvas(Stage& stage, Side side);

    /// From the diagram to the widget.
    QTransform transform() const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::optional<Side> shownSide() const { return _stage.isSplit() ? std::optional(_side) : std::nullopt; }
    const Box* boxAt(QPointF position) const;
    QPointF middle() const { return QRectF(rect()).center(); }
    void paintNote(QPainter& painter, const QString& note, Qt::Alignment corner) const;

    Stage& _stage;
    Side _side;
    std::optional<QPointF> _grabbed;
    bool _hasDragged = false;
};

/// The canvases, side by side when the stage is split.
class GraphView : public QWidget {
    Q_OBJECT
public:
    explicit GraphView(Stage& stage);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void arrange();

    Stage& _stage;
    Canvas* _before;
    Canvas* _after;
};

} // namespace gs::views
