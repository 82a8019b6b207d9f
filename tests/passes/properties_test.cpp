#include "core/verify/model_check.h"
#include "tests/passes/random_graph.h"
#include "tests/passes/random_layouts.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

/// These tests run random pipelines on random graphs. GRAPHSTEP_SEEDS asks for another number of them.
class PropertiesTest : public QObject {
    Q_OBJECT

    std::set<std::string_view> _rulesSeen;

    static std::ptrdiff_t transposesIn(const Model& model) {
        return std::ranges::count(model.nodesOf(model.mainGraph()), Op::Transpose,
                                  [&](NodeId id) { return model[id].op; });
    }

    /// No step may add a Transpose, and each one that stays has a miss.
    static std::string brokenPromiseAboutTransposes(Model model) {
        const Run run = runPasses(model, pipelineOf("cleanup"), {.verifies = false});
        for (const Step& step : run.steps) {
            const std::ptrdiff_t before = transposesIn(model);
            model.apply(step.patch);
            if (transposesIn(model) > before)
                return fmt::format("step {}, {}, adds a Transpose", toCount(step.number), step.name());
        }
        for (const NodeId id : model.nodesOf(model.mainGraph()))
            if (model[id].op == Op::Transpose && std::ranges::count(run.passes[0].misses, id, &Missed::root) == 0)
                return fmt::format("the Transpose {} stays without a miss", nameOf(model, model[id]));
        return "";
    }

    /// These need neither data nor leave, and change no result.
    static std::vector<const Pass*> exactPasses() {
        const auto changesTypes = [](const Rule* rule) {
            return !rule->fidelity.isExact() && rule->fidelity.whyItNeedsLeave.empty();
        };
        std::vector<const Pass*> passes(registry().catalog().begin(), registry().catalog().end());
        std::erase_if(passes, [&](const Pass* pass) {
            return pass->role == Pass::Role::Fitting ||
                   (pass->role != Pass::Role::Lowering && std::ranges::any_of(pass->rules, changesTypes));
        });
        return passes;
    }

    static std::string faultInRun(Run run, const Model& original) {
        if (!std::ranges::all_of(run.passes, [](const PassResult& pass) { return pass.ending == Ending::NothingLeft; }))
            return "a pass did not come to its end";
        for (const PassResult& pass : run.passes)
            if (!pass.bugs.empty())
                return pass.bugs[0];
        if (std::string fault = faultIn(run.model) + faultIn(savedAndRead(run.model, Format::TFLite)); !fault.empty())
            return fault;
        for (auto step = run.steps.rbegin(); step != run.steps.rend(); ++step)
            run.model.revert(step->patch);
        return run.model == original ? faultIn(run.model) : "undo does not restore the model";
    }

    std::string brokenProperty(const Model& original, Random& random) {
        const std::vector<const Pass*> passes = exactPasses();
        std::vector<const Pass*> pipeline;
        for (std::uint64_t count = random.below(5); count > 0; --count)
            pipeline.push_back(passes[random.below(passes.size())]);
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
        if (std::string broken = brokenPromiseAboutTransposes(original); !broken.empty())
            return broken;
        if (const Run again = runPasses(run.model, pipelineOf("cleanup"), {.verifies = false}); !again.steps.empty())
            return fmt::format("a second cleanup applies {}", again.steps[0].rule()->name);
        return faultInRun(std::move(run), original);
    }

    void tryGraphs(const std::function<std::string(Random&)>& draw, int seeds) {
        _rulesSeen.clear();
        for (int seed = 0; seed < seeds; ++seed) {
            Random random(static_cast<std::uint64_t>(seed));
            const std::string text = draw(random);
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
    }

    const int _seeds = qEnvironmentVariable("GRAPHSTEP_SEEDS", "1500").toInt();

private Q_SLOTS:
    void holdForRandomPipelines() {
        tryGraphs(randomGraph, _seeds);
        // The graphs are worth something only while rules fire in them.
        QVERIFY2(_rulesSeen.size() >= 30, std::to_string(_rulesSeen.size()).c_str());
    }

    /// Any mixture of types must be a sound model, and come back to float.
    void holdThroughQuantizing() {
        int poor = 0;
        for (int seed = 0; seed < _seeds / 5; ++seed) {
            Random random(static_cast<std::uint64_t>(seed));
            const std::string text = randomGraph(random);
            const Model original = modelOf(text);
            const RunOptions options{.skip = {StepNumber{2 + random.below(8)}}, .feed = drawLikelyFeed(original)};
            const char* passes = seed % 3 == 0 ? "quantize-int16,dequantize" : "quantize,cleanup,dequantize";
            Run run = runPasses(original, pipelineOf(passes), options);
            poor += run.verdict.fails() || run.verdict.snr.value_or(exactDecibels) < 15 ? 1 : 0;
            const std::string fault = faultInRun(std::move(run), original);
            QVERIFY2(fault.empty(), fmt::format("seed {}: {}\n{}", seed, fault, text).c_str());
        }
        // Some graphs take the difference of near numbers, which eight bits do not survive.
        QVERIFY2(poor * 100 <= _seeds, std::to_string(poor).c_str());
    }

    void holdWithChannelsFirst_data() {
        QTest::addColumn<bool>("isQuantized");
        QTest::newRow("float") << false;
        QTest::newRow("int8") << true;
    }
    void holdWithChannelsFirst() {
        QFETCH(const bool, isQuantized);
        const Arithmetic arithmetic = isQuantized ? Arithmetic::Int8 : Arithmetic::Float;
        tryGraphs([&](Random& random) { return randomChannelsFirstGraph(random, arithmetic); }, _seeds / 5);
        for (const char* rule : {"cancel-transposes", "sink-transpose", "shorten-moves", "moves-into-blocks",
                                 "transpose-into-matmul", "transpose-into-dense", "pad-into-same", "matmul-into-dense"})
            QVERIFY2(_rulesSeen.contains(rule), rule);
    }
};
GS_SUITE(PropertiesTest, "properties");

} // namespace gs::test

#include "properties_test.moc"
