#include "app/cli/help.h"
#include "core/formats/npy.h"
#include "tests/support/models.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QXmlStreamReader>

namespace gs::test {

/// These tests run the real program, in a folder of its own.
class CommandLineTest : public QObject, private Shell {
    Q_OBJECT

private Q_SLOTS:
    void init() {
        startAfresh();
        writeFile(at("sample.gsir"), contentsOf("resources/samples/keyword_spotter.gsir"));
        writeFile(at("sub.gsir"), "graph main(a: f32[2], b: f32[2]) -> (y) { y = SUB(a, b) }");
        writeFile(at("custom.tflite"), contentsOf("tests/data/converted/lstm_dynamic_batch_flex.tflite"));
        writeFile(at("empty.tflite"), "");
        writeFile(at("old.tflite"), "the old file");
        writeArray("three.npy", {1, 2, 3});
    }

    void picturesNeedNoDisplayAndKeepNamesAsText() {
        writeFile(at("odd.gsir"), "graph main(\"<b>&x\\\"];\": f32[2]) -> (y) { y = TANH(\"<b>&x\\\"];\") }");
        for (const QString suffix : {"svg", "png", "pdf", "dot"})
            QCOMPARE(graphstep("odd.gsir --render out." + suffix).status, 0);
        QStringList texts;
        QXmlStreamReader svg(contentsOf(at("out.svg")));
        while (!svg.atEnd())
            if (svg.readNext() == QXmlStreamReader::StartElement && svg.name() == u"text")
                texts.append(svg.readElementText());
        QVERIFY(!svg.hasError());
        QVERIFY2(texts.contains("<b>&x\"];") && texts.contains("Tanh"), qPrintable(texts.join('|')));
        GS_CONTAINS(QString(contentsOf(at("out.dot"))), "label=\"<b>&amp;x\\\"];\"");
        QVERIFY(QImage(at("out.png")).height() > 200);
        QVERIFY(contentsOf(at("out.pdf")).startsWith("%PDF") && contentsOf(at("out.pdf")).contains("/FontName"));
        GS_CONTAINS(graphstep("odd.gsir --render out.gif").err, ".svg, .png, .pdf or .dot");
    }

    void aPictureShowsTheDiffInAnyLocale() {
        const QString fold = "sample.gsir --apply-passes fold-batchnorm -o folded.tflite --render ";
        QCOMPARE(graphstep(fold + "plain.svg").status, 0);
        QCOMPARE(graphstep(fold + "german.svg", "LC_ALL=de_DE.UTF-8").status, 0);
        QVERIFY(contentsOf(at("plain.svg")) == contentsOf(at("german.svg")));
        QCOMPARE(contentsOf(at("plain.svg")).count("<title>Removed</title>"), 4);
        QCOMPARE(graphstep("sample.gsir --diff folded.tflite --render diff.svg").status, 1);
        QCOMPARE(contentsOf(at("diff.svg")).count("<title>Removed</title>"), 4);
    }

    void aLargePngIsScaledDownWithANotice() {
        std::string chain;
        for (int index = 0; index < 600; ++index)
            chain += fmt::format("t{} = TANH(t{})\n", index + 1, index);
        writeFile(at("long.gsir"), "graph main(t0: f32[1]) -> (t600) {\n" + QByteArray::fromStdString(chain) + '}');
        GS_CONTAINS(graphstep("long.gsir --render long.png").err, "scaled down");
        QCOMPARE(QImage(at("long.png")).height(), 32000);
    }

    void rewritesChecksAndReports() {
        const Ended ended = graphstep("sample.gsir --apply-passes unroll-lstm,fold-batchnorm,remove-reshapes -o "
                                      "out.tflite --report report.json --require-checked");
        QCOMPARE(ended.status, 0);
        QCOMPARE(ended.err, "");
        GS_CONTAINS(ended.out, "State: reset.");
        GS_CONTAINS(ended.out, "the original was reset between invocations");
        GS_CONTAINS(ended.out, "its RELU runs before the Mul");
        GS_CONTAINS(ended.out, "at Conv2D \"head/conv\"");
        QVERIFY(operatorsOf(modelAt(at("out.tflite")))
                    .startsWith("RESHAPE CONV_2D DEPTHWISE_CONV_2D CONV_2D MUL RESHAPE UNPACK"));

        const QJsonObject json = report();
        QCOMPARE(json["version"], 1);
        QCOMPARE(json["verdict"], "agrees");
        QCOMPARE(json["costs"]["before"]["operators"], 16);
        QCOMPARE(json["passes"][2]["costs"]["after"], json["costs"]["after"]);
        QCOMPARE(json["steps"].toArray().size(), 10);
        for (const auto& [key, value] : {std::pair<const char*, QJsonValue>("number", 5),
                                         {"pass", "fold-batchnorm"},
                                         {"rule", "mul-into-conv"},
                                         {"verdict", "agrees"}})
            QCOMPARE(json["steps"][4][key], value);
        for (const auto& [key, value] : {std::pair("pass", "fold-batchnorm"),
                                         {"rule", "mul-into-conv"},
                                         {"node", "head/scaled"},
                                         {"reason", "its RELU runs before the Mul"}})
            QCOMPARE(json["misses"][0][key], value);
    }

