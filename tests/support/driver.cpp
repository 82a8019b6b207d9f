#include "tests/support/driver.h"

#include "tests/support/models.h"
#include "views/inspector/inspector.h"
#include "views/summary/summary.h"
#include "views/timeline/timeline_view.h"

#include <QAbstractButton>
#include <QApplication>
#include <QLineEdit>
#include <QMenuBar>
#include <QMimeData>
#include <QTabBar>
#include <QTest>
#include <QTextBlock>

namespace gs::test {

Driver::Driver(QSize size) {
    _window.resize(size);
    _window.show();
    settle();
}

void Driver::settle() {
    constexpr int patience = 60'000;
    // For what is queued to begin.
    constexpr int pause = 45;
    const auto isIdle = [&] {
        return !_window.fileTasks().isBusy() && !_window.classroom().playground().isBehind() &&
               !_window.findingsCache().isAsking() && !document().isWorking() && !document().isHoldingNews() &&
               !_window.diagramModel().isLayingOut() && !_window.diagramModel().problems().isLooking() &&
               !_window.diagramModel().search().isSearching() && !_window.findChild<views::Inspector*>()->isWorking() &&
               !_window.diagramModel().analyses().isWorking() && !_window.findChild<views::Summary*>()->isWorking();
    };
    do {
        if (!QTest::qWaitFor(isIdle, patience))
            fail("the window stays busy");
        QTest::qWait(pause);
    } while (!isIdle());
}

void Driver::open(const QString& path) {
    _window.opener().open(projectPath(path));
    settle();
}

void Driver::drop(const QString& path) {
    startDrop(path);
    settle();
}

void Driver::startDrop(const QString& path) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(projectPath(path))});
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&_window, &enter);
    QCoreApplication::sendEvent(&_window, &drop);
}

void Driver::press(const QKeySequence& keys) {
    _window.activateWindow();
    if (!QTest::qWaitFor([&] { return QGuiApplication::focusWindow() == _window.windowHandle(); }))
        fail("the window does not take keys");
    QTest::keySequence(_window.windowHandle(), keys);
    settle();
}

void Driver::clickButton(const QString& text) {
    for (QAbstractButton* button : _window.findChildren<QAbstractButton*>()) {
        if (button->isVisible() && (button->text().remove('&') == text || button->accessibleName() == text)) {
            QTest::mouseClick(button, Qt::LeftButton);
            return settle();
        }
    }
    fail("there is no button {}", text.toStdString());
}

void Driver::choose(const QStringList& path) {
    chooseFrom(nullptr, path);
}

void Driver::chooseInContext(const QString& rowText, const QString& item) {
    auto& timeline = find<views::TimelineView>();
    const QPoint place = timeline.visualRect(row(rowText)).center();
    QContextMenuEvent event(QContextMenuEvent::Mouse, place, timeline.viewport()->mapToGlobal(place));
    QCoreApplication::sendEvent(timeline.viewport(), &event);
    chooseFrom(&find<QMenu>(), {item});
}

/// Without a menu, it starts from the menu bar.
void Driver::chooseFrom(QMenu* menu, const QStringList& path) {
    for (const QString& text : path) {
        const QList<QAction*> actions = menu ? menu->actions() : _window.menuBar()->actions();
        const auto action = std::ranges::find(
            actions, text, [](const QAction* one) { return one->text().remove('&').section('\t', 0, 0); });
        if (action == actions.end())
            fail("there is no menu item {}", text.toStdString());
        QMenu* next = (*action)->menu();
        if (menu)
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
        else
            QTest::mouseClick(_window.menuBar(), Qt::LeftButton, {},
                              _window.menuBar()->actionGeometry(*action).center());
        if (next && !QTest::qWaitFor([&] { return next->isVisible(); }))
            fail("the menu {} does not open", text.toStdString());
        menu = next;
    }
    settle();
}

