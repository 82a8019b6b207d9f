#include "core/base/words.h"
#include "core/formats/npy.h"
#include "tests/support/driver.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"
#include "views/canvas/minimap.h"
#include "views/panels/breadcrumb.h"
#include "views/panels/match_list.h"
#include "views/panels/outline_tree.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QStatusBar>
#include <QTableView>

#include <csignal>

namespace gs::test {

/// These tests find their way in a graph, and look into it.
class NavigationTest : public QObject {
    Q_OBJECT

    std::optional<Driver> _ui;

    const views::Diagram& diagram() { return _ui->diagramModel().diagram(); }

    QString selected() {
        const views::Selection& selection = _ui->document().selection();
        const Model& model = _ui->document().model();
        return toQt(selection.node     ? nameOf(model, model[selection.node])
                    : selection.tensor ? model[selection.tensor].name
                                       : "");
    }

    QStringList rowsOf(std::string_view block) {
        QStringList rows;
        for (const views::Card::Row& row : diagram().cards[_ui->box(block).after].rows)
            rows.append((row.label + ' ' + row.value).trimmed());
        return rows;
    }

    void openLstm() {
        _ui->openText("graph main(x: f32[1,12,4]) -> (y) { w = const f32[4,4] random(1)\nb = const f32[4] random(2)\n"
                      "h = var f32[1,4]\nc = var f32[1,4]\n"
                      "y = UNIDIRECTIONAL_SEQUENCE_LSTM(x, w,w,w,w, w,w,w,w, _,_,_, b,b,b,b, _,_, h,c) "
                      "fused_activation_function=TANH }");
    }

    void openDiamond() {
        _ui->openText("graph main(x: f32[2,3]) -> (y) { top = TANH(x)\narm/left = RELU(top)\narm/right = ABS(top)\n"
                      "sum = ADD(arm/left, arm/right)\ny = RESHAPE(sum) new_shape=[3, 2] }");
    }

    /// Its only step is near its end.
    void openChain() {
        std::string chain;
        for (int index = 0; index < 200; ++index)
            chain += fmt::format("t{} = {}(t{}) {}\n", index + 1, index == 180 ? "RESHAPE" : "TANH", index,
                                 index == 180 ? "new_shape=[1]" : "");
        _ui->openText("graph main(t0: f32[1]) -> (t200) {\n" + QByteArray::fromStdString(chain) + '}');
    }

    bool minimapHas(const QColor& colour, std::string_view node, Side side = Side::After) {
        auto& map = _ui->find<views::Minimap>();
        return map.grab().toImage().pixelColor(map.transform().map(_ui->box(node, side).frame.center()).toPoint()) ==
               colour;
    }

private Q_SLOTS:
    void init() { _ui.emplace(); }
    void cleanup() { _ui.reset(); }

    void anUnrolledLayerIsOneCardThenTimestepsThenGates() {
        openLstm();
        _ui->press(Qt::Key_F5);
        _ui->clickButton("Graph");
        QCOMPARE(diagram().boxes.size(), 3U);
        const QString count = toQt(formatCount(_ui->document().model().nodeCount(), "operator"));
        QCOMPARE(rowsOf("Unrolled LSTM"), (QStringList{"12 timesteps", count}));

        _ui->doubleClickNode("Unrolled LSTM");
        QCOMPARE(std::ranges::count_if(diagram().boxes, [](const views::Box& box) { return bool(box.block); }), 12);
        QCOMPARE(rowsOf("t0"), QStringList{"13 operators"});
        _ui->press(Qt::Key_Down);
        GS_CONTAINS(_ui->inspected(), "13 operators, folded into one card");
        _ui->press(Qt::Key_Return);
        GS_CONTAINS(selected(), "/t0/");
        _ui->press(Qt::CTRL | Qt::Key_BracketLeft);
        _ui->press(Qt::CTRL | Qt::Key_BracketLeft);
        QCOMPARE(diagram().boxes.size(), 3U);
    }

