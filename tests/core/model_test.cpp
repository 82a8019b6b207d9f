#include "core/debugger/timeline.h"
#include "core/ops/dialect.h"
#include "core/ops/schedule.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

class ModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void useListsFollowAPatchBothWays() {
        Model model = modelOf("graph main(x: f32[2], z: f32[2]) -> (y) { y = ADD(x, x) }");
        const ValueId x = model.findValue("x");
        const ValueId z = model.findValue("z");
        const NodeId add = model.producer(model.findValue("y"));
        Node changed = model[add];
        changed.operands[0] = z;
        const Patch patch{.nodes = {{add, model.find(add), share(changed)}}};
        model.apply(patch);
        QCOMPARE(model.uses(x).size(), 1U);
        QCOMPARE(model.uses(x)[0].operand, 1U);
        QCOMPARE(model.uses(z).size(), 1U);
        model.revert(patch);
        QCOMPARE(model.uses(x).size(), 2U);
        QVERIFY(model.uses(z).empty());
    }

    void theTimelineSeeksAcrossForks() {
        const Model original = modelAt("resources/samples/keyword_spotter.gsir");
        Timeline timeline(original);
        std::vector<std::pair<Timeline::Point, std::string>> ends;
        for (const char* passes : {"fold-batchnorm", "unroll-lstm,remove-reshapes"}) {
            const Run run = runPasses(original, pipelineOf(passes), {.verifies = false});
            Timeline::Point point;
            for (const Step& step : run.steps)
                point = timeline.add(point, step);
            ends.emplace_back(point, textOf(run.model));
        }
        for (const std::size_t fork : {0, 1, 0}) {
            timeline.seek(ends[fork].first);
            QCOMPARE(textOf(timeline.model()), ends[fork].second);
        }
        timeline.seek({});
        QVERIFY(timeline.model() == original);
    }

    void effectsKeepTheirOrder() {
        const Model model = runPasses(modelOf(R"(graph main(x: f32[2]) -> (y) {
              first: f32[2] = CUSTOM "First"(x)
              same = RESHAPE(first) new_shape=[2]
              second: f32[2] = CUSTOM "Second"(same)
              y: f32[2] = CUSTOM "Third"(x)
            })"),
                                      pipelineOf("cleanup"))
                                .model;
        QCOMPARE(operatorsOf(model), "First Second Third");
    }

    void aChangedOperatorGetsTheVersionThatItNeeds() {
        const Model model = runPasses(modelOf(R"(graph main(x: f32[1,2,2,1]) -> (y) {
              size = const i32[4] [1, 4, 4, 1]
              w = const f32[1,2,2,1] random(1)
              t = const f32[1] [2]
              c = TRANSPOSE_CONV@1(size, w, x) stride_h=2 stride_w=2
              y = ADD(c, t)
            })"),
                                      pipelineOf("fold-batchnorm"))
                                .model;
        // The bias came with version 3.
        QCOMPARE(versionOf(model, model[model.producer(model.findValue("y"))]), 3);
    }
};
GS_SUITE(ModelTest, "model");

} // namespace gs::test

#include "model_test.moc"
