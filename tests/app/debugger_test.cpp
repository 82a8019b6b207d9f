#include "app/cli/command.h"
#include "core/debugger/command_text.h"
#include "core/debugger/options.h"
#include "core/debugger/workspace/workspace_file.h"
#include "core/formats/npy.h"
#include "tests/support/driver.h"
#include "tests/support/models.h"
#include "tests/support/planted.h"
#include "tests/support/suite.h"
#include "views/panels/step_header.h"
#include "views/panels/text_diff.h"
#include "views/timeline/scrubber.h"
#include "views/timeline/timeline_view.h"

#include <QClipboard>
#include <QInputDialog>
#include <QProcess>
#include <QTemporaryDir>

namespace gs::test {

/// These tests use the window as a debugger.
class DebuggerTest : public QObject {
    Q_OBJECT

    static constexpr const char* spotter = "resources/samples/keyword_spotter.gsir";
    std::optional<Driver> _ui;
    std::optional<QTemporaryDir> _folder;

    QString title() { return _ui->find<views::StepHeader>().title(); }

    /// The result is the exit status, and all that was printed.
    std::pair<int, QString> shell(const QString& command) {
        QProcess process;
        process.setWorkingDirectory(_folder->path());
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start("sh", {"-c", "PATH=$(dirname \"$0\"):$PATH; " + command, GRAPHSTEP_PROGRAM});
        process.waitForFinished();
        return {process.exitCode(), process.readAll()};
    }

    void verifyTheCommandMakesTheExport() {
        _ui->press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        const auto [status, output] = shell(QGuiApplication::clipboard()->text());
        QVERIFY2(status == 0, qPrintable(output));
        QFile::remove(_folder->filePath("window.tflite"));
        _ui->exportHere(_folder->filePath("window.tflite"));
        QVERIFY(contentsOf(_folder->filePath("window.tflite")) ==
                contentsOf(_folder->filePath("keyword_spotter_rewritten.tflite")));
    }

    QStringList tags(std::optional<Side> side) {
        QStringList texts;
        for (const auto& entry : _ui->window().diagramModel().tags(side))
            texts.append(entry.second.text);
        return texts;
    }

private Q_SLOTS:
    void init() {
        _folder.emplace();
        _ui.emplace();
        _ui->open(spotter);
    }
    void cleanup() { _ui.reset(); }

    /// Feed real inputs, run to the first step that differs, save a reproducer, and skip the step.
    void aRewriteBrokeMyAccuracy() {
        Floats audio(120);
        std::iota(audio.begin(), audio.end(), -60.3F);
        const Bytes file =
            joinPieces(orFail(npy::write({{ElementType::Float32, Shape{1, 12, 10}}, Bytes::from(audio)})));
        writeFile(_folder->filePath("it's audio.npy"), file);
        _ui->drop(_folder->filePath("it's audio.npy"));
        _ui->choose({"Passes", "unroll-lstm", "Enabled"});
        // With no tolerance, the rounding of a right rule stands in for a wrong one.
        _ui->choose({"Run", "Tolerance…"});
        QTest::keyClicks(_ui->find<QInputDialog>().focusWidget(), "0\r");
        _ui->settle();
        _ui->clickButton("To difference");
        QCOMPARE(title(), "Step 1 of 6 · mul-into-conv");
        const Verdict verdict = _ui->document().currentStep()->verdict;
        QVERIFY(verdict.isDifferent());

        _ui->choose({"File", "Save reproducer…"});
        _ui->typeFileName(_folder->filePath("fault"));
        _ui->clickButton("OK");
        QCOMPARE(operatorsOf(modelAt(_folder->filePath("fault/region.tflite"))), "CONV_2D MUL");
        const auto [status, output] = shell("fault/reproduce.sh");
        QCOMPARE(status, 1);
        GS_CONTAINS(output, toQt(verdict.reason));

        _ui->press(Qt::Key_F8);
        QCOMPARE(_ui->find<views::StepHeader>().verdictText(), "Skipped");
        verifyTheCommandMakesTheExport();
    }

    void anEditedPipelineIsCopiedAsACommand() {
        _ui->clickRow("remove-reshapes");
        QTest::keyClick(&_ui->find<views::TimelineView>(), Qt::Key_Up, Qt::AltModifier);
        _ui->settle();
        _ui->choose({"Passes", "fold-batchnorm", "Rules", "add-into-depthwise"});
        _ui->choose({"Passes", "Add a pass", "merge-duplicates"});
        _ui->choose({"Passes", "unroll-lstm", "Remove"});
        _ui->press(Qt::Key_F5);
        verifyTheCommandMakesTheExport();
        GS_CONTAINS(
            QGuiApplication::clipboard()->text(),
            "--apply-passes remove-reshapes,fold-batchnorm,merge-duplicates --disable-rules add-into-depthwise -o");
    }

