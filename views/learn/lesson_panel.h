#pragma once

#include "views/learn/lesson.h"
#include "views/learn/playground.h"

#include <deque>

class QPushButton;

namespace gs::learn {

/// The LessonPanel leads through a lesson task by task, and watches the document for each to be met.
class LessonPanel : public QWidget {
    Q_OBJECT

public:
    LessonPanel(views::Document& document, Playground& playground);

    void start(Lesson lesson);
    void stop();
    const Lesson* lesson() const { return _lesson ? &*_lesson : nullptr; }
    bool isMet() const { return _isMet; }

Q_SIGNALS:
    /// This is emitted when the user has finished the lesson, and asks for what comes next.
    void finished();
    void taskBegan();

protected:
    void changeEvent(QEvent* event) override;

private:
    const Task& task() const { return _lesson->tasks[_taskIndex]; }
    bool isLastTask() const { return _taskIndex + 1 == _lesson->tasks.size(); }
    void beginTask(std::size_t index);
    void backToStart();
    void showSolution();
    void performNext();
    void look();
    void refresh();

    views::Document& _document;
    Playground& _playground;
    std::optional<Lesson> _lesson;
    std::size_t _taskIndex = 0;
    qsizetype _hintsShown = 0;
    bool _isMet = false;
    /// This is the workspace as it was when the task began.
    Workspace _workAtStart;
    Playground::Texts _textsAtStart;
    std::deque<Sentence> _toPerform;
    QTimer _pace;
    /// Many changes in one turn of the event loop are looked at once, when the document has settled.
    QTimer _glance;

    QLabel* _name;
    QLabel* _progress;
    QTextBrowser* _text;
    QPushButton* _hint;
    QPushButton* _solve;
    QPushButton* _next;
};

} // namespace gs::learn
