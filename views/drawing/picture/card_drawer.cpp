#include "views/drawing/picture/card_drawer.h"

namespace gs::views {
namespace {

constexpr qreal cardRadius = 6;

class CardDrawer {
public:
    CardDrawer(Surface& surface, const Theme& theme, const Card& card, const CardLook& look)
        : _surface(surface), _theme(theme), _card(card), _look(look), _frame({}, look.size),
          _outline(_frame.adjusted(0.5, 0.5, -0.5, -0.5)) {}

    void draw() {
        if (_card.kind == Card::Kind::Block)
            for (const qreal offset : {6, 3})
                _surface.box(_outline.translated(offset, offset), cardRadius, _theme.surface, {_theme.faint});
        if (_card.kind == Card::Kind::Port)
            drawPort();
        else if (_look.detail == Detail::Everything)
            drawInFull();
        else
            drawTitleAlone();
        if (_look.isDimmed) {
            QColor veil = _theme.canvas;
            veil.setAlphaF(0.45F);
            const qreal stack = _card.kind == Card::Kind::Block ? 6 : 0;
            _surface.box(_frame.adjusted(-1, 0, 1 + stack, stack), cornerOf(_card), veil, {});
        }
    }

private:
    using Type = metrics::Type;

    void drawPort() {
        _surface.box(_outline, cornerOf(_card), _theme.neutral.pale, {_theme.faint});
        _surface.text(_frame, _card.title, Type::Row, _theme.text, Qt::AlignHCenter);
    }

    void drawTitleAlone() {
        _surface.box(_frame, cardRadius, _look.header, {});
        _surface.text(_frame, metrics::elideText(_card.title, Type::DistantTitle, _frame.width() - 6, Qt::ElideRight),
                      Type::DistantTitle, inkOn(_look.header), Qt::AlignHCenter);
    }

    /// A strip lies at the top or the bottom of the card, and only its outer corners are round.
    void drawStrip(const QRectF& strip, const QColor& colour) {
        _surface.box(strip, cardRadius, colour, {});
        if (strip != _frame)
            _surface.box(strip.top() > 0 ? strip.adjusted(0, 0, 0, -cardRadius) : strip.adjusted(0, cardRadius, 0, 0),
                         0, colour, {});
    }

    void drawInFull() {
        using namespace metrics;
        const QRectF header(0, 0, _frame.width(), headerHeight);
        if (header != _frame)
            _surface.box(_outline, cardRadius, _theme.surface, {_theme.faint});
        drawStrip(header, _look.header);
        _surface.text(insetByPadding(header), _card.title, Type::Title, inkOn(_look.header), Qt::AlignLeft);
        if (_card.kind == Card::Kind::Block)
            drawUnfoldSign(QPointF(header.right() - padding - 5, header.center().y()));
        QRectF line = firstRowOf(_frame);
        for (const Card::Row& row : _card.rows) {
            drawRow(row, line);
            line.translate(0, rowHeight);
        }
        if (!_card.footer.isEmpty()) {
            const QRectF footer = _frame.adjusted(0, _frame.height() - footerHeight, 0, 0);
            drawStrip(footer, _look.footer);
            _surface.text(insetByPadding(footer), _card.footer, Type::Row, inkOn(_look.footer), Qt::AlignLeft);
        }
        // A pale strip would have no edge.
        if (inkOn(_look.header) != Qt::white || inkOn(_look.footer) != Qt::white)
            _surface.box(_outline, cardRadius, {}, {_theme.faint});
    }

    void drawRow(const Card::Row& row, const QRectF& line) {
        if (!row.label.isEmpty())
            _surface.text(line, row.label, Type::Row, row.isChanged ? _theme.changed.strong : _theme.text,
                          Qt::AlignLeft);
        if (!row.value.isEmpty())
            _surface.text(line, row.value, Type::Row, row.isChanged ? _theme.changed.strong : _theme.muted,
                          Qt::AlignRight);
    }

    void drawUnfoldSign(QPointF middle) {
        QPainterPath chevrons;
        for (const qreal way : {-1, 1})
            chevrons.addPolygon(
                {{middle + QPointF(-3.5, 2 * way), middle + QPointF(0, 5.5 * way), middle + QPointF(3.5, 2 * way)}});
        _surface.path(chevrons, {}, {inkOn(_look.header), 1.4});
    }

    Surface& _surface;
    const Theme& _theme;
    const Card& _card;
    const CardLook& _look;
    QRectF _frame;
    QRectF _outline;
};

} // namespace

void drawCard(Surface& surface, const Theme& theme, const Card& card, const CardLook& look) {
    CardDrawer(surface, theme, card, look).draw();
}

qreal cornerOf(const Card& card) {
    return card.kind == Card::Kind::Port ? metrics::headerHeight / 2 : cardRadius;
}

} // namespace gs::views
