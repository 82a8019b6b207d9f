#include "views/panels/icons.h"

#include "views/drawing/theme.h"

#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>

namespace gs::views {
namespace {

constexpr qreal iconGrid = 16;

QPainterPath linesThrough(std::initializer_list<QPolygonF> lines) {
    QPainterPath path;
    for (const QPolygonF& line : lines)
        path.addPolygon(line);
    return path;
}

QPainterPath drawingOf(Icon icon) {
    QPainterPath path;
    switch (icon) {
    case Icon::Open: return linesThrough({{{2, 3.5}, {6, 3.5}, {7.5, 5.5}, {14, 5.5}, {14, 13}, {2, 13}, {2, 3.5}}});
    case Icon::Export:
        return linesThrough(
            {{{3, 9.5}, {3, 13.5}, {13, 13.5}, {13, 9.5}}, {{8, 10}, {8, 2.5}}, {{5, 5.5}, {8, 2.5}, {11, 5.5}}});
    case Icon::StepBack: return linesThrough({{{10, 3.5}, {5.5, 8}, {10, 12.5}}});
    case Icon::Step: return linesThrough({{{6, 3.5}, {10.5, 8}, {6, 12.5}}});
    case Icon::Run: return linesThrough({{{4.5, 3}, {12.5, 8}, {4.5, 13}, {4.5, 3}}});
    case Icon::RunToDifference:
        return linesThrough({{{1.5, 4}, {7, 8}, {1.5, 12}, {1.5, 4}},
                             {{9.5, 6.5}, {15, 6.5}},
                             {{9.5, 9.5}, {15, 9.5}},
                             {{13.5, 4}, {11, 12}}});
    case Icon::Back: return linesThrough({{{13, 8}, {3, 8}}, {{7, 4}, {3, 8}, {7, 12}}});
    case Icon::Forward: return linesThrough({{{3, 8}, {13, 8}}, {{9, 4}, {13, 8}, {9, 12}}});
    case Icon::Up: return linesThrough({{{5, 9.5}, {8, 6.5}, {11, 9.5}}});
    case Icon::Down: return linesThrough({{{5, 6.5}, {8, 9.5}, {11, 6.5}}});
    case Icon::StepOver:
        path = linesThrough({{{13.5, 4}, {13.5, 8}, {9.5, 8}}});
        path.moveTo(2.5, 8.5);
        path.cubicTo(4, 2.5, 10.5, 2.5, 13.5, 8);
        path.addEllipse(QPointF(8, 12), 0.8, 0.8);
        break;
    case Icon::Search:
        path = linesThrough({{{10.5, 10.5}, {13.5, 13.5}}});
        path.addEllipse(QPointF(7, 7), 4.5, 4.5);
        break;
    }
    return path;
}

class LineIconEngine : public QIconEngine {
public:
    explicit LineIconEngine(Icon icon) : _icon(icon) {}

    QIconEngine* clone() const override { return new LineIconEngine(_icon); }

    void paint(QPainter* painter, const QRect& frame, QIcon::Mode mode, QIcon::State /*state*/) override {
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(frame.topLeft());
        painter->scale(frame.width() / iconGrid, frame.height() / iconGrid);
        const QColor& ink = mode == QIcon::Disabled ? theme().faint : theme().text;
        painter->strokePath(drawingOf(_icon), QPen(ink, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

private:
    Icon _icon;
};

} // namespace

QIcon iconOf(Icon icon) {
    return QIcon(new LineIconEngine(icon));
}

} // namespace gs::views
