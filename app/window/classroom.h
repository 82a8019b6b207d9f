#pragma once

#include "app/window/file_tasks.h"
#include "views/learn/lesson_panel.h"

class QMenu;

namespace gs::learn {

/// Opens lessons and the playground: in this window, unless that holds the user's own model.
class Classroom : public QObject {
    Q_OBJECT

public:
    /// `another` opens a new window, and gives its classroom.
    Classroom(views::DiagramModel& diagramModel, app::FileTasks& fileTasks, std::function<Classroom&()> another);

    /// The window takes these over.
    Playground& playground() const { return *_playground; }
    LessonPanel& lessonPanel() const { return *_lessonPanel; }
    bool showsPlayground() const { return _showsPlayground; }

    /// The lessons, then the playground.
    const QList<QAction*>& invitations() const { return _invitations; }
    void fill(QMenu& menu);

    void start(const Lesson& lesson);
    void startFromFile(const QString& path);
    /// With the rules, and without a graph also the graph, that it had last time.
    void openPlayground(const std::optional<QString>& graph = {});

private:
    Classroom& host();
    void nameLessons();
    void goOn();
    void sendSelection();
    void askToSaveRules(const QString& rules);

    views::DiagramModel& _diagramModel;
    views::Document& _document;
    app::FileTasks& _fileTasks;
    std::function<Classroom&()> _another;
    Playground* _playground;
    LessonPanel* _lessonPanel;
    bool _showsPlayground = false;
    QList<QAction*> _invitations;
};

} // namespace gs::learn
