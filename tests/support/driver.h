#pragma once

#include "app/window/main_window.h"

#include <QModelIndex>

namespace gs::test {

/// Works the real window with mouse and key events. What it waits for in vain throws.
class Driver {
public:
    Driver();

    app::MainWindow& window() { return _window; }
    views::Document& document() { return _window.document(); }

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
    /// The card of the node with that name, on the canvas for that side of the step.
    void clickNode(std::string_view name, Side side = Side::After);
    void clickLink(const QString& text, int occurrence = 1);
    /// Into the file dialog that is open.
    void typeFileName(const QString& path);
    QString inspected();

private:
    void chooseFrom(QMenu* menu, const QStringList& path);

    app::MainWindow _window{GRAPHSTEP_PROGRAM};
};

} // namespace gs::test
