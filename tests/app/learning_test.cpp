#include "tests/support/driver.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"
#include "views/learn/code_editor.h"
#include "views/learn/verbs.h"
#include "views/panels/rule_page.h"
#include "views/panels/rule_sketch.h"

#include <QApplication>
#include <QLabel>
#include <QTabBar>
#include <QTextBrowser>

namespace gs::test {

/// These tests try lessons, the playground, and rules of one's own in the window.
class LearningTest : public QObject {
    Q_OBJECT

    std::optional<Driver> _ui;

    learn::LessonPanel& panel() { return _ui->window().classroom().lessonPanel(); }
    QString findings() { return _ui->find<QTextBrowser>("Findings").toPlainText(); }

    void retype(const QString& old, const QString& now) {
        auto& editor = _ui->find<views::CodeEditor>("Rules");
        editor.moveCursor(QTextCursor::End);
        QVERIFY(editor.find(old, QTextDocument::FindBackward | QTextDocument::FindCaseSensitively));
        QTest::keyClicks(&editor, now);
        _ui->settle();
    }

    static app::MainWindow* otherWindow(const app::MainWindow& own) {
        for (QWidget* widget : QApplication::topLevelWidgets())
            if (auto* window = qobject_cast<app::MainWindow*>(widget); window && window != &own)
                return window;
        return nullptr;
    }

private Q_SLOTS:
    void init() { _ui.emplace(); }
    void cleanup() {
        delete otherWindow(_ui->window());
        _ui.reset();
    }

    void eachTaskIsOpenAtItsStartAndMetByItsSolution() {
        QCOMPARE(learn::loadCourse(registry()).size(), 11U);
        _ui->clickButton("1. Reading a graph");
        for (const learn::Lesson& lesson : learn::loadCourse(registry())) {
            QCOMPARE(panel().lesson()->title, lesson.title);
            QVERIFY(!learn::isDone(lesson));
            for (const learn::Task& task : lesson.tasks) {
                QVERIFY2(!panel().isMet() && !task.conclusion.isEmpty(), qPrintable(task.title));
                _ui->clickButton("Hint");
                GS_CONTAINS(_ui->find<QTextBrowser>("Lesson text").toPlainText(), "Hint: ");
                _ui->clickButton("Show me");
                QVERIFY2(QTest::qWaitFor([&] { return panel().isMet(); }), qPrintable(task.title));
                _ui->clickButton(&task == &lesson.tasks.back() ? "Finish" : "Next task");
            }
            QVERIFY(learn::isDone(lesson));
        }
        QVERIFY(_ui->find<learn::Playground>().isVisible() && !panel().isVisible());
    }

    void aTeachersLessonIsReadFromAFile() {
        const QByteArray lesson =
            "# <b>Mine</b>\n## Click it\n```gsir\ngraph main(x: f32[1]) -> (y) {\n  y = TANH(x)\n}\n```\n"
            "check: selected y\nsolution: select y\nthen: Well\n  done.\n";
        writeFile(_ui->scratchFile("mine.gslesson"),
                  "\xef\xbb\xbf" + QByteArray(lesson).replace("\n", "\r\n\r\n").replace("  ", "\t"));
        _ui->drop(_ui->scratchFile("mine.gslesson"));
        _ui->clickNode("y");
        GS_CONTAINS(_ui->find<QTextBrowser>("Lesson text").toPlainText(), "Done. Well done.");
        const auto errorWith = [&](const char* old, const char* now) {
            return learn::parseLesson(QByteArray(lesson).replace(old, now), registry()).error().message;
        };
        QCOMPARE(errorWith("check: selected", "check: selcted"),
                 "8: there is no \"selcted\" here. Did you mean selected?");
        QCOMPARE(errorWith("check:", "chek:"), "8: there is no key chek. Did you mean check?");
        QCOMPARE(errorWith("solution: select y", ""), "2: the task needs a check and a solution");
        GS_CONTAINS(errorWith("TANH", "TANG"), "5: there is no operator TANG");
    }

