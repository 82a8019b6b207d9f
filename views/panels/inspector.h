#pragma once

#include "views/advisor.h"
#include "views/panels/page.h"

#include <QTextBrowser>

namespace gs::views {

/// All about the selected node, port or pass, and with nothing selected, about the model.
class Inspector : public QTextBrowser {
    Q_OBJECT

public:
    explicit Inspector(Advisor& advisor);

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();

    Advisor& _advisor;
    Document& _document;
    Selection _shown;
    Page _page;
};

} // namespace gs::views