    void cutsAndRenames() {
        const Ended ended =
            graphstep("sample.gsir --inputs stem/out=2x6x5x8 --outputs head/conv,block/out --rename head/conv=features "
                      "--apply-passes fold-batchnorm -o out.tflite");
        QVERIFY2(ended.status == 0, qPrintable(ended.err));
        const std::string text = textOf(modelAt(at("out.tflite")));
        GS_CONTAINS(text, "(stem/out: f32[2,6,5,8]) -> (features, block/out)");
        GS_CONTAINS(text, "features: f32[2,3,3,4] = CONV_2D");
        GS_CONTAINS(graphstep("sample.gsir --outputs stem/ou -o out.tflite").err, "Did you mean stem/out");
        const Ended conflict = graphstep("sample.gsir --inputs audio=1x5 -o old.tflite");
        QCOMPARE(conflict.status, 2);
        GS_CONTAINS(conflict.err, "at the Reshape \"image\"");
        QCOMPARE(contentsOf(at("old.tflite")), "the old file");
    }

    void putsTheChannelsLast() {
        writeFile(at("first.gsir"), "graph main(x: f32[1,2,2,2], plain: f32[1,2,2,2]) -> (y, z) {\n"
                                    "  last = const i32[4] [0, 2, 3, 1]\n  first = const i32[4] [0, 3, 1, 2]\n"
                                    "  t = TRANSPOSE(x, last)\n  s = SOFTMAX(t) beta=1\n  y = TRANSPOSE(s, first)\n"
                                    "  z = CONCATENATION(s, plain) axis=1\n}\n"
                                    "signature run @main(in = x, other = plain) -> (out = y, both = z)");
        QCOMPARE(
            graphstep("--channels-last first.gsir --require-checked -o a.tflite --save-workspace w.graphstep").status,
            0);
        const Model turned = modelAt(at("a.tflite"));
        QCOMPARE(operatorsOf(turned), "SOFTMAX CONCATENATION");
        GS_CONTAINS(textOf(turned), "@main(in = x, other = plain) -> (out = y, both = z)");
        QCOMPARE(graphstep("w.graphstep -o b.tflite").status, 0);
        QVERIFY(contentsOf(at("a.tflite")) == contentsOf(at("b.tflite")));

        QCOMPARE(graphstep("first.gsir --channels-last other,z --require-checked -o c.tflite").status, 0);
        const Model named = modelAt(at("c.tflite"));
        QCOMPARE(toString(named[named.findValue("z")].type), "f32[1,2,2,4]");
        QCOMPARE(operatorsOf(named).count("TRANSPOSE"), 4);
        GS_CONTAINS(graphstep("first.gsir --channels-last s -o d.tflite").err, "neither an input nor an output");
        GS_CONTAINS(graphstep("sub.gsir --channels-last a -o d.tflite").err, "only a port of 3 to 5 axes");
        GS_CONTAINS(graphstep("sample.gsir --channels-last -o d.tflite").err, "is seen to have its channels first");
    }

