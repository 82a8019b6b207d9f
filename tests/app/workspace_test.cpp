#include "core/debugger/workspace/workspace_file.h"
#include "core/edit/problems.h"
#include "core/formats/zip.h"
#include "tests/passes/random_graph.h"
#include "tests/support/driver.h"
#include "tests/support/models.h"
#include "tests/support/planted.h"
#include "tests/support/random_edit.h"
#include "tests/support/suite.h"

#include <QProcess>

#include <csignal>

namespace gs::test {

class WorkspaceTest : public QObject {
    Q_OBJECT

    static constexpr const char* sample = "tests/data/released/version_1.graphstep";

    static void begin(Debugger& debugger, Model model, const Pass* pass) {
        debugger.load(Workspace::forModel({std::move(model)}, "model.gsir", {{{pass}}}));
    }

    static Result<Workspace> readWorkspace(const Bytes& file) { return workspace::read(file, registry()); }

    /// The result tells whether the action was an edit.
    static bool actAtRandom(Debugger& debugger, Random& random) {
        bool isEdit = false;
        if (const std::uint64_t choice = random.below(10); choice < 2)
            debugger.seek(StepNumber{random.below(debugger.stepCount() + 1)});
        else if (choice < 4)
            choice == 2 ? debugger.undo() : debugger.redo();
        else if (Result<Edit> edit = randomEdit(debugger.model(), random); (isEdit = edit.has_value()))
            debugger.make(std::move(*edit));
        return isEdit;
    }

    static Bytes withEntry(const Bytes& file, std::string_view name, const std::function<void(std::string&)>& change) {
        const ZipReader zip = orFail(ZipReader::open(file));
        std::vector<ZipMember> members;
        for (const ZipReader::Entry& entry : zip.entries()) {
            std::string contents(orFail(zip.extract(entry.name, limits::mebibyte)).view());
            if (entry.name == name)
                change(contents);
            members.push_back({entry.name.c_str(), {Bytes::from(std::move(contents))}, false});
        }
        return orFail(zipOf(members));
    }

private Q_SLOTS:
    void randomWorkStaysValidReopensAndUndoes() {
        std::size_t edits = 0;
        for (int seed = 0; seed < std::max(12, qEnvironmentVariableIntValue("GRAPHSTEP_SEEDS")); ++seed) {
            Random random(seed);
            const Model original =
                seed % 4 == 0 ? modelAt("resources/samples/keyword_spotter.gsir") : modelOf(randomGraph(random));
            Debugger debugger(registry());
            begin(debugger, original, pipelineOf(seed % 4 == 0 ? "unroll-lstm" : "cleanup")[0]);
            for (int count = 0; count < 80; ++count) {
                edits += actAtRandom(debugger, random) ? 1 : 0;
                // Reading checks the whole structure. It takes no conflict of types.
                if (edit::problemsIn(debugger.model(), original).empty())
                    QCOMPARE(textOf(modelOf(textOf(debugger.model()))), textOf(debugger.model()));
                QVERIFY2(!debugger.findStep([](const Step& step) { return step.verdict.fails(); }),
                         qPrintable(QString::number(seed)));
            }
            const Bytes saved = orFail(workspace::write(debugger.workspace()));
            Debugger reopened(registry());
            reopened.load(orFail(readWorkspace(saved)));
            QCOMPARE(textOf(reopened.model()), textOf(debugger.model()));
            QVERIFY(orFail(workspace::write(reopened.workspace())) == saved);
            while (reopened.canUndo())
                reopened.undo();
            QVERIFY(bytesOf(reopened.model(), Format::TFLite) == bytesOf(original, Format::TFLite));
        }
        QVERIFY(edits > 250);
    }

    void stepsOpenWithoutTheirRule() {
        static const Pass mistake{"mistake", "", {&planted::mulThroughRelu}};
        Debugger debugger(registry());
        begin(debugger, modelAt("tests/data/traps/batchnorm_conv_has_relu.tflite"), &mistake);
        debugger.seek(StepNumber{1});
        Debugger reopened(registry());
        reopened.load(orFail(readWorkspace(orFail(workspace::write(debugger.workspace())))));
        QCOMPARE(operatorsOf(reopened.model()), "CONV_2D ADD");
        QVERIFY(reopened.currentStep()->verdict.fails());
    }