    void aBlockFoldsFromTheLabelOfItsBox() {
        openDiamond();
        _ui->choose({"View", "Blocks", "Fold all"});
        QCOMPARE(rowsOf("arm"), QStringList{"2 operators"});
        _ui->doubleClickNode("arm");
        QCOMPARE(diagram().scopes.size(), 1U);
        const QRectF scope = diagram().scopes[0].frame;
        QVERIFY(scope.contains(_ui->box("arm/left").frame) && scope.contains(_ui->box("arm/right").frame));
        const QPoint label = _ui->canvas().transform().map(scope.topLeft() + QPointF(24, 10)).toPoint();
        QTest::mouseClick(&_ui->canvas(), Qt::LeftButton, {}, label);
        _ui->settle();
        QCOMPARE(rowsOf("arm"), QStringList{"2 operators"});
    }

    void theOutlineAndTheMatchesLeadToOperators() {
        openDiamond();
        _ui->clickTab("Outline");
        auto& outline = _ui->find<views::OutlineTree>();
        QCOMPARE(outline.topLevelItem(1)->text(0), "arm");
        outline.topLevelItem(1)->setExpanded(true);
        QTest::mouseClick(outline.viewport(), Qt::LeftButton, {},
                          outline.visualItemRect(outline.topLevelItem(1)->child(1)).center());
        QCOMPARE(selected(), "arm/right");
        _ui->clickNode("sum");
        QCOMPARE(outline.currentItem()->text(0), "Add");

        _ui->press({"Ctrl+F"});
        _ui->type("arm");
        auto& matches = _ui->find<views::MatchList>();
        const QAbstractItemModelTester tester(matches.model());
        QCOMPARE(matches.model()->rowCount(), 2);
        QTest::mouseClick(matches.viewport(), Qt::LeftButton, {},
                          matches.visualRect(matches.model()->index(0, 0)).center());
        QCOMPARE(selected(), "arm/left");
    }

    void backAndForwardRetraceTheSelection() {
        openDiamond();
        for (const char* name : {"top", "sum", "arm/left"})
            _ui->clickNode(name);
        _ui->press({"Alt+Left"});
        QCOMPARE(selected(), "sum");
        _ui->clickButton("Back");
        QCOMPARE(selected(), "top");
        _ui->clickButton("Forward");
        QCOMPARE(selected(), "sum");
        _ui->clickNode("arm/right");
        _ui->press({"Alt+Right"});
        QCOMPARE(selected(), "arm/right");
    }

    void aTraceLightsAllThatLeadsThereOrFollows() {
        openDiamond();
        const auto lit = [&] {
            QStringList names;
            for (const views::BoxId id : diagram().boxes.ids())
                if (_ui->diagramModel().emphasis({}).isLit[id])
                    names.append(toQt(diagram().boxes[id].namesake->name));
            return names.join(' ');
        };
        _ui->clickNode("arm/left");
        _ui->press({"Ctrl+Up"});
        QCOMPARE(lit(), "x top arm/left");
        _ui->clickLink("what follows");
        QCOMPARE(lit(), "arm/left sum y y");
    }

    void aSecondModelOpensInASecondWindow() {
        openDiamond();
        _ui->drop("resources/samples/loudness.gsir");
        QCOMPARE(_ui->document().name(), "model.gsir");
        for (QWidget* widget : QApplication::topLevelWidgets()) {
            if (auto* second = qobject_cast<app::MainWindow*>(widget); second && second != &_ui->window()) {
                const std::unique_ptr<app::MainWindow> owner(second);
                QTRY_COMPARE(second->document().name(), "loudness.gsir");
                return;
            }
        }
        QFAIL("there is no second window");
    }

    void whatIsLookedAtStaysPut() {
        openLstm();
        _ui->press(Qt::Key_F5);
        _ui->press(Qt::CTRL | Qt::Key_3);
        _ui->press(Qt::CTRL | Qt::Key_F);
        _ui->type("t9/h/gates");
        _ui->press(Qt::Key_Return);
        const std::string name = selected().toStdString();
        const QPoint onScreen = _ui->placeOf(name);
        const qreal inDiagram = _ui->box(name).frame.top();
        _ui->choose({"View", "Blocks", "Unfold all"});
        QVERIFY(_ui->box(name).frame.top() > inDiagram + 1000);
        QVERIFY((_ui->placeOf(name) - onScreen).manhattanLength() <= 2);
    }