    void ownRulesRunAndAWrongOneWritesNothing() {
        writeFile(at("m.gsir"), contentsOf("tests/data/examples/arithmetic.gsir"));
        writeFile(at("algebra.gsrule"), contentsOf("tests/data/released/version_1.gsrule"));
        writeFile(at("mistake.gsrule"), contentsOf("tests/data/rules/mistake.gsrule"));
        writeFile(at("six.gsrule"), "rule cap \"\" { match { y = RELU(x) } replace { y = RELU6(x) } }");
        QCOMPARE(graphstep("m.gsir --rules algebra.gsrule --apply-passes algebra --require-checked -o a.tflite "
                           "--save-workspace w.graphstep")
                     .status,
                 0);
        QCOMPARE(operatorsOf(modelAt(at("a.tflite"))), "MUL RELU ADD SQUARE");
        QFile::remove(at("algebra.gsrule"));
        QCOMPARE(graphstep("w.graphstep -o b.tflite").status, 0);
        QVERIFY(contentsOf(at("a.tflite")) == contentsOf(at("b.tflite")));
        for (const auto& [file, rule] : {std::pair("mistake", "add-before-relu"), {"six", "cap"}}) {
            const Ended ended =
                graphstep(QString("m.gsir --rules %1.gsrule -o old.tflite --save-reproducer r").arg(file));
            QCOMPARE(ended.status, 1);
            GS_CONTAINS(ended.err, QString("step 1 (%1,").arg(rule));
            QCOMPARE(contentsOf(at("old.tflite")), "the old file");
            QCOMPARE(graphstep("r/region.tflite --rules r/rules.gsrule").status, 1);
        }
        GS_CONTAINS(graphstep("m.gsir --rules sub.gsir").err, "sub.gsir:1:1: expected \"rule\"");
    }

    void aWorkspaceGivesItsRunsBytes() {
        for (const QString run :
             {"unroll-lstm,cleanup --state io --rename keywords=k", "unroll-lstm --stop-after 2", "cleanup --skip 2"}) {
            QCOMPARE(graphstep("sample.gsir -o a.tflite --save-workspace run.graphstep --apply-passes " + run).status,
                     0);
            QCOMPARE(graphstep("run.graphstep -o b.tflite").status, 0);
            QVERIFY(contentsOf(at("a.tflite")) == contentsOf(at("b.tflite")));
        }
        writeFile(at("bad.graphstep"), contentsOf(at("run.graphstep")).left(900));
        GS_CONTAINS(graphstep("bad.graphstep -o b.tflite").err, "bad.graphstep: the workspace cannot be opened");
    }

    void theSameCommandGivesTheSameBytes() {
        QList<QByteArray> results;
        for (int round = 0; round < 2; ++round) {
            QCOMPARE(
                graphstep(
                    "sample.gsir --apply-passes unroll-lstm,cleanup --state keep -o out.circle --report report.json")
                    .status,
                0);
            results.append(contentsOf(at("out.circle")) + contentsOf(at("report.json")));
        }
        QVERIFY(results[0] == results[1]);
    }

    void aStepThatDiffersIsNamedAndNothingIsWritten() {
        const Ended ended =
            graphstep("sample.gsir --apply-passes fold-batchnorm --tolerance 0 -o old.tflite --report report.json");
        QCOMPARE(ended.status, 1);
        GS_CONTAINS(ended.err, "step 1 (mul-into-conv");
        QCOMPARE(report()["verdict"], "differs");
        QCOMPARE(contentsOf(at("old.tflite")), "the old file");
    }

    void whatWasNotCheckedIsAdmitted() {
        QCOMPARE(graphstep("custom.tflite --apply-passes cleanup --report report.json").status, 0);
        QCOMPARE(report()["verdict"], "not-checked");
        GS_CONTAINS(report()["reason"].toString(), "FlexTensorList");
        QCOMPARE(graphstep("custom.tflite --apply-passes cleanup --require-checked").status, 1);
        QCOMPARE(graphstep("sample.gsir --apply-passes cleanup --no-verify --report report.json").status, 0);
        QCOMPARE(report()["steps"][0]["verdict"], "not-checked");
    }

    void stoppingMidwayFinishesTheCells() {
        const Ended ended = graphstep("sample.gsir --apply-passes unroll-lstm,cleanup --stop-after 2 -o out.tflite");
        QCOMPARE(ended.status, 0);
        GS_CONTAINS(ended.out, "finished first");
        QCOMPARE(operatorsOf(modelAt(at("out.tflite"))).count("SPLIT"), 3);
        QCOMPARE(graphstep("sample.gsir --apply-passes unroll-lstm --stop-after 2 -o out.gsir").status, 0);
        QCOMPARE(operatorsOf(modelAt(at("out.gsir"))).count("LSTM_CELL"), 2);
    }

