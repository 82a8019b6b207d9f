#pragma once

#include "views/timeline/timeline_rows.h"

#include <QStyledItemDelegate>

class QAbstractItemView;

namespace gs::views {

class TimelineDelegate : public QStyledItemDelegate {
public:
    /// A click in the gutter sets a breakpoint, and a click on the arrow folds a pass.
    static constexpr int gutterWidth = 14;
    static constexpr int arrowWidth = 29;

    TimelineDelegate(QAbstractItemView& view, const TimelineRows& rows, const Document& document);

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    int indentOf(const TimelineRow& row) const;
    QColor colourOf(const TimelineRow& row) const;
    bool hasBreakpoint(const TimelineRow& row) const;
    void paintGround(QPainter& painter, const QStyleOptionViewItem& option, const TimelineRow& row) const;

    const QAbstractItemView& _view;
    const TimelineRows& _rows;
    const Document& _document;
};

} // namespace gs::views