    void searchFindsNamesOperatorsAndShapes_data() {
        QTest::addColumn<QString>("query");
        QTest::addColumn<QStringList>("found");
        QTest::newRow("name") << "ARM/" << QStringList{"arm/left", "arm/right"};
        QTest::newRow("operator") << "tanh" << QStringList{"top"};
        QTest::newRow("two words") << "arm relu" << QStringList{"arm/left"};
        QTest::newRow("whole title") << "op:abs" << QStringList{"arm/right"};
        QTest::newRow("type") << "float32 abs" << QStringList{"arm/right"};
        QTest::newRow("shape") << "3x2" << QStringList{"y", "y"};
        QTest::newRow("shape as a list") << "[2, 3] add" << QStringList{"sum"};
    }

    void searchFindsNamesOperatorsAndShapes() {
        QFETCH(QString, query);
        QFETCH(QStringList, found);
        openDiamond();
        _ui->choose({"View", "Blocks", "Fold all"});
        _ui->press(Qt::CTRL | Qt::Key_F);
        _ui->type(query);
        QCOMPARE(_ui->find<QLabel>("count").text(), QString("%1 found").arg(found.size()));
        for (const QString& name : found + QStringList{found[0]}) {
            _ui->press(Qt::Key_Return);
            QCOMPARE(selected(), name);
            QVERIFY(!diagram().boxes[_ui->diagramModel().selectedBox()].block);
        }
        _ui->press(Qt::SHIFT | Qt::Key_F3);
        QCOMPARE(selected(), found.back());
        _ui->press(Qt::Key_Escape);
        QVERIFY(_ui->diagramModel().search().matches().empty() && _ui->canvas().hasFocus());
    }

    void theMinimapMarksChangesAndMatchesAndLeadsThere() {
        openChain();
        _ui->press(Qt::Key_F11);
        _ui->press(Qt::CTRL | Qt::Key_F);
        _ui->type("t77");
        auto& map = _ui->find<views::Minimap>();
        QVERIFY(minimapHas(views::theme().found.strong, "t77"));
        QTest::mouseClick(&map, Qt::LeftButton, {}, map.transform().map(_ui->box("t77").frame.center()).toPoint());
        QVERIFY(_ui->canvas().rect().contains(_ui->placeOf("t77")));
        QVERIFY(minimapHas(views::theme().removed.strong, "t181", Side::Before));
    }

    void arrowKeysFollowTheEdges() {
        openDiamond();
        _ui->clickNode("top");
        _ui->press(Qt::Key_Down);
        const QString first = selected();
        const bool isLeft = _ui->box(first.toStdString()).frame.x() <
                            _ui->box(first == "arm/left" ? "arm/right" : "arm/left").frame.x();
        _ui->press(isLeft ? Qt::Key_Right : Qt::Key_Left);
        QCOMPARE((QSet{first, selected()}), (QSet<QString>{"arm/left", "arm/right"}));
        _ui->press(Qt::Key_Down);
        QCOMPARE(selected(), "sum");
        for (int step = 0; step < 4; ++step)
            _ui->press(Qt::Key_Up);
        QVERIFY(_ui->inspected().startsWith("Input\nx"));
    }

    void aTensorLightsItsProducerAndUsers() {
        openDiamond();
        const QRectF top = _ui->box("top").frame;
        QTest::mouseClick(&_ui->canvas(), Qt::LeftButton, {},
                          _ui->canvas().transform().map(QPointF(top.center().x(), top.bottom() + 3)).toPoint());
        _ui->settle();
        QVERIFY(_ui->inspected().startsWith("Tensor\ntop"));
        QStringList lit;
        for (const views::BoxId box : diagram().boxes.ids())
            if (_ui->diagramModel().emphasis({}).isLit[box])
                lit.append(toQt(diagram().boxes[box].namesake->name));
        QCOMPARE(lit, (QStringList{"top", "arm/left", "arm/right"}));
    }