    void aForbiddenOperatorIsNamedWithItsMiss() {
        const Ended ended = graphstep("sample.gsir --apply-passes cleanup --forbid MUL,WHILE -o old.tflite");
        QCOMPARE(ended.status, 1);
        GS_CONTAINS(ended.err, "a forbidden MUL remains at \"head/scaled\"");
        GS_CONTAINS(ended.err, "its RELU runs before the Mul");
        QCOMPARE(contentsOf(at("old.tflite")), "the old file");
    }

    void runsAModelOnTheUsersData() {
        writeArray("first.npy", {5, 7});
        writeArray("second.npy", {1, 10});
        QCOMPARE(graphstep("sub.gsir --feed b=second.npy --feed first.npy --run results").status, 0);
        const npy::Array result = orFail(npy::read(Bytes::from(contentsOf(at("results/output_0.npy")).toStdString())));
        QCOMPARE(result.data.elements<float>(2), (Floats{4, -3}));
    }

    void guardsARelease() {
        writeFile(at("old.gsir"), contentsOf("tests/data/examples/conv_batchnorm.gsir"));
        writeFile(at("new.gsir"), contentsOf(at("old.gsir")).replace("1.5, 2]", "1.51, 2]"));
        QCOMPARE(graphstep("old.gsir -o release.tflite").status, 0);
        const Ended same = graphstep("old.gsir --diff release.tflite --require-checked");
        QCOMPARE(same.status, 0);
        GS_CONTAINS(same.out, "the same model");
        const Ended drifted = graphstep("release.tflite --diff new.gsir --report report.json");
        QCOMPARE(drifted.status, 1);
        GS_CONTAINS(drifted.out, "\"gamma\" differs in 1 of 4 elements, by at most 0.01");
        QCOMPARE(report()["verdict"], "differs");
        QCOMPARE(report()["differences"][0]["kind"], "changed");
        QCOMPARE(graphstep("custom.tflite --diff custom.tflite").status, 0);
        QCOMPARE(graphstep("custom.tflite --diff custom.tflite --require-checked").status, 1);
    }

    void explainsAPass() {
        const Ended ended = graphstep("sample.gsir --explain fold-batchnorm");
        QCOMPARE(ended.status, 0);
        QCOMPARE(ended.out.count("\napplies "), 4);
        GS_CONTAINS(ended.out, "at Conv2D \"head/conv\", for \"head/scaled\"");
    }

    void everyStepHasAReproducer() {
        for (int step = 1; step <= 10; ++step) {
            QCOMPARE(graphstep(QString("sample.gsir --apply-passes unroll-lstm,cleanup --state io --stop-after %1 "
                                       "--save-reproducer s%1")
                                   .arg(step))
                         .status,
                     0);
            const QString arguments = QString(contentsOf(at(QString("s%1/reproduce.sh").arg(step))))
                                          .section("exec graphstep", 1)
                                          .section("\"$@", 0, 0);
            GS_CONTAINS(graphstep(arguments, QString("cd s%1;").arg(step)).out, "Steps: 1 agree");
        }
    }

    void savesOverItsInput() {
        QCOMPARE(graphstep("sample.gsir --apply-passes fold-batchnorm -o sample.gsir").status, 0);
        QCOMPARE(operatorsOf(modelAt(at("sample.gsir"))).count("ADD"), 0);
    }

    void aFailedWriteLeavesTheOldFile() {
        const Ended ended = graphstep("custom.tflite -o old.tflite", "ulimit -f 4;");
        QCOMPARE(ended.status, 2);
        GS_CONTAINS(ended.err, "old.tflite: cannot be written");
        QCOMPARE(contentsOf(at("old.tflite")), "the old file");
        QCOMPARE(QDir(at({})).entryList({"old*"}).size(), 1);
    }

    void namesCannotSteerTheTerminal() {
        writeFile(at("odd.gsir"),
                  "graph main(x: f32[2]) -> (y) {\n\"\\x1b[2J\" = RESHAPE(x) new_shape=[2]\ny = TANH(\"\\x1b[2J\")\n}");
        const Ended ended = graphstep("odd.gsir --apply-passes cleanup");
        GS_CONTAINS(ended.out, "\\x1b[2J");
        QVERIFY(!ended.out.contains('\x1b'));
    }

