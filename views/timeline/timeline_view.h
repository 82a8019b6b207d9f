#pragma once

#include "views/timeline/timeline_rows.h"

#include <QListView>

namespace gs::views {

/// The TimelineView shows the passes, their steps and their misses. A click goes there, and a context menu changes
/// them.
class TimelineView : public QListView {
    Q_OBJECT

public:
    explicit TimelineView(Document& document);

    const TimelineRows& rows() const { return *_rows; }

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void activate(const QModelIndex& index);
    void showNextPlace(const TimelineRow& missRow);
    void showDistinction(const diff::Distinction& distinction);
    bool editSelectedPass(const QKeyEvent& event);
    QMenu& newMenu();

    Document& _document;
    TimelineRows* _rows;
};

} // namespace gs::views
