#pragma once

#include "views/document/search.h"

#include <QListView>

namespace gs::views {

/// The MatchList has a row for each match of the search. A click goes there.
class MatchList : public QListView {
    Q_OBJECT

public:
    MatchList(Search& search, Document& document);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Search& _search;
};

} // namespace gs::views
