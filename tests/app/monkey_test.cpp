#include "core/base/random.h"
#include "tests/support/driver.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"
#include "views/panels/sample_card.h"

#include <QApplication>
#include <QDirIterator>
#include <QElapsedTimer>
#include <QFileDialog>
#include <QMenuBar>
#include <QPushButton>

#include <QComboBox>
#include <QTabBar>
#include <malloc.h>

namespace gs::test {
namespace {

/// The monkey works the window at random, and waits for nothing.
class Monkey {
public:
    Monkey(Driver& ui, Random& random, QStringList models)
        : _ui(ui), _window(ui.window()), _random(random), _models(std::move(models)) {}

    void act() {
        if (QWidget* dialog = QApplication::activeModalWidget())
            answer(*dialog);
        else if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget()))
            pickFrom(*menu);
        else if (QWidget* prompt = QApplication::activePopupWidget())
            fillIn(*prompt);
        else if (const std::uint64_t choice = _random.below(100); choice < 2 || !_window.document().isLoaded())
            open();
        else if (choice < 45)
            press();
        else if (choice < 53)
            anyOf(_window.menuBar()->actions())->menu()->popup({});
        else if (choice < 60)
            switchTabOrChoice();
        else if (choice < 62)
            dropDataOrTarget();
        else
            point();
        QTest::qWait(_random.below(4) == 0 ? 20 : 0);
    }

private:
    template <class Items>
    typename Items::value_type anyOf(const Items& items) {
        return items[static_cast<qsizetype>(_random.below(items.size()))];
    }

    QPoint anyPointIn(const QWidget& widget) {
        return {static_cast<int>(_random.below(std::max(widget.width(), 1))),
                static_cast<int>(_random.below(std::max(widget.height(), 1)))};
    }

    void open() {
        const bool isAtStart = !_window.document().isLoaded();
        const std::uint64_t choice = _random.below(8);
        if (isAtStart && choice == 0)
            anyOf(_window.classroom().invitations())->trigger();
        else if (isAtStart && choice < 4)
            _window.opener().openSample(anyOf(views::samples));
        else
            _window.opener().open(anyOf(_models));
    }

    /// A random click seldom hits these, and behind them are most of the panels and the colourings.
    void switchTabOrChoice() {
        QTabBar* tabs = anyOf(_window.findChildren<QTabBar*>());
        if (tabs->isVisible() && tabs->count() > 0)
            QTest::mouseClick(tabs, Qt::LeftButton, {},
                              tabs->tabRect(static_cast<int>(_random.below(tabs->count()))).center());
        QComboBox* list = anyOf(_window.findChildren<QComboBox*>());
        if (list->isVisible())
            QTest::keyClick(list, _random.below(3) == 0 ? Qt::Key_Up : Qt::Key_Down);
    }

    void dropDataOrTarget() {
        const QStringList samples = filesIn("resources/samples");
        _ui.startDrop(anyOf(samples.filter(".npy") + samples.filter(".gstarget")));
    }

    void press() {
        static const QStringList keys =
            QString("F11 F11 F11 Shift+F11 F10 F5 Shift+F5 Ctrl+F5 F8 F9 Ctrl+Z Ctrl+Z "
                    "Ctrl+Shift+Z Del B D I R T F2 Shift+I Shift+O "
                    "Shift+B Shift+L Shift+P Ctrl+A Ctrl+C Ctrl+V Ctrl+X Ctrl+D Ctrl+1 Ctrl+2 Ctrl+3 "
                    "Ctrl+0 Ctrl+[ Ctrl+] Ctrl+F F3 Ctrl+E Ctrl+S "
                    "Up Down Down Down Left Return Backspace Esc Tab Alt+Up "
                    "Alt+Left Alt+Right Ctrl+Up Ctrl+Down Ctrl+U")
                .split(' ');
        _window.activateWindow();
        QTest::keySequence(_window.windowHandle(), QKeySequence(anyOf(keys)));
    }

    void point() {
        const QPoint place = anyPointIn(_window);
        QWidget* widget = _window.childAt(place);
        if (!widget || !widget->isEnabled() || qobject_cast<QMenuBar*>(widget))
            return;
        const QPoint at = widget->mapFrom(&_window, place);
        const QPoint to = anyPointIn(*widget);
        QContextMenuEvent menu(QContextMenuEvent::Mouse, at, widget->mapToGlobal(at));
        QWheelEvent wheel(at, at, {}, {0, static_cast<int>(_random.below(900)) - 450}, {}, {}, Qt::NoScrollPhase,
                          false);
        QMouseEvent move(QEvent::MouseMove, to, widget->mapToGlobal(to), Qt::NoButton, Qt::LeftButton, {});
        const Qt::KeyboardModifiers modifiers =
            anyOf(QList{Qt::NoModifier, Qt::NoModifier, Qt::ShiftModifier, Qt::ControlModifier});
        switch (_random.below(6)) {
        case 0:
            // A scroll bar would wait for its menu to be answered.
            if (!widget->inherits("QScrollBar"))
                QCoreApplication::sendEvent(widget, &menu);
            break;
        case 1: QCoreApplication::sendEvent(widget, &wheel); break;
        case 2: QTest::mouseDClick(widget, Qt::LeftButton, {}, at); break;
        case 3:
            QTest::mousePress(widget, Qt::LeftButton, modifiers, at);
            QCoreApplication::sendEvent(widget, &move);
            QTest::mouseRelease(widget, Qt::LeftButton, modifiers, to);
            break;
        default: QTest::mouseClick(widget, Qt::LeftButton, modifiers, at);
        }
    }

