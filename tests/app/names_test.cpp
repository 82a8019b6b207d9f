#include "core/base/words.h"
#include "tests/support/driver.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"
#include "views/inspector/inspector.h"
#include "views/timeline/timeline_view.h"

#include <QAccessible>
#include <QDirIterator>
#include <QHelpEvent>
#include <QJsonDocument>
#include <QLineEdit>
#include <QProcess>
#include <QTextDocumentFragment>
#include <QToolTip>
#include <QXmlStreamReader>

namespace gs::test {

/// A model's names stay text, and the window's controls have theirs.
class NamesTest : public QObject {
    Q_OBJECT

    static QByteArray modelNaming(const std::string& name) {
        return QByteArray::fromStdString(fmt::format("graph {0}({1}: f32[2]) -> ({2}) {{\n {3} = const f32[2] [1, 1]\n "
                                                     "{0} = MUL({1}, {3})\n {2} = TANH({0})\n}}\n"
                                                     "signature {0} @{0}({0} = {1}) -> ({0} = {2})\nmetadata {0} {0}",
                                                     stringLiteral(name), stringLiteral(name + 'x'),
                                                     stringLiteral(name + 'y'), stringLiteral(name + 'k')));
    }

    static void addNames() {
        QTest::addColumn<QByteArray>("name");
        QTest::newRow("markup") << QByteArray("<b>&amp;%1</b>");
        QTest::newRow("quotes") << QByteArray("a\"'\\];\n\rb");
        QTest::newRow("escapes") << QByteArray("\x1b[2J\x9b\a\xff");
        QTest::newRow("path") << QByteArray("../../../up");
        QTest::newRow("long") << QByteArray(10'000, 'w');
    }

private Q_SLOTS:
    void onTheCommandLine_data() { addNames(); }
    void onTheCommandLine() {
        QFETCH(const QByteArray, name);
        const QTemporaryDir outer;
        const QDir folder(outer.filePath("a/b/Größe für ä"));
        folder.mkpath(".");
        writeFile(folder.filePath("mein Modell ß.gsir"), modelNaming(name.toStdString()));
        QProcess shell;
        shell.setWorkingDirectory(folder.path());
        shell.setProcessChannelMode(QProcess::MergedChannels);
        shell.start("sh", {"-ec",
                           "export LC_ALL=de_DE.UTF-8; \"$0\" mein*.gsir --apply-passes cleanup --tolerance 0.5 "
                           "--print --report r.json --render 'é.svg' "
                           "--run out --save-reproducer fault --save-workspace w.graphstep -o 'ü ö.tflite'; \"$0\" "
                           "w.graphstep --diff 'ü ö.tflite' --render d.dot",
                           GRAPHSTEP_PROGRAM});
        shell.waitForFinished();
        const QByteArray output = shell.readAll();
        QVERIFY2(shell.exitCode() == 0, output);
        QVERIFY(
            std::ranges::none_of(QString(output), [](QChar letter) { return letter != '\n' && !letter.isPrint(); }));
        QVERIFY(modelAt(folder.filePath("ü ö.tflite")).findValue(name.toStdString() + 'y'));
        QVERIFY(QJsonDocument::fromJson(contentsOf(folder.filePath("r.json"))).isObject());
        QXmlStreamReader svg(contentsOf(folder.filePath("é.svg")));
        while (!svg.atEnd())
            QVERIFY(svg.readNext() != QXmlStreamReader::Invalid && svg.name() != u"b");
        for (QDirIterator files(outer.path(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
            QVERIFY(files.next().startsWith(folder.path()));
    }

    void inTheWindow_data() { addNames(); }
    void inTheWindow() {
        QFETCH(const QByteArray, name);
        const QString shown = toQt(printable(name.left(14).toStdString()));
        Driver ui;
        ui.openText(modelNaming(name.toStdString()));
        GS_CONTAINS(ui.inspected(), shown.left(10));
        ui.clickNode(name.toStdString());
        GS_CONTAINS(ui.inspected(), shown);
        QHelpEvent help(QEvent::ToolTip, ui.placeOf(name.toStdString()), {});
        QCoreApplication::sendEvent(&ui.canvas(), &help);
        GS_CONTAINS(QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText(), shown);
        GS_CONTAINS(
            QTextDocumentFragment::fromHtml(ui.row("neutral-operand").data(Qt::ToolTipRole).toString()).toPlainText(),
            shown);
        ui.document().selectionModel().select({.tensor = ui.document().model().findValue(name.toStdString() + 'k')});
        ui.settle();
        ui.clickLink("Save as .npy…");
        QVERIFY(!ui.find<QLineEdit>("fileNameEdit").text().contains('/'));
        QVERIFY(ui.window().width() <= 1440);
    }

    void everyControlHasAnAccessibleName() {
        Driver ui;
        ui.open("resources/samples/keyword_spotter.gsir");
        QStringList nameless;
        for (QWidget* control : ui.window().findChildren<QWidget*>()) {
            const QAccessibleInterface* face = QAccessible::queryAccessibleInterface(control);
            const bool isLabelled = !control->accessibleName().isEmpty() || !face->text(QAccessible::Name).isEmpty();
            if ((control->focusPolicy() & Qt::TabFocus) != 0 && !control->focusProxy() && !isLabelled &&
                !control->window()->windowFlags().testFlag(Qt::Popup))
                nameless.append(control->metaObject()->className() + QString(" in ") +
                                control->parent()->metaObject()->className());
        }
        QCOMPARE(nameless.join(", "), "");
    }
};
GS_SUITE(NamesTest, "names");

} // namespace gs::test

#include "names_test.moc"
