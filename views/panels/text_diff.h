#pragma once

#include "views/document.h"

#include <QPlainTextEdit>

namespace gs::views {

/// The current step in the text form.
class TextDiff : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit TextDiff(Document& document);

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();

    Document& _document;
};

} // namespace gs::views
