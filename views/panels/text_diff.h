#pragma once

#include "views/document/document.h"

#include <QTextEdit>

namespace gs::views {

/// The TextDiff shows the current step in the text form.
class TextDiff : public QTextEdit {
    Q_OBJECT

public:
    explicit TextDiff(Document& document);

protected:
    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    Document& _document;
};

} // namespace gs::views
