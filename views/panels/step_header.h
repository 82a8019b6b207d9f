#pragma once

#include "views/document/document.h"

#include <QWidget>

namespace gs::views {

/// The StepHeader shows the current step's rule, its law and its verdict.
class StepHeader : public QWidget {
    Q_OBJECT

public:
    explicit StepHeader(Document& document);

    QString title() const;
    QString subtitle() const;
    /// The text is empty at the original.
    QString verdictText() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::optional<Verdict> verdict() const;
    void refresh();

    Document& _document;
};

} // namespace gs::views