    void aCommandOpensInTheWindow() {
        const cli::Command command = orFail(cli::parseCommand(
            {"graphstep", spotter, "--apply-passes", "cleanup", "--skip", "2", "--stop-after", "3", "--gui"},
            registry()));
        QVERIFY(command.needsWindow());
        _ui->window().opener().open(projectPath(spotter), {command.run});
        _ui->settle();
        QCOMPARE(_ui->document().position(), StepNumber{3});
        GS_CONTAINS(_ui->row("2 add-into-conv").data().toString(), "skipped");
    }

    void everyOptionSurvivesAWorkspaceAndACopiedCommand_data() {
        QTest::addColumn<QString>("checking");
        QTest::addColumn<QString>("excluded");
        QTest::newRow("checked") << "--labels LABELS --min-snr 20 --tolerance 0.5"
                                 << "no-verify";
        QTest::newRow("unchecked") << "--tolerance 0.5 --no-verify"
                                   << "labels min-snr";
    }

    void everyOptionSurvivesAWorkspaceAndACopiedCommand() {
        const QFETCH(QString, checking);
        const QFETCH(QString, excluded);
        const QString data = _ui->scratchFile("audio.npy");
        writeFile(data, joinPieces(orFail(
                            npy::write({{ElementType::Float32, Shape{1, 12, 10}}, Bytes::from(Floats(120, 0.5))}))));
        const QString labels = _ui->scratchFile("labels.npy");
        writeFile(labels,
                  joinPieces(orFail(npy::write({{ElementType::Int32, Shape{1}}, Bytes::from(std::vector{2})}))));
        const QString line =
            "graphstep " + projectPath(spotter) +
            " --apply-passes cleanup,retype-ports --state io --allow-loss --port-type f32 --target tflite --strip "
            "--disable-rules merge-clamps --skip 2,3 " +
            "--apply 9=fuse-activation@y --feed " + data + " " + QString(checking).replace("LABELS", labels);
        std::vector<std::string> words;
        for (const QString& word : (line + " -o out.tflite").split(' '))
            words.push_back(word.toStdString());
        const cli::Command command = orFail(cli::parseCommand(words, registry()));
        const Workspace opened = orFail(openForRequest(*command.model, command.run, registry()));
        const Workspace read = orFail(workspace::read(orFail(workspace::write(opened)), registry()));
        for (const RunOption& option : runOptionTable())
            QVERIFY2(excluded.split(' ').contains(option.flag) || !option.isSameIn(read.branch().plan.options, {}),
                     option.flag);
        QCOMPARE(toQt(commandFor(*command.model, *opened.original, opened.branch().plan, {})), line);
    }

    void theOldBranchStaysReachable() {
        _ui->press(Qt::Key_F5);
        const std::string whole = textOf(_ui->document().model());
        _ui->clickRow("7 mul-into-depthwise");
        _ui->chooseInContext("7 mul-into-depthwise", "Skip");
        QCOMPARE(title(), "Step 7 of 9 · mul-into-depthwise");
        _ui->clickRow("As opened");
        QVERIFY(!_ui->document().currentStep()->isSkipped);
        _ui->press(Qt::Key_F5);
        QCOMPARE(textOf(_ui->document().model()), whole);
    }

    void finishingStepsAreKept() {
        _ui->press(Qt::Key_F11);
        verifyTheCommandMakesTheExport();
        _ui->clickButton("OK");
        _ui->clickRow("Finished for window.tflite");
        _ui->press(Qt::Key_F5);
        QCOMPARE(title(), "Result");
        QCOMPARE(_ui->document().position(), StepNumber{4});
        verifyTheCommandMakesTheExport();
        GS_CONTAINS(QGuiApplication::clipboard()->text(), "unroll-lstm:1,finish-cells");
    }

    void breakpointsStopARun() {
        _ui->clickRow("3 lstm-cell-into-gates");
        _ui->press(Qt::Key_F9);
        _ui->chooseInContext("6 add-into-conv", "Break at each add-into-conv");
        _ui->clickRow("fold-batchnorm");
        _ui->press(Qt::Key_F9);
        _ui->clickRow("Original");
        _ui->press(Qt::CTRL | Qt::Key_0);
        _ui->clickNode("block/out");
        _ui->press(Qt::Key_F9);
        _ui->clickNode("image");
        _ui->clickLink("Break", 2);
        for (const std::size_t expected : {3, 5, 6, 8, 9, 10}) {
            _ui->press(Qt::Key_F5);
            QCOMPARE(toCount(_ui->document().position()), expected);
        }
        _ui->clickRow("Any Reshape");
        QCOMPARE(_ui->document().breakpoints().size(), 4U);
    }

    void aFailedCheckStopsARun() {
        static const Pass mistake{"mistake", "", {&planted::mulThroughRelu}};
        _ui->document().changePlan({{{pipelineOf("unroll-lstm")[0]}, {&mistake}, {pipelineOf("cleanup")[0]}}},
                                   "With a mistake");
        _ui->choose({"Run", "Break on a failed check"});
        _ui->press(Qt::Key_F5);
        GS_CONTAINS(title(), "mul-through-relu");
    }

