#pragma once

#include "views/panels/timeline_rows.h"

#include <QListView>

namespace gs::views {

/// The passes, their steps and their misses. A click goes there.
class TimelineView : public QListView {
    Q_OBJECT

public:
    explicit TimelineView(Document& document);

    const TimelineRows& rows() const { return *_rows; }

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void activate(const QModelIndex& index);

    Document& _document;
    TimelineRows* _rows;
};

} // namespace gs::views
