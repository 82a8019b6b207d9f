#pragma once

#include "views/document/search.h"

#include <QLineEdit>

namespace gs::views {

/// The SearchField holds the query, with the count of its matches and buttons that go through them.
class SearchField : public QLineEdit {
    Q_OBJECT

public:
    SearchField(Search& search, Document& document);

Q_SIGNALS:
    /// This is emitted when the user presses Escape.
    void dismissed();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    Search& _search;
};

} // namespace gs::views
