#include "tests/support/driver.h"
#include "tests/support/suite.h"

#include <QDirIterator>

#include <csignal>
#include <sys/resource.h>

namespace gs::test {

/// These are no tests. The workspace suite starts them in a process of their own, which they do not survive.
class Victim : public QObject {
    Q_OBJECT

    std::optional<Driver> _ui;

    static void die(int /*signal*/) { std::raise(SIGKILL); }

private Q_SLOTS:
    void init() {
        const QString folder = qEnvironmentVariable("GRAPHSTEP_TEST_DATA");
        _ui.emplace().open(folder + "/work.graphstep");
        _ui->clickNode("t5");
        _ui->press(Qt::Key_B);
        QTRY_VERIFY(QDirIterator(folder, {"*-*.graphstep"}, QDir::Files, QDirIterator::Subdirectories).hasNext());
    }

    void amidAnEdit() {
        _ui->clickNode("t3");
        connect(&_ui->document(), &views::Document::replanned, [] { die(0); });
        _ui->press(Qt::Key_B);
    }

    void amidASave() {
        const rlimit fewBytes{300, 300};
        std::signal(SIGXFSZ, die);
        setrlimit(RLIMIT_FSIZE, &fewBytes);
        _ui->press(Qt::CTRL | Qt::Key_S);
    }
};
GS_SUITE(Victim, "victim");

} // namespace gs::test

#include "victim.moc"
