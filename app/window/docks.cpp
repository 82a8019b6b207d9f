#include "app/window/docks.h"

#include "views/panels/labels.h"

#include <QApplication>
#include <QSettings>
#include <QStyle>

namespace gs::app {
namespace {

constexpr const char* docksKey = "window/panels";

} // namespace

Docks::Docks(QMainWindow& window, Contents contents)
    : _window(window), _timeline(add("Timeline", contents.timeline)), _inspector(add("Inspector", contents.inspector)),
      _lesson(add("Lesson", contents.lesson)), _playground(add("Playground", contents.playground)) {
    // Only a lesson or the playground itself may show these, since they replace the document.
    for (QDockWidget* dock : {_lesson, _playground})
        dock->toggleViewAction()->setVisible(false);
    // These have headings of their own.
    for (QDockWidget* dock : {_timeline, _playground}) {
        delete dock->titleBarWidget();
        dock->setTitleBarWidget(new QWidget);
    }
}

QDockWidget* Docks::add(const QString& title, QWidget* content) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(title);
    dock->setTitleBarWidget(views::headingLabel(title));
    dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
    dock->setWidget(content);
    content->setMinimumWidth(160);
    QWidget* heading = dock->titleBarWidget();
    QObject::connect(qApp, &QApplication::focusChanged, heading, [heading, dock](QWidget* /*old*/, QWidget* now) {
        heading->setProperty("hasKeys", dock->isAncestorOf(now));
        heading->style()->polish(heading);
    });
    _window.addDockWidget(Qt::LeftDockWidgetArea, dock);
    dock->hide();
    return dock;
}

QList<QDockWidget*> Docks::rightDocksFor(Purpose purpose) const {
    QList<QDockWidget*> docks;
    if (purpose.hasLesson)
        docks.append(_lesson);
    if (purpose.hasPlayground)
        docks.append(_timeline);
    // There is room for two.
    if (docks.size() < 2)
        docks.append(_inspector);
    return docks;
}

void Docks::arrangeFor(Purpose purpose) {
    if (_purpose == purpose)
        return;
    remember();
    _purpose = purpose;
    QDockWidget* left = purpose.hasPlayground ? _playground : _timeline;
    const QList<QDockWidget*> right = rightDocksFor(purpose);
    for (QDockWidget* dock : {_playground, _lesson, _timeline, _inspector}) {
        _window.addDockWidget(dock == left ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea, dock);
        dock->setVisible(dock == left || right.contains(dock));
    }
    if (purpose == Purpose() && _window.restoreState(QSettings().value(docksKey).toByteArray()))
        return;
    // In a small window, the canvas keeps half of the area.
    const int spare = std::clamp(_window.width() - 1280, 0, 200) * 2 / 5;
    const int leftWidth = purpose.hasPlayground ? 340 + spare : 214 + spare;
    const int rightWidth = purpose.hasLesson ? 300 + spare : 230 + spare;
    _window.resizeDocks({left, right[0]}, {leftWidth, rightWidth}, Qt::Horizontal);
    constexpr int aboveAndBelow = 120;
    if (const int upper = purpose.hasLesson ? 380 : 260; right.size() > 1)
        _window.resizeDocks(right, {upper, std::max(_window.height() - aboveAndBelow - upper, 1)}, Qt::Vertical);
}

void Docks::remember() const {
    if (_purpose == Purpose())
        QSettings().setValue(docksKey, _window.saveState());
}

} // namespace gs::app
