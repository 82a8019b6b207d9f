#include "core/verify/model_check.h"
#include "tests/passes/random_graph.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

/// These tests run random pipelines on random graphs. GRAPHSTEP_SEEDS asks for another number of them.
class PropertiesTest : public QObject {
    Q_OBJECT

    std::set<std::string_view> _rulesSeen;

    std::string brokenProperty(const Model& original, Random& random) {
        std::vector<const Pass*> pipeline;
        for (std::uint64_t count = random.below(5); count > 0; --count)
            pipeline.push_back(registry().catalog()[random.below(registry().catalog().size())]);
        pipeline.push_back(&passNamed("cleanup"));
        Run run = runPasses(original, pipeline, {.state = static_cast<State>(random.below(3))});

        for (const Step& step : run.steps) {
            _rulesSeen.insert(step.name());
            if (step.verdict.isDifferent())
                return fmt::format("step {}, {} at {}: {}", toCount(step.number), step.name(), step.subject,
                                   toString(step.verdict));
        }
        if (!run.verdict.agrees() && run.verdict.reason.find("rounding alone") == std::string::npos)
            return "the whole model: " + toString(run.verdict);
        if (!std::ranges::all_of(run.passes, [](const PassResult& pass) { return pass.ending == Ending::NothingLeft; }))
            return "a pass did not come to its end";
        if (std::string fault = faultIn(run.model) + faultIn(savedAndRead(run.model, Format::TFLite)); !fault.empty())
            return fault;
        if (const Run again = runPasses(run.model, pipelineOf("cleanup"), {.verifies = false}); !again.steps.empty())
            return fmt::format("a second cleanup applies {}", again.steps[0].rule()->name);
        for (auto step = run.steps.rbegin(); step != run.steps.rend(); ++step)
            run.model.revert(step->patch);
        return run.model == original ? faultIn(run.model) : "undo does not restore the model";
    }

private Q_SLOTS:
    void holdForRandomPipelines() {
        const int seeds = qEnvironmentVariable("GRAPHSTEP_SEEDS", "1500").toInt();
        for (int seed = 0; seed < seeds; ++seed) {
            Random random(static_cast<std::uint64_t>(seed));
            const std::string text = randomGraph(random);
            const std::string broken = capture([&] { return brokenProperty(modelOf(text), random); })
                                           .map_error([](const Error& cause) {
                                               qWarning("%s", cause.message.c_str());
                                               return cause;
                                           })
                                           .value_or("it failed");
            if (!broken.empty())
                qWarning("%s", text.c_str());
            QVERIFY2(broken.empty(), fmt::format("seed {}: {}", seed, broken).c_str());
        }
        // The graphs are worth something only while rules fire in them.
        QVERIFY2(_rulesSeen.size() >= 30, std::to_string(_rulesSeen.size()).c_str());
    }
};
GS_SUITE(PropertiesTest, "properties");

} // namespace gs::test

#include "properties_test.moc"