    void anyTwoPointsAreCompared() {
        QTest::keyClick(&_ui->find<views::Scrubber>(), Qt::Key_End);
        _ui->settle();
        _ui->clickRow("8 add-into-depthwise", Qt::ShiftModifier);
        QCOMPARE(title(), "Steps 9 to 10 of 10, as one change");
        _ui->chooseInContext("fold-batchnorm", "Show as one change");
        QCOMPARE(title(), "Steps 5 to 8 of 10, as one change");
        QCOMPARE(std::ranges::count(_ui->diagramModel().diagram(Side::Before).boxes, views::Mark::Removed,
                                    &views::Box::mark),
                 4);
    }

    void matchesAreMarked() {
        _ui->clickRow("5 mul-into-conv");
        QCOMPARE(tags(Side::Before), (QStringList{"producer", "Mul with gamma", "Add with beta"}));
        _ui->clickRow("Original");
        QCOMPARE(tags({}), QStringList{"next: sequence"});
        _ui->clickRow("fold-batchnorm");
        QCOMPARE(tags({}), (QStringList{"✓ mul-into-conv", "✓ mul-into-depthwise", "✕ mul-into-conv"}));
        GS_CONTAINS(_ui->inspected(), "multiply-adds");
    }

    void whyNotHereAnswersAndApplies() {
        _ui->press(Qt::CTRL | Qt::Key_0);
        _ui->clickNode("head/scaled");
        GS_CONTAINS(_ui->inspected(), "mul-into-conv at the Conv2D: its RELU runs before the Mul.");
        _ui->clickLink("the Conv2D");
        QVERIFY(_ui->inspected().startsWith("Conv2D\nhead/conv"));
        GS_CONTAINS(_ui->inspected(), "mul-into-conv: its RELU runs before the Mul.");
        _ui->clickNode("block/depthwise");
        _ui->clickLink("Apply");
        QCOMPARE(title(), "Step 1 of 10 · mul-into-depthwise");
        _ui->press(Qt::Key_F5);
        _ui->clickNode("head/scaled");
        _ui->clickLink("the Conv2D");
        QCOMPARE(title(), "Result");
        verifyTheCommandMakesTheExport();
    }

    void eachTrapHasItsOwnReason() {
        QSet<QString> reasons;
        for (const char* trap : {"conv_has_relu", "width_axis", "before_same_conv", "int8"}) {
            const QString path = projectPath(QString("tests/data/traps/batchnorm_%1.tflite").arg(trap));
            _ui->open(path);
            const QString reason = toQt(_ui->document().results().at(0).misses.at(0).reason);
            _ui->clickRow(reason.mid(1));
            GS_CONTAINS(_ui->inspected(), reason);
            GS_CONTAINS(shell("graphstep " + path + " --explain fold-batchnorm").second, reason);
            GS_CONTAINS(
                shell("graphstep " + path + " --apply-passes cleanup --report r.json >/dev/null; cat r.json").second,
                reason);
            reasons.insert(reason);
        }
        QCOMPARE(reasons.size(), 4);
    }

    void originsAreLinks() {
        _ui->clickRow("6 add-into-conv");
        _ui->clickNode("stem/out");
        GS_CONTAINS(_ui->inspected(), "Made in step 6 from Conv2D stem/conv, Mul stem/scaled and Add stem/out.");
        _ui->clickLink("Mul stem/scaled");
        QCOMPARE(title(), "Original");
        GS_CONTAINS(_ui->inspected(), "In step 5 and step 6 it becomes Conv2D.");
    }

    void twoFilesAreCompared() {
        writeFile(_folder->filePath("next.gsir"), contentsOf(spotter)
                                                      .replace("[0.9, 1.2,", "[0.91, 1.2,")
                                                      .replace("SOFTMAX(logits) beta=1", "LOGISTIC(logits)"));
        _ui->choose({"File", "Compare…"});
        _ui->typeFileName(_folder->filePath("next.gsir"));
        QCOMPARE(title(), "keyword_spotter.gsir → next.gsir");
        QCOMPARE(_ui->find<views::StepHeader>().subtitle(), "1 added · 1 changed · 1 removed");
        GS_CONTAINS(_ui->find<views::StepHeader>().verdictText(), "Numbers differ");
        _ui->clickRow("stem/gamma");
        QVERIFY(_ui->inspected().startsWith("Mul\nstem/scaled"));
        _ui->clickRow("As opened");
        QCOMPARE(title(), "Original");
        _ui->press(Qt::Key_F11);
        GS_CONTAINS(title(), "lstm-into-cells");
    }
};
GS_SUITE(DebuggerTest, "debugger");

} // namespace gs::test

#include "debugger_test.moc"
