#pragma once

#include <QDockWidget>
#include <QMainWindow>

namespace gs::app {

/// The panels around the canvas. For work they stand as the user left them; lessons and the playground make room.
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

    /// All start hidden.
    Docks(QMainWindow& window, Contents contents);

    QDockWidget& timeline() const { return *_timeline; }
    QDockWidget& inspector() const { return *_inspector; }
    void arrangeFor(Purpose purpose);
    /// In the user's settings.
    void remember() const;

private:
    QDockWidget* add(const QString& title, QWidget* content);

    QMainWindow& _window;
    QDockWidget* _timeline;
    QDockWidget* _inspector;
    QDockWidget* _lesson;
    QDockWidget* _playground;
    std::optional<Purpose> _purpose;
};

} // namespace gs::app
