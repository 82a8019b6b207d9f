#pragma once

#include "views/document/analyses.h"

#include <QWidget>

namespace gs::views {

/// The StepHeader says what the canvas shows, and gives the verdict on just that.
class StepHeader : public QWidget {
    Q_OBJECT

public:
    explicit StepHeader(Analyses& analyses);

    QString title() const;
    QString subtitle() const;
    /// The text is empty at the original.
    QString verdictText() const;
    /// The warning is of what the verdict does not cover, such as an earlier step that differs. It is mostly empty.
    const QString& warning() const { return _warning; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    std::optional<Verdict> verdict() const;
    void findWarning();
    void refresh();

    Analyses& _analyses;
    Document& _document;
    QString _warning;
    /// A click on the warning goes to this step, or without one, to the result.
    std::optional<StepNumber> _warnedStep;
    QRect _warningFrame;
};

} // namespace gs::views
