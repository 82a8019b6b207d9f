#include "tests/support/models.h"
#include "tests/support/suite.h"
#include "views/layout/layout.h"

namespace gs::test {

class LayoutTest : public QObject {
    Q_OBJECT

    static void verifyTidy(const views::Diagram& diagram) {
        for (const views::Box& box : diagram.boxes)
            QCOMPARE(std::ranges::count_if(diagram.boxes,
                                           [&](const views::Box& other) { return other.frame.intersects(box.frame); }),
                     1);
        for (const views::Link& link : diagram.links) {
            QVERIFY(diagram.boxes[link.from].frame.bottom() < diagram.boxes[link.to].frame.top());
            QCOMPARE(link.track.path.currentPosition().y(), diagram.boxes[link.to].frame.top());
        }
    }

    static views::Diagram unrolled(views::Placer&& placer) {
        const Model model = runPasses(modelAt("tests/data/traps/lstm_everything.tflite"), pipelineOf("unroll-lstm"),
                                      {.verifies = false})
                                .model;
        views::Diagram diagram = views::makeDiagram(model, model.graphs()[0], {}, views::Sides::AfterOnly);
        views::layOut(diagram, placer);
        return diagram;
    }

private Q_SLOTS:
    void graphvizPlacesTheBoxes() {
        const views::Diagram diagram = unrolled(views::Placer(GRAPHSTEP_PROGRAM, std::chrono::minutes(1)));
        QCOMPARE(diagram.plainRowsReason, "");
        verifyTidy(diagram);
    }

    void withoutGraphvizTheRowsArePlain() {
        const views::Diagram diagram = unrolled(views::Placer("/no/such/program"));
        QCOMPARE(diagram.plainRowsReason, "Graphviz failed");
        verifyTidy(diagram);
    }

    void aStepMarksWhatItChanged() {
        Model model = modelAt("tests/data/examples/conv_batchnorm.gsir");
        const Patch patch = runPasses(model, pipelineOf("fold-batchnorm")).steps.at(0).patch;
        model.apply(patch);
        std::map<QString, views::Mark> marks;
        for (const views::Box& box : views::makeDiagram(model, model.graphs()[0], patch, views::Sides::Both).boxes)
            marks[box.before->title] = box.mark;
        QCOMPARE(marks["Conv2D"], views::Mark::Changed);
        QCOMPARE(marks["Mul"], views::Mark::Removed);
        QCOMPARE(marks["Add"], views::Mark::None);
    }
};
GS_SUITE(LayoutTest, "layout");

} // namespace gs::test

#include "layout_test.moc"