QModelIndex Driver::row(const QString& text) {
    const views::TimelineRows& rows = find<views::TimelineView>().rows();
    const QModelIndexList found =
        rows.match(rows.index(0), Qt::DisplayRole, text, 1, Qt::MatchContains | Qt::MatchCaseSensitive);
    if (found.empty())
        fail("the timeline has no row {}", text.toStdString());
    return found[0];
}

void Driver::clickRow(const QString& text, Qt::KeyboardModifiers modifiers) {
    auto& timeline = find<views::TimelineView>();
    timeline.scrollTo(row(text));
    QTest::mouseClick(timeline.viewport(), Qt::LeftButton, modifiers, timeline.visualRect(row(text)).center());
    settle();
}

views::Canvas& Driver::canvas(Side side) {
    return find<views::Canvas>(side == Side::Before ? "before" : "after");
}

const views::Box& Driver::box(std::string_view name, Side side) {
    const Overlay view = document().view(side);
    const views::Diagram& diagram = _window.diagramModel().diagram(side);
    for (const views::Box& box : diagram.boxes)
        if (box.block ? diagram.outline.blocks[box.block].label == name
                      : view.find(box.nodeOn(side)) && nameOf(view, view[box.nodeOn(side)]) == name)
            return box;
    fail("the canvas has no card {}", name);
}

QPoint Driver::placeOf(std::string_view name, Side side) {
    return canvas(side).transform().map(box(name, side).frame.center()).toPoint();
}

void Driver::clickNode(std::string_view name, Side side) {
    QTest::mouseClick(&canvas(side), Qt::LeftButton, {}, placeOf(name, side));
    settle();
}

void Driver::doubleClickNode(std::string_view name) {
    clickNode(name);
    QTest::mouseDClick(&canvas(), Qt::LeftButton, {}, placeOf(name));
    settle();
}

void Driver::type(const QString& text) {
    QTest::keyClicks(QApplication::focusWidget(), text);
    settle();
}

void Driver::answer(const QString& text) {
    QWidget* field = find<views::Prompt>().focusProxy();
    QTest::keyClicks(field, text);
    QTest::keyClick(field, Qt::Key_Return);
    settle();
}

void Driver::openText(const QByteArray& text) {
    writeFile(_folder.filePath("model.gsir"), text);
    open(_folder.filePath("model.gsir"));
}

views::PageView& Driver::page(const QString& name) {
    for (views::PageView* view : _window.findChildren<views::PageView*>())
        if (view->isVisible() && view->accessibleName() == name)
            return *view;
    fail("the page {} is not shown", name.toStdString());
}

void Driver::clickTab(const QString& text) {
    for (QTabBar* tabs : _window.findChildren<QTabBar*>()) {
        for (int index = 0; index < tabs->count(); ++index) {
            if (tabs->isVisible() && tabs->isTabVisible(index) && tabs->tabText(index) == text) {
                QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
                return settle();
            }
        }
    }
    fail("there is no tab {}", text.toStdString());
}

void Driver::clickLink(const QString& text, int occurrence, const QString& pageName) {
    views::PageView& view = page(pageName);
    for (QTextCursor cursor;
         !(cursor = view.document()->find(text, cursor, QTextDocument::FindCaseSensitively)).isNull();) {
        if (!cursor.charFormat().isAnchor() || --occurrence > 0)
            continue;
        cursor.setPosition(cursor.selectionStart() + 1);
        view.setTextCursor(cursor);
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.cursorRect(cursor).center());
        return settle();
    }
    fail("the page has no link {}", text.toStdString());
}

void Driver::typeFileName(const QString& path) {
    auto& field = find<QLineEdit>("fileNameEdit");
    field.selectAll();
    QTest::keyClicks(&field, path);
    QTest::keyClick(&field, Qt::Key_Return);
    settle();
}

void Driver::exportHere(const QString& path) {
    press({"Ctrl+E"});
    const std::size_t position = toCount(document().position());
    if (!document().isAtEnd())
        clickButton(position == 0 ? "Export the original" : QString("Export after step %1").arg(position));
    typeFileName(path);
}

QString Driver::inspected() {
    return find<views::Inspector>().toPlainText();
}

} // namespace gs::test
