#pragma once

#include "app/window/dialogs.h"
#include "views/learn/lesson_panel.h"

class QMenu;

namespace gs::app {

/// The Classroom opens lessons and the playground. It does so in this window, unless that holds the user's own model.
class Classroom : public QObject {
    Q_OBJECT

public:
    /// `another` opens a new window, and gives its classroom.
    Classroom(views::DiagramModel& diagramModel, Dialogs& dialogs, std::function<Classroom&()> another);

    /// The window takes these over.
    learn::Playground& playground() const { return *_playground; }
    learn::LessonPanel& lessonPanel() const { return *_lessonPanel; }
    bool showsPlayground() const { return _showsPlayground; }

    /// There is an action for each lesson, and then one for the playground.
    const QList<QAction*>& invitations() const { return _invitations; }
    void fill(QMenu& menu);

    /// The result is null if no lesson explains the step.
    const learn::Lesson* lessonOn(const Step& step) const { return learn::lessonOn(_course, step); }
    void start(const learn::Lesson& lesson);
    void startFromFile(const QString& path);
    /// The playground gets the rules that it had last time. Unless a graph is given, it gets its last graph too.
    void openPlayground(const std::optional<QString>& graph = {});

private:
    Classroom& host();
    void nameLessons();
    void goOn();
    void sendSelection();
    void askToSaveRules(const QString& rules);

    views::DiagramModel& _diagramModel;
    views::Document& _document;
    Dialogs& _dialogs;
    std::function<Classroom&()> _another;
    std::vector<learn::Lesson> _course;
    learn::Playground* _playground;
    learn::LessonPanel* _lessonPanel;
    bool _showsPlayground = false;
    QList<QAction*> _invitations;
};

} // namespace gs::app