    void pickFrom(QMenu& menu) {
        QAction* action = menu.isEmpty() ? nullptr : anyOf(menu.actions());
        if (!action || !action->isEnabled() || action->isSeparator() || action->text().contains("Quit"))
            menu.close();
        else if (action->menu())
            action->menu()->popup({});
        else
            QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(action).center());
    }

    void fillIn(QWidget& prompt) {
        QWidget* field = prompt.focusProxy() ? prompt.focusProxy() : &prompt;
        const QPointer<QWidget> alive = field;
        QTest::keyClicks(field, anyOf(QStringList{"", "2", "re", "1x3", "f32[?,2]", "-1", "<b>"}));
        if (alive)
            QTest::keyClick(field, _random.below(3) == 0 ? Qt::Key_Escape : Qt::Key_Return);
    }

    /// It never chooses a file, and so writes none.
    void answer(QWidget& dialog) {
        const QList<QPushButton*> buttons = dialog.findChildren<QPushButton*>();
        if (qobject_cast<QFileDialog*>(&dialog) || buttons.empty())
            dialog.close();
        else
            QTest::mouseClick(anyOf(buttons), Qt::LeftButton);
    }

    Driver& _ui;
    app::MainWindow& _window;
    Random& _random;
    QStringList _models;
};

} // namespace

class MonkeyTest : public QObject {
    Q_OBJECT

    /// A sanitizer has a child of its own, which names the functions in its reports.
    static QByteArrayList workerProcesses() {
        QByteArray children;
        for (QDirIterator threads("/proc/self/task", QDir::Dirs | QDir::NoDotAndDotDot); threads.hasNext();)
            if (QFile list(threads.next() + "/children"); list.open(QIODevice::ReadOnly))
                children += list.readAll();
        QByteArrayList workers = children.split(' ');
        workers.removeIf([](const QByteArray& id) {
            QFile name("/proc/" + id + "/comm");
            return !name.open(QIODevice::ReadOnly) || !name.readAll().startsWith("graphstep");
        });
        return workers;
    }

    /// The window is closed amid whatever it is doing.
    static void visit(Random& random) {
        Driver ui;
        QByteArray sample = contentsOf("resources/samples/keyword_spotter.gsir");
        writeFile(ui.scratchFile("long.gsir"), sample.replace("f32[1,12,10]", "f32[1,600,10]")
                                                   .replace("[1, 12, 10, 1]", "[1, 600, 10, 1]")
                                                   .replace("[1, 36]", "[1, -1]")
                                                   .replace("[1, 3, 12]", "[1, -1, 12]")
                                                   .replace("[1, 18]", "[-1, 18]")
                                                   .replace("[1, 4]", "[-1, 4]"));
        QFile::copy(projectPath("tests/data/released/version_1.graphstep"), ui.scratchFile("work.graphstep"));
        QFile::copy(projectPath("tests/data/released/version_2.graphstep"), ui.scratchFile("board.graphstep"));
        QStringList models;
        for (const char* folder :
             {"tests/data/converted", "tests/data/graphdef", "tests/data/onnx", "resources/samples"})
            models += filesIn(folder);
        // These reach the most of the window, and so come up more often.
        for (const char* name : {"long.gsir", "long.gsir", "work.graphstep", "board.graphstep", "board.graphstep"})
            models += ui.scratchFile(name);
        Monkey monkey(ui, random, models);
        QTRY_COMPARE(workerProcesses().size(), 1);
        for (int count = 0; count < 400; ++count)
            monkey.act();
        for (QWidget* widget : QApplication::topLevelWidgets())
            if (qobject_cast<app::MainWindow*>(widget) && widget != &ui.window())
                widget->deleteLater();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

private Q_SLOTS:
    void nothingCrashesHangsOrStaysBehind() {
        constexpr int leastVisits = 5;
        const int seconds = qEnvironmentVariableIntValue("GRAPHSTEP_MONKEY_SECONDS");
        std::vector<std::size_t> heaps;
        QElapsedTimer clock;
        for (clock.start(); heaps.size() < leastVisits || clock.elapsed() < qint64{seconds} * 1000;) {
            Random random(heaps.size());
            visit(random);
            QCOMPARE(workerProcesses(), {});
            heaps.push_back(mallinfo2().uordblks / limits::mebibyte);
        }
        if (seconds == 0)
            return;
        qInfo("%zu windows. Heap in use: %zu MiB half-way, %zu MiB at the end.", heaps.size(), heaps[heaps.size() / 2],
              heaps.back());
        QVERIFY(heaps.back() <= heaps[heaps.size() / 2] + 16);
    }
};
GS_SUITE(MonkeyTest, "monkey");

} // namespace gs::test

#include "monkey_test.moc"