    void theReleasedSampleOpensWhole() {
        Driver ui;
        ui.open(sample);
        const Debugger& debugger = ui.document();
        QCOMPARE(operatorsOf(debugger.model()), "CONV_2D");
        QCOMPARE(debugger.currentStep()->name(), "add-into-conv");
        QCOMPARE(debugger.breakpoints().size(), 1U);
        QCOMPARE(debugger.plan().options.feed.size(), 1U);
        QVERIFY(ui.diagramModel().viewpoint().mode == ViewMode::Overlay);
        ui.clickRow("Compared with");
        QVERIFY(!debugger.comparison()->distinctions.empty());
        ui.clickRow("As opened");
        QVERIFY(bytesOf(debugger.model(), Format::TFLite) ==
                bytesOf(modelAt("tests/data/traps/batchnorm_conv_has_relu.tflite"), Format::TFLite));
    }

    void theSampleOfVersion2OpensWhole() {
        Driver ui;
        ui.open("tests/data/released/version_2.graphstep");
        const Debugger& debugger = ui.document();
        QCOMPARE(textOf(*debugger.original()), textOf(modelAt("tests/data/released/release_0_2.gsir")));
        QCOMPARE(operatorsOf(debugger.model()), "FULLY_CONNECTED");
        QCOMPARE(debugger.model()[debugger.model().findValue("scores")].type.element, ElementType::Int8);
        const RunOptions& options = debugger.plan().options;
        QCOMPARE(options.target->name, "old-board");
        QCOMPARE(options.leastSnr, 20);
        QVERIFY(options.allowsLoss);
        QVERIFY(debugger.findStep([](const Step& step) { return step.calibration != nullptr; }));
    }

    void aNewerOrDamagedFileGetsAnError() {
        const Bytes file = Bytes::from(contentsOf(sample));
        GS_CONTAINS(
            readWorkspace(withEntry(file, "graphstep.json", [](std::string& label) { label = "{\"version\": 99}"; }))
                .error()
                .message,
            "version 99, from a newer Graphstep");
        QVERIFY(!readWorkspace(file.slice(0, file.size() / 2)));
        Random random(1);
        int refused = 0;
        for (int count = 0; count < std::max(600, qEnvironmentVariableIntValue("GRAPHSTEP_SEEDS")); ++count) {
            const Result<Workspace> read = readWorkspace(withEntry(file, "workspace.cbor", [&](std::string& bytes) {
                // Small numbers are ids, kinds and counts.
                const auto place = std::find_if(bytes.begin() + static_cast<std::ptrdiff_t>(random.below(bytes.size())),
                                                bytes.end(), [](unsigned char byte) { return byte < 24; });
                *std::min(place, bytes.end() - 1) = static_cast<char>(random.below(24));
            }));
            refused += read ? 0 : 1;
            Debugger debugger(registry());
            for (std::size_t branch = 0; read && branch < read->branches.size(); ++branch) {
                branch == 0 ? debugger.load(*read) : debugger.switchTo(BranchId(branch));
                debugger.seek(StepNumber{debugger.stepCount()});
                GS_CONTAINS(textOf(debugger.model()), "graph");
            }
        }
        QVERIFY(refused > 100);
    }

    void endlessNestingIsRefused() {
        // Each of these bytes opens an array of one element.
        const auto nest = [](std::string& bytes) { bytes.assign(500'000, '\x81'); };
        const Result<Workspace> read =
            readWorkspace(withEntry(Bytes::from(contentsOf(sample)), "workspace.cbor", nest));
        QVERIFY(!read);
        GS_CONTAINS(read.error().message, "damaged");
    }

    void aKillLosesNothing_data() {
        QTest::addColumn<QString>("moment");
        for (const char* moment : {"amidAnEdit", "amidASave"})
            QTest::newRow(moment) << moment;
    }
    void aKillLosesNothing() {
        QFETCH(const QString, moment);
        const QString folder = qEnvironmentVariable("XDG_DATA_HOME");
        const QString path = folder + "/work.graphstep";
        orFail(workspace::save(
            orFail(workspace::open(projectPath("tests/data/traps/batchnorm_conv_has_relu.tflite").toStdString(),
                                   registry())),
            path.toStdString()));
        const QByteArray old = contentsOf(path);
        QProcess victim;
        victim.start("env", {"GRAPHSTEP_TEST_DATA=" + folder, "TMPDIR=" + folder,
                             QCoreApplication::applicationFilePath(), "victim", moment});
        victim.waitForFinished();
        QVERIFY2(victim.exitStatus() == QProcess::CrashExit && victim.exitCode() == SIGKILL, victim.readAll());
        QVERIFY(contentsOf(path) == old);

        Driver ui;
        ui.window().recovery().offer();
        ui.clickButton("Recover");
        QCOMPARE(operatorsOf(ui.document().model()), "CONV_2D ADD");
        GS_CONTAINS(ui.window().windowTitle(), "*");
    }
};
GS_SUITE(WorkspaceTest, "workspace");

} // namespace gs::test

#include "workspace_test.moc"
