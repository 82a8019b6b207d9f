#include "core/formats/disk.h"
#include "tests/support/driver.h"
#include "tests/support/suite.h"

#include <QLineEdit>
#include <QSemaphore>
#include <QStatusBar>

namespace gs::test {

class FileTasksTest : public QObject {
    Q_OBJECT

    using Effect = app::FileTasks::Effect;
    using Outcome = Result<app::FileTasks::Delivery>;

    std::optional<Driver> _ui;
    QSemaphore _gate;

    app::FileTasks& tasks() { return _ui->window().fileTasks(); }

    /// All later tasks wait behind this one, until the gate is released.
    void blockQueue() {
        const auto wait = [this](const std::stop_token& /*stop*/) -> Outcome {
            _gate.acquire();
            return [] {};
        };
        tasks().add({Effect::Reads, "Waiting", "", wait});
    }

    /// The driver's own functions would wait for the queue.
    void saveWith(const QKeySequence& keys, const QString& name) {
        _ui->window().activateWindow();
        QTRY_COMPARE(QGuiApplication::focusWindow(), _ui->window().windowHandle());
        QTest::keySequence(_ui->window().windowHandle(), keys);
        auto& field = _ui->find<QLineEdit>("fileNameEdit");
        field.selectAll();
        QTest::keyClicks(&field, _ui->scratchFile(name));
        QTest::keyClick(&field, Qt::Key_Return);
    }

private Q_SLOTS:
    void init() {
        _ui.emplace().open("tests/data/examples/conv_batchnorm.gsir");
        _ui->press(Qt::Key_F5);
    }
    void cleanup() { _ui.reset(); }

    void savingDoesNotDropAnExport() {
        blockQueue();
        saveWith({"Ctrl+E"}, "model.tflite");
        saveWith({"Ctrl+S"}, "work.graphstep");
        const QString activity = tasks().activity();
        _gate.release();
        _ui->settle();
        QCOMPARE(activity, "Waiting, with 2 more to do");
        QCOMPARE(operatorsOf(modelAt(_ui->scratchFile("model.tflite"))), "CONV_2D");
        QVERIFY(QFile::exists(_ui->scratchFile("work.graphstep")));
    }

    void closingWaitsForAnExport() {
        blockQueue();
        saveWith({"Ctrl+E"}, "model.tflite");
        const bool closedAtOnce = _ui->window().close();
        _gate.release();
        QVERIFY(!closedAtOnce);
        QTRY_VERIFY(!_ui->window().isVisible());
        QCOMPARE(operatorsOf(modelAt(_ui->scratchFile("model.tflite"))), "CONV_2D");
    }

    void cancelStopsAWrite() {
        const QString path = _ui->scratchFile("kept.bin");
        writeFile(path, QByteArray("old"));
        QSemaphore ended;
        const auto write = [&](const std::stop_token& stop) -> Outcome {
            const QSemaphoreReleaser releaser(ended);
            _gate.acquire();
            GS_CHECK(saveAtomically(path.toStdString(), {Bytes::from(std::string("new"))}, stop));
            return [] {};
        };
        tasks().add({Effect::Writes, "Writing kept.bin", "", write});
        _ui->clickButton("Cancel");
        _gate.release();
        ended.acquire();
        QCOMPARE(contentsOf(path), "old");
        QCOMPARE(QFileInfo(path).dir().entryList(QDir::Files | QDir::Hidden), QStringList("kept.bin"));
        GS_CONTAINS(_ui->window().statusBar()->currentMessage(), "Writing kept.bin was cancelled.");
    }

    void aLackOfMemoryIsAMessage() {
        bool hasNextRun = false;
        const auto exhaust = [](const std::stop_token& /*stop*/) -> Outcome { throw std::bad_alloc(); };
        const auto note = [&](const std::stop_token& /*stop*/) -> Outcome { return [&] { hasNextRun = true; }; };
        tasks().add({Effect::Reads, "Opening", "huge.tflite cannot be opened", exhaust});
        tasks().add({Effect::Reads, "Going on", "", note});
        _ui->settle();
        GS_CONTAINS(_ui->find<QMessageBox>().text(), "huge.tflite cannot be opened");
        GS_CONTAINS(_ui->find<QMessageBox>().text(), "there is not enough memory");
        QVERIFY(hasNextRun);
    }
};
GS_SUITE(FileTasksTest, "file_tasks");

} // namespace gs::test

#include "file_tasks_test.moc"
