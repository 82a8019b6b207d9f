#include "core/verify/model_check.h"
#include "core/verify/small_images.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

#include <oneapi/tbb/task_arena.h>

namespace gs::test {

/// What makes checks and passes quick must not change what they find.
class QuickChecksTest : public QObject {
    Q_OBJECT

    static Experiment againstItself(const Model& model) {
        return {Program::ofGraph(model, model.mainGraph()), Program::ofGraph(model, model.mainGraph())};
    }

private Q_SLOTS:
    void aSmallImageHasTheBordersOfTheLargeOne() {
        const Model model = modelOf("graph main(x: f32[1,101,64,2]) -> (y) {\n"
                                    "  w = const f32[2,3,3,2] random(1)\n"
                                    "  y = CONV_2D(x, w) padding=SAME stride_h=4 stride_w=4\n"
                                    "}");
        const Shape small = *smallImagesFor(againstItself(model)).at(model.findValue("x")).shape;
        QVERIFY(small[1] < 20 && small[2] < 20);
        QCOMPARE(small[1] % 4, 101 % 4);
        QCOMPARE(small[2] % 4, 64 % 4);
    }

    void anOperatorWithSizesOfItsOwnGetsTheWholeImage() {
        const Model model = modelOf("graph main(x: f32[1,64,64,2]) -> (y) {\n"
                                    "  begin = const i32[4] [0, 0, 0, 0]\n"
                                    "  size = const i32[4] [1, 60, 60, 2]\n"
                                    "  y = SLICE(x, begin, size)\n"
                                    "}");
        QVERIFY(smallImagesFor(againstItself(model)).empty());
    }

    void resultsAreTheSameOnAnyNumberOfCores() {
        const Model model = modelOf("graph main(x: f32[1,80,70,12]) -> (y) {\n"
                                    "  w = const f32[40,3,3,12] random(1)\n"
                                    "  d = const f32[1,3,3,40] random(2)\n"
                                    "  p = const f32[300,40] random(3)\n"
                                    "  wide = CONV_2D(x, w) padding=SAME stride_h=1 stride_w=1\n"
                                    "  deep = DEPTHWISE_CONV_2D(wide, d) padding=SAME stride_h=1 stride_w=1\n"
                                    "  sum = ADD(wide, deep)\n"
                                    "  y = FULLY_CONNECTED(sum, p)\n"
                                    "}");
        const auto resultOn = [&](int cores) {
            return tbb::task_arena(cores).execute([&] { return orFail(runModel(model, {})); });
        };
        QVERIFY(resultOn(1) == resultOn(tbb::task_arena::automatic));
    }

    void aFoldedProductIsRoundedOnce() {
        // Sums in float32 lose a one beside 1e8, and vectors of another width lose other ones.
        const Model model = modelOf("graph main() -> (y) {\n"
                                    "  a = const f32[1,4] [1e8, 1, 1, -1e8]\n"
                                    "  ones = const f32[1,4] [1, 1, 1, 1]\n"
                                    "  y = FULLY_CONNECTED(a, ones)\n"
                                    "}");
        QCOMPARE(evaluate(model, model.producer(model.findValue("y"))).at(0).as<float>()[0], 2.0F);
    }

    void theProducersOfAWideNodeGoInOneStep() {
        std::string statements;
        std::string parts = "other";
        for (int index = 0; index < 300; ++index) {
            statements += fmt::format("r{} = RESHAPE(x) new_shape=[1, 4]\n", index);
            parts += fmt::format(", r{}", index);
        }
        const Model model = modelOf(fmt::format("graph main(x: f32[1,4], z: f32[4]) -> (y) {{\n"
                                                "other = RESHAPE(z) new_shape=[1, 4]\n{}y = CONCATENATION({})\n}}",
                                                statements, parts));
        const Run run = runPasses(model, pipelineOf("remove-reshapes"));
        QCOMPARE(run.steps.size(), 1U);
        QVERIFY(run.steps[0].verdict.agrees() && run.verdict.agrees());
        QCOMPARE(operatorsOf(run.model), "RESHAPE CONCATENATION");
        QCOMPARE(faultIn(run.model), "");
    }
};
GS_SUITE(QuickChecksTest, "quick_checks");

} // namespace gs::test

#include "quick_checks_test.moc"
