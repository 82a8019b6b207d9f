#pragma once

#include "app/window/main_window.h"

#include "tests/support/models.h"
#include "views/canvas/canvas.h"
#include "views/panels/page_view.h"

#include <QModelIndex>
#include <QTemporaryDir>

namespace gs::test {

/// The Driver works the real window with mouse and key events. What it waits for in vain throws.
class Driver {
public:
    explicit Driver(QSize size = {1440, 880});

    app::MainWindow& window() { return _window; }
    views::Document& document() { return _window.document(); }

    views::DiagramModel& diagramModel() { return _window.diagramModel(); }
    views::Editing& editing() { return _window.editing(); }
    /// The file is in a folder that goes with the driver.
    QString scratchFile(const QString& name) const { return _folder.filePath(name); }

    template <class Widget>
    Widget& find(const QString& name = {}) {
        for (Widget* widget : _window.findChildren<Widget*>(name))
            if (widget->isVisible())
                return *widget;
        fail("no {} {} is shown", Widget::staticMetaObject.className(), name.toStdString());
    }

    /// This waits until no work is under way.
    void settle();
    void open(const QString& path);
    /// The text is a model in the text form.
    void openText(const QByteArray& text);
    void drop(const QString& path);
    /// This does not wait for what the drop sets off.
    void startDrop(const QString& path);
    void press(const QKeySequence& keys);

    void clickButton(const QString& text);
    /// The path has the texts of a menu in the menu bar, and of its items.
    void choose(const QStringList& path);
    /// The result is the first row of the timeline with that text in it.
    QModelIndex row(const QString& text);
    void clickRow(const QString& text, Qt::KeyboardModifiers modifiers = {});
    /// The item is in the row's context menu.
    void chooseInContext(const QString& rowText, const QString& item);
    views::Canvas& canvas(Side side = Side::After);
    /// The name is that of a node or of a folded block.
    const views::Box& box(std::string_view name, Side side = Side::After);
    /// The result is the middle of that box, on a canvas.
    QPoint placeOf(std::string_view name, Side side = Side::After);
    void clickNode(std::string_view name, Side side = Side::After);
    void doubleClickNode(std::string_view name);
    /// The keys go into whatever has the focus.
    void type(const QString& text);
    /// This types into the prompt that is open, and presses Enter.
    void answer(const QString& text);
    views::PageView& page(const QString& name);
    void clickLink(const QString& text, int occurrence = 1, const QString& pageName = "Inspector");
    void clickTab(const QString& text);
    /// This types into the file dialog that is open.
    void typeFileName(const QString& path);
    /// This exports the model as it is at the cursor, even if the run goes on.
    void exportHere(const QString& path);
    QString inspected();

private:
    void chooseFrom(QMenu* menu, const QStringList& path);

    QTemporaryDir _folder;
    app::MainWindow _window{registry(), GRAPHSTEP_PROGRAM};
};

} // namespace gs::test
