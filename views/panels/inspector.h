#pragma once

#include "views/document.h"
#include "views/panels/page.h"

#include <QTextBrowser>

namespace gs::views {

/// All about the selected node or port, and with nothing selected, about the model.
class Inspector : public QTextBrowser {
    Q_OBJECT

public:
    explicit Inspector(Document& document);

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();

    Document& _document;
    Page _page;
};

} // namespace gs::views
