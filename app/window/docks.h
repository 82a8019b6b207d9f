#pragma once

#include <QDockWidget>
#include <QMainWindow>

namespace gs::app {

/// Docks holds the panels around the canvas. For work they stand as the user left them; lessons and the playground make
/// room.
class Docks {
public:
    struct Purpose {
        bool hasLesson = false;
        bool hasPlayground = false;

        bool operator==(const Purpose&) const = default;
    };

    struct Contents {
        QWidget* timeline;
        QWidget* inspector;
        QWidget* lesson;
        QWidget* playground;
    };

    /// All panels start hidden.
    Docks(QMainWindow& window, Contents contents);

    QDockWidget& timeline() const { return *_timeline; }
    QDockWidget& inspector() const { return *_inspector; }
    void arrangeFor(Purpose purpose);
    /// This stores the arrangement in the user's settings.
    void remember() const;

private:
    QDockWidget* add(const QString& title, QWidget* content);
    QList<QDockWidget*> rightDocksFor(Purpose purpose) const;

    QMainWindow& _window;
    QDockWidget* _timeline;
    QDockWidget* _inspector;
    QDockWidget* _lesson;
    QDockWidget* _playground;
    std::optional<Purpose> _purpose;
};

} // namespace gs::app
