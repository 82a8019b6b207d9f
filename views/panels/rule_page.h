#pragma once

#include "views/document/document.h"

#include <QScrollArea>

class QLabel;
class QPushButton;

namespace gs::views {

class RuleSketch;

/// The RulePage explains the rule of the current step: its law, a picture, its guards, and where to learn more.
class RulePage : public QScrollArea {
    Q_OBJECT

public:
    /// A LessonFinder gives the title of the lesson on a step's rule, or nothing.
    using LessonFinder = std::function<QString(const Step&)>;

    RulePage(Document& document, LessonFinder findLesson);

Q_SIGNALS:
    void lessonWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    Document& _document;
    LessonFinder _findLesson;
    QLabel* _law;
    RuleSketch* _sketch;
    QLabel* _guards;
    QPushButton* _lesson;
};

} // namespace gs::views
