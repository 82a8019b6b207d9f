#include "core/language/rule_file.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"
#include "views/learn/lesson.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace gs::test {

/// What the README and the manual show must work.
class ManualTest : public QObject {
    Q_OBJECT

    static QStringList pages() { return filesIn("docs").filter(".md") << projectPath("README.md"); }

    static QStringList blocksIn(const QString& page, const QString& fence) {
        QStringList blocks;
        const QString mark = fence.left(fence.lastIndexOf('`') + 1);
        const QRegularExpression block("\n\n" + fence + "\n(.*?)\n" + mark + '\n',
                                       QRegularExpression::DotMatchesEverythingOption);
        for (const QRegularExpressionMatch& match : block.globalMatch(contentsOf(page)))
            blocks.append(match.captured(1));
        return blocks;
    }

    static void furnish(const QTemporaryDir& folder) {
        for (const QString& sample : filesIn("resources/samples"))
            QFile::copy(sample, folder.filePath(QFileInfo(sample).fileName()));
        QFile::link(projectPath("resources"), folder.filePath("resources"));
        QFile::link(QFileInfo(GRAPHSTEP_PROGRAM).path(), folder.filePath("build"));
        QFile::copy(projectPath("tests/data/graphdef/tiny_cnn.pb"), folder.filePath("frozen.pb"));
    }

private Q_SLOTS:
    void commandsEndAsTheySay() {
        int count = 0;
        for (const QString& page : pages()) {
            const QTemporaryDir folder;
            furnish(folder);
            for (const QString& line : blocksIn(page, "```sh").join('\n').split('\n').filter("graphstep ")) {
                QProcess shell;
                shell.setWorkingDirectory(folder.path());
                shell.start("sh", {"-c", "PATH=build:$PATH; " + line});
                shell.waitForFinished();
                QVERIFY2(shell.exitCode() == (line.contains("# exits 1") ? 1 : 0),
                         qPrintable(line + '\n' + shell.readAllStandardError()));
                ++count;
            }
        }
        QVERIFY(count >= 15);
    }

    void examplesParse() {
        const QStringList rules = blocksIn("docs/rules.md", "```");
        QCOMPARE(rules.size(), 3);
        QVERIFY(language::rulesFrom(rules.join('\n').toStdString()));
        QVERIFY(learn::parseLesson(blocksIn("docs/lessons.md", "````").at(0).toUtf8(), registry()));
        QCOMPARE(operatorsOf(modelOf(blocksIn("docs/text-form.md", "```").at(0).toStdString())), "CONV_2D MUL");
    }

    void theWholeRuleIsTheRealOne() {
        const QString sources = contentsOf("passes/tidy/activations.cpp") + contentsOf("tests/passes/cases/tidy.cases");
        const QStringList quotes =
            blocksIn("docs/architecture.md", "```cpp") + blocksIn("docs/architecture.md", "```cases");
        QCOMPARE(quotes.size(), 4);
        for (const QString& quote : quotes)
            QVERIFY2(sources.contains(quote), qPrintable(quote));
    }

    void linksLeadSomewhere() {
        const QRegularExpression link("\\]\\(([^)#]*)#?([^)]*)\\)");
        for (const QString& page : pages()) {
            for (const QRegularExpressionMatch& match : link.globalMatch(contentsOf(page))) {
                const QString target =
                    match.captured(1).isEmpty() ? page : QFileInfo(page).dir().filePath(match.captured(1));
                QVERIFY2(QFile::exists(target), qPrintable(page + match.captured()));
                QVERIFY2(match.captured(2).isEmpty() || QString(contentsOf(target))
                                                            .toLower()
                                                            .remove('\'')
                                                            .remove('?')
                                                            .replace(' ', '-')
                                                            .contains("#-" + match.captured(2) + '\n'),
                         qPrintable(page + match.captured()));
            }
        }
    }
};
GS_SUITE(ManualTest, "manual");

} // namespace gs::test

#include "manual_test.moc"