    void answers() {
        GS_CONTAINS(graphstep("--version").out, "graphstep " GRAPHSTEP_VERSION);
        const QString help = graphstep("--help").out.section("Look at a model:", 1);
        for (const cli::Flag& flag : cli::allFlags())
            GS_CONTAINS(help, toQt(fmt::format("--{} {}", flag.name, flag.valueName)));
        GS_CONTAINS(graphstep("--list-passes").out, "mul-into-conv");
        GS_CONTAINS(graphstep("sub.gsir --print").out, "= SUB(a, b)");
    }

    void unusableInputExitsWithTwo_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* arguments, const char* message) {
            QTest::newRow(arguments) << arguments << message;
        };
        row("missing.tflite -o old.tflite", "missing.tflite: cannot be read");
        row("missing.tflite", "missing.tflite: cannot be read");
        row("empty.tflite -o old.tflite", "empty.tflite: the file is empty");
        row("three.npy -o old.tflite", "three.npy: this is not a TFLite");
        row("sample.gsir --apply-passes fold-batchnrom -o old.tflite", "Did you mean fold-batchnorm?");
        row("sample.gsir --apply-passes unroll-lstm --disable-rules lstm-cell-into-gates -o old.tflite", "LSTM_CELL");
        row("sample.gsir -o out.h5", "must end in .tflite, .circle, .onnx, .gsir or .cc");
        row("sample.gsir -o nowhere/out.tflite", "nowhere/out.tflite: cannot be written");
        row("sample.gsir --apply-passes cleanup --state forget", "--state is reset, keep or io");
        row("sample.gsir --apply-passes cleanup --forbid CONV", "which is no operator");
        row("sample.gsir --apply 1=mul-into-conv@head/scaled -o old.tflite", "its RELU runs before the Mul");
        row("sample.gsir --apply 2=mul-into-conv@stem/scaled -o old.tflite",
            "--apply names step 2, but the run has 0 steps");
        row("sample.gsir --apply-passes cleanup --disable-rules same-shap", "Did you mean same-shape?");
        row("sample.gsir --diff empty.tflite", "empty.tflite: the file is empty");
        row("sample.gsir --prnit", "Did you mean");
        row("sub.gsir --feed three.npy --run results", "f32[3]");
        row("sub.gsir --feed a=three.npy --run results", "f32[2]");
        row("sample.gsir", "there is no display");
    }
    void unusableInputExitsWithTwo() {
        QFETCH(const QString, arguments);
        QFETCH(const QString, message);
        const Ended ended = graphstep(arguments);
        GS_CONTAINS(ended.err, message);
        QCOMPARE(ended.status, 2);
        QCOMPARE(contentsOf(at("old.tflite")), "the old file");
    }

    void namesMayHaveAnyCaseAndAnyBytes() {
        QCOMPARE(graphstep("sample.gsir --apply-passes cleanup -o OUT.TFLITE --save-workspace W.GRAPHSTEP").status, 0);
        QCOMPARE(graphstep("W.GRAPHSTEP -o \"$(printf 'caf\\351.tflite')\"").status, 0);
        QCOMPARE(graphstep("caf*.tflite --diff OUT.TFLITE").status, 0);
        QVERIFY(std::filesystem::exists(at("").toStdString() + "/caf\351.tflite"));
    }

    void modelsAndReportsGoThroughPipes() {
        const Ended dashed = graphstep("- --apply-passes cleanup --report -", "cat sample.gsir |");
        QCOMPARE(QJsonDocument::fromJson(dashed.out.toUtf8())["verdict"], "agrees");
        GS_CONTAINS(dashed.err, "Whole model: agrees");
        const Ended named = graphstep("sample.gsir --report pipe", "mkfifo pipe; cat pipe &");
        QCOMPARE(named.status, 0);
        QVERIFY(std::filesystem::is_fifo(at("pipe").toStdString()));
        GS_CONTAINS(graphstep("sample.gsir --report /dev/full").err, "/dev/full: cannot be written: No space left");
    }

    void aSkippedCellIsFinishedForAnExport() {
        const Ended ended =
            graphstep("sample.gsir --apply-passes unroll-lstm --skip 2 -o out.tflite --require-checked");
        QVERIFY2(ended.status == 0, qPrintable(ended.err));
        QVERIFY(!operatorsOf(modelAt(at("out.tflite"))).contains("LSTM"));
    }

    void noExportGainsAnOverwrite() {
        writeFile(at("shared.gsir"), QByteArray(R"(graph main(x: f32[1,6]) -> (y, b) {
            k = const f32[] [2]
            order = const i32[2] [1, 0]
            a = TANH(x)
            b = ADD(a, k)
            t = TRANSPOSE(b, order)
            u = MUL(t, k)
            y = TANH(u)
        })"));
        QCOMPARE(graphstep("shared.gsir --apply-passes remove-transposes -o safe.tflite").status, 0);
        QCOMPARE(operatorsOf(modelAt(at("safe.tflite"))), "TANH ADD RESHAPE CONCATENATION MUL TANH");
        QCOMPARE(graphstep("safe.tflite --print").err, "");
        QCOMPARE(graphstep("shared.gsir --apply-passes remove-transposes -o unsafe.gsir").status, 0);
        QCOMPARE(graphstep("unsafe.gsir -o unsafe.tflite").status, 0);
        GS_CONTAINS(graphstep("unsafe.tflite --print").err, "write over \"b\" while it is still needed");
    }

    void aPassMayHaveASpaceInItsName() {
        writeFile(at("my rules.gsrule"), contentsOf("tests/data/released/version_1.gsrule"));
        const Ended ended = graphstep("sample.gsir --rules 'my rules.gsrule' --apply-passes 'my rules, cleanup'");
        QVERIFY2(ended.status == 0, qPrintable(ended.err));
        QVERIFY(ended.out.startsWith("my rules\n"));
    }

    void aCustomOperatorThatTheModelLacksMayBeForbidden() {
        const Ended ended = graphstep("sample.gsir --forbid TFLite_Detection_PostProcess");
        QCOMPARE(ended.status, 0);
        GS_CONTAINS(ended.err, "a custom operator, which this model lacks");
        QCOMPARE(graphstep("sample.gsir --forbid RESHAEP").status, 2);
    }

    void archivesAndOversizedFilesAreNamed() {
        GS_CONTAINS(graphstep("sample.gsir.gz --print", "gzip -k sample.gsir;").err, "this is a gzip file");
        writeFile(at("hands.task"), QByteArray("\0\0PK\3\4hand_detector.tflite", 26));
        GS_CONTAINS(graphstep("hands.task --print").err, "MediaPipe task bundle");
        GS_CONTAINS(graphstep("huge.pb --print", "truncate -s 3G huge.pb;").err, "the limit is 2047 MiB");
    }

    void aRenameIsTheSameWithoutNumbers() {
        QByteArray nested = "graph main(c: bool[], x: f32[1]) -> (y) {\n";
        for (int depth = 0; depth < 60; ++depth)
            nested += QString("y: f32[1] = IF(c, c, x) then_subgraph_index=@g%1 else_subgraph_index=@g%1\n}\n"
                              "graph g%1(c: bool[], x: f32[1]) -> (y) {\n")
                          .arg(depth)
                          .toUtf8();
        writeFile(at("nested.gsir"), nested + "y = NEG(x)\n}\n");
        const Ended ended = graphstep("nested.gsir --rename x=input --require-checked --report report.json");
        QVERIFY2(ended.status == 0, qPrintable(ended.err));
        GS_CONTAINS(ended.out, "Whole model: the same: the operators that remain are unchanged");
        QCOMPARE(report()["compared"], false);
    }

    void aComparisonSeesClampsAndTheOrderOfEffects() {
        writeFile(at("relu.gsir"), QByteArray("graph main(x: f32[1,64]) -> (y) { y = RELU(x) }"));
        writeFile(at("relu6.gsir"), QByteArray("graph main(x: f32[1,64]) -> (y) { y = RELU6(x) }"));
        GS_CONTAINS(graphstep("relu.gsir --diff relu6.gsir").out, "Results: differs");

        const QByteArray start = "graph main(x: f32[2]) -> (y) {\n h: resource[] = VAR_HANDLE() shared_name=\"v\"\n";
        const QByteArray read = " y: f32[2] = READ_VARIABLE(h)\n";
        const QByteArray write = " ASSIGN_VARIABLE(h, x)\n";
        writeFile(at("first.gsir"), start + read + write + "}");
        writeFile(at("second.gsir"), start + write + read + "}");
        const Ended ended = graphstep("first.gsir --diff second.gsir --no-verify");
        QCOMPARE(ended.status, 1);
        GS_CONTAINS(ended.out, "and ran before it");
    }
};
GS_SUITE(CommandLineTest, "command_line");

} // namespace gs::test

#include "command_line_test.moc"