    void thePlaygroundFollowsTheTyping() {
        _ui->clickButton("Open the playground");
        QCOMPARE(_ui->diagramModel().tags({}).begin()->second.text, "✓ square");
        retype("SQUARE", "SQUAER");
        GS_CONTAINS(_ui->find<QLabel>("refusal").text(), "Line 4: there is no operator SQUAER. Did you mean SQUARE?");
        QCOMPARE(_ui->find<views::CodeEditor>("Rules").extraSelections().at(1).cursor.selectedText(), "SQUAER");
        QVERIFY(_ui->diagramModel().tags({}).empty());

        retype("SQUAER", "logi");
        for (int count = 0; count < 3; ++count)
            QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Down);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
        _ui->settle();
        GS_CONTAINS(findings(), "square is wrong at \"y\". A counterexample:");
        for (const char* row : {"\nactive\n", "\ny before\n", "\ny after\n"})
            GS_CONTAINS(findings(), row);
        _ui->clickButton("Save as a file…");
        _ui->typeFileName(_ui->scratchFile("mine.gsrule"));
        GS_CONTAINS(QString(contentsOf(_ui->scratchFile("mine.gsrule"))), "y = LOGISTIC(x)");
    }

    void aSelectionGoesToAPlaygroundInAnotherWindow() {
        _ui->open("tests/data/traps/batchnorm_conv.tflite");
        _ui->press(Qt::CTRL | Qt::Key_A);
        _ui->press(Qt::CTRL | Qt::SHIFT | Qt::Key_P);
        app::MainWindow* other = otherWindow(_ui->window());
        QCOMPARE(operatorsOf(other->document().model()), "CONV_2D MUL ADD");
        GS_CONTAINS(other->classroom().playground().texts().graph, "random(");
        QVERIFY(!_ui->document().isForStudy());
    }

    void aRuleFileIsLoadedExplainedAndReloaded() {
        const QByteArray rules = contentsOf("tests/data/released/version_1.gsrule");
        writeFile(_ui->scratchFile("algebra.gsrule"), rules);
        _ui->open("tests/data/examples/arithmetic.gsir");
        _ui->choose({"Passes", "fuse-activations", "Remove"});
        _ui->drop(_ui->scratchFile("algebra.gsrule"));
        _ui->chooseInContext("2 square", "Break at each square");
        _ui->clickRow("1 divide-by-constant");
        _ui->clickTab("Rule");
        GS_CONTAINS(_ui->find<views::RulePage>().findChild<QLabel*>("muted")->text(),
                    "constant(c)\n•  dtype(x) == f32");
        writeFile(_ui->scratchFile("algebra.gsrule"), QByteArray(rules).replace("SQUARE", "ABS"));
        QTRY_COMPARE(_ui->document().branch().label, "Reloaded algebra");
        _ui->press(Qt::Key_F5);
        QVERIFY(_ui->document().currentStep()->verdict.fails());
    }

    void theRuleTabHasTheGuardsOfOneRule() {
        _ui->openText("graph main(x: f32[4]) -> (y) {\n y = tf.Relu(x)\n}");
        _ui->press(Qt::Key_F11);
        QCOMPARE(_ui->document().currentStep()->name(), "lower-relu");
        _ui->clickTab("Rule");
        const QString guards = _ui->find<views::RulePage>().findChild<QLabel*>("muted")->text();
        QCOMPARE(guards.count(u'•'), std::ssize(ruleNamed("lower-relu").guards));
        QVERIFY(!guards.contains("NCHW"));
    }

    void theReleasedLessonOpensWhole() {
        _ui->drop("tests/data/released/version_1.gslesson");
        QCOMPARE(panel().lesson()->title, "Write your own rule");
        QCOMPARE(panel().lesson()->tasks.size(), 4U);
        const Result<learn::Lesson> later =
            learn::parseLesson(contentsOf("tests/data/released/release_0_2.gslesson"), registry());
        QCOMPARE(orFail(later).tasks.size(), 4U);
    }

    void theRuleTabLeadsToTheLesson() {
        _ui->open("tests/data/traps/batchnorm_depthwise_multiplier2.tflite");
        _ui->press(Qt::Key_F11);
        _ui->clickTab("Rule");
        auto& page = _ui->find<views::RulePage>();
        GS_CONTAINS(page.findChild<QLabel*>("muted")->text(), "•  its RELU runs before the Mul");
        GS_CONTAINS(static_cast<views::RuleSketch*>(page.findChild<QWidget*>("sketch"))->textOf(Side::Before),
                    "DepthwiseConv2D → Mul");
        _ui->clickButton("Lesson: Folding into a convolution");
        QCOMPARE(otherWindow(_ui->window())->classroom().lessonPanel().lesson()->title, "Folding into a convolution");
    }
};
GS_SUITE(LearningTest, "learning");

} // namespace gs::test

#include "learning_test.moc"