    void subgraphsOpenInPlace() {
        _ui->open("tests/data/converted/gru_reset_after.tflite");
        const Model& model = _ui->document().model();
        _ui->press(Qt::CTRL | Qt::Key_F);
        _ui->type("op:While");
        _ui->press(Qt::Key_Return);
        _ui->press(Qt::Key_Escape);
        const NodeId loop = _ui->document().selection().node;
        const GraphId body = *model[loop].attributes.get<GraphId>("body_subgraph_index");
        _ui->press(Qt::Key_Return);
        QCOMPARE(diagram().graph, body);
        _ui->clickButton("main");
        QCOMPARE(diagram().boxes[_ui->diagramModel().selectedBox()].node, loop);

        QTest::keyClick(_ui->find<views::Breadcrumb>().findChild<QComboBox*>(), Qt::Key_End);
        _ui->settle();
        QCOMPARE(diagram().graph, model.graphs().back());
        QTest::keyClick(&_ui->canvas(), Qt::Key_Backspace);
        _ui->settle();
        QCOMPARE(diagram().graph, GraphId(0));
    }

    void theDeathOfTheLayoutProcessIsTold() {
        openLstm();
        const qint64 process = _ui->window().placer().processId();
        QVERIFY(process > 0);
        ::kill(static_cast<pid_t>(process), SIGKILL);
        QTRY_VERIFY(_ui->window().statusBar()->currentMessage().contains("started again"));
        _ui->press(Qt::Key_F11);
        QCOMPARE(diagram().trouble, "");
        QVERIFY(diagram().hasMarks);
    }

    void weightsAreSummedUpShownAndSaved() {
        _ui->openText("graph main(x: f32[2,5]) -> (y) { \"../w\" = const f32[2,5] [-4, 0, 0, 1, 1, 2, 2, 2, 3, 3]\n"
                      "y = MUL(x, \"../w\") }");
        _ui->clickNode("y");
        GS_CONTAINS(_ui->inspected(), "min −4 · mean 1 · max 3");
        _ui->clickLink("f32 2×5", 2);
        GS_CONTAINS(_ui->inspected(), "2 of 10");
        _ui->clickLink("Save as .npy");
        QCOMPARE(_ui->find<QLineEdit>("fileNameEdit").text(), "w.npy");
        _ui->typeFileName(_ui->scratchFile("w.npy"));
        const npy::Array saved = orFail(npy::read(Bytes::from(contentsOf(_ui->scratchFile("w.npy")))));
        QCOMPARE(toString(saved.type), "f32[2,5]");
        QCOMPARE(saved.data.elements<float>(10), (Floats{-4, 0, 0, 1, 1, 2, 2, 2, 3, 3}));

        _ui->clickLink("Show all");
        QAbstractItemModel* values = _ui->find<QTableView>().model();
        const QAbstractItemModelTester tester(values);
        QCOMPARE(values->index(1, 3).data(), "3");
    }

    void theModelListsItsFilesAndOperators() {
        _ui->open("tests/data/traps/reshape_with_labels_zip.tflite");
        GS_CONTAINS(_ui->inspected(), "labels.txt");
        _ui->clickLink("Save…", static_cast<int>(_ui->inspected().count("Save…")));
        _ui->typeFileName(_ui->scratchFile("labels.txt"));
        QCOMPARE(contentsOf(_ui->scratchFile("labels.txt")), "cat\ndog\nbird\n");
        _ui->clickLink("Reshape");
        QCOMPARE(_ui->find<QLineEdit>("search").text(), "op:Reshape");
    }

    void thePictureIsThatOfTheCanvas() {
        openChain();
        _ui->press(Qt::Key_F11);
        _ui->choose({"File", "Export picture…"});
        _ui->typeFileName(_ui->scratchFile("step"));
        GS_CONTAINS(QString(contentsOf(_ui->scratchFile("step.svg"))), "<title>Removed</title>");
    }
};
GS_SUITE(NavigationTest, "navigation");

} // namespace gs::test

#include "navigation_test.moc"
