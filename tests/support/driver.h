#pragma once

#include "app/window/main_window.h"

#include "views/canvas/canvas.h"

#include <QModelIndex>
#include <QTemporaryDir>

namespace gs::test {

/// Works the real window with mouse and key events. What it waits for in vain throws.
class Driver {
public:
    Driver();

    app::MainWindow& window() { return _window; }
    views::Document& document() { return _window.document(); }

    views::DiagramModel& diagramModel() { return _window.diagramModel(); }
    /// In a folder that goes with the driver.
    QString scratchFile(const QString& name) const { return _folder.filePath(name); }

    template <class Widget>
    Widget& find(const QString& name = {}) {
        for (Widget* widget : _window.findChildren<Widget*>(name))
            if (widget->isVisible())
                return *widget;
        fail("no {} {} is shown", Widget::staticMetaObject.className(), name.toStdString());
    }

    /// Until no work is under way.
    void settle();
    void open(const QString& path);
    /// A model in the text form.
    void openText(const QByteArray& text);
    void drop(const QString& path);
    void press(const QKeySequence& keys);
    /// A button, by its text.
    void clickButton(const QString& text);
    /// An item of the menu bar's menus, by their texts.
    void choose(const QStringList& path);
    /// The first row of the timeline with that text in it.
    QModelIndex row(const QString& text);
    void clickRow(const QString& text, Qt::KeyboardModifiers modifiers = {});
    /// An item of a row's context menu.
    void chooseInContext(const QString& rowText, const QString& item);
    views::Canvas& canvas(Side side = Side::After);
    /// That of the node or the folded block with that name.
    const views::Box& box(std::string_view name, Side side = Side::After);
    /// The middle of that box, on a canvas.
    QPoint placeOf(std::string_view name, Side side = Side::After);
    void clickNode(std::string_view name, Side side = Side::After);
    void doubleClickNode(std::string_view name);
    /// Into whatever has the focus.
    void type(const QString& text);
    /// Into the prompt that is open, and then Enter.
    void answer(const QString& text);
    void clickLink(const QString& text, int occurrence = 1);
    /// Into the file dialog that is open.
    void typeFileName(const QString& path);
    QString inspected();

private:
    void chooseFrom(QMenu* menu, const QStringList& path);

    QTemporaryDir _folder;
    app::MainWindow _window{GRAPHSTEP_PROGRAM};
};

} // namespace gs::test
