#include "core/ops/schedule.h"
#include "tests/support/cases.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

namespace gs::test {

/// These tests try each rule on its example, and on the cases in `cases/`.
class RulesTest : public QObject {
    Q_OBJECT

    /// "gives" and the operators after the rule's first rewrite, or "declines:" and its reason. The reason is that
    /// for the node that gives `y`, where the rule starts from that, and else the last one.
    static QString outcomeOf(const Rule& rule, const Model& model, std::optional<State> state) {
        const RunOptions options = optionsThatEnable(rule, model);
        RuleSettings settings = options.ruleSettings();
        settings.state = state;
        if (rule.calibrate)
            settings.calibration = share(rule.calibrate(model, settings, {options.feed}, options.budget));

        std::string reason = "the rule has no root here";
        for (bool isSettled = false; const GraphId graph : model.graphs()) {
            for (const NodeId id : schedule(model, graph)) {
                if (!rule.startsFrom(model[id].op))
                    continue;
                const Answer answer = propose(rule, model, id, settings);
                if (answer.rewrite()) {
                    Model after = model;
                    after.apply(answer.rewrite()->patch);
                    return "gives " + operatorsOf(after);
                }
                reason = isSettled ? reason : answer.whyNot()->reason;
                isSettled |= nameOf(model, model[id]) == "y";
            }
        }
        return "declines: " + toQt(reason);
    }

    /// Its steps agree or approximate as it promises, leave a valid model that survives saving, and can be undone.
    static void verifyRewrite(const Rule& rule, const Model& original, std::optional<State> state) {
        const Pass pass{"test", "", {&rule}};
        RunOptions options = optionsThatEnable(rule, original);
        options.state = state;
        Run run = runPasses(original, {&pass, &registry().finishingPass()}, options);
        QVERIFY(run.passes[0].steps > 0);
        const auto keepsPromise = [](const Verdict& verdict, const Fidelity& fidelity) {
            return fidelity.isLossy() ? verdict.approximates() && verdict.snr > 25 : verdict.agrees();
        };
        for (const Step& step : run.steps)
            if (rule.name != "unused-result" && rule.name != "store-weights-inside")
                QVERIFY2(keepsPromise(step.verdict, step.fidelity()), toString(step.verdict).c_str());
        QVERIFY2(keepsPromise(run.verdict, rule.fidelity), toString(run.verdict).c_str());
        QCOMPARE(faultIn(run.model), "");
        const Format format = operatorsOf(run.model).contains("_NORM ") || operatorsOf(run.model).endsWith("_NORM")
                                  ? Format::Circle
                                  : Format::TFLite;
        if (!toQt(textOf(run.model)).contains(QRegularExpression(R"(= (tf|onnx)\.)")))
            QCOMPARE(operatorsOf(savedAndRead(run.model, format)), operatorsOf(run.model));
        QCOMPARE(textOf(savedAndRead(run.model, Format::Text)), textOf(run.model));
        for (auto step = run.steps.rbegin(); step != run.steps.rend(); ++step)
            run.model.revert(step->patch);
        QVERIFY(run.model == original);
    }

    static std::vector<const Rule*> allRules() {
        std::vector<const Rule*> rules;
        for (const Pass* pass : registry().catalog())
            for (const Rule* rule : pass->rules)
                if (std::ranges::count(rules, rule) == 0)
                    rules.push_back(rule);
        return rules;
    }

    /// The result is empty for a case in which the rule applies.
    static std::string reasonIn(const RuleCase& one) {
        return one.outcome.startsWith("declines: ") ? one.outcome.section(": ", 1).toStdString() : "";
    }

    const std::vector<RuleCase> _cases = ruleCases();

private Q_SLOTS:
    void examples_data() {
        QTest::addColumn<QString>("name");
        for (const Rule* rule : allRules())
            if (!rule->example.empty())
                QTest::newRow(rule->name.c_str()) << toQt(rule->name);
    }
    void examples() {
        QFETCH(const QString, name);
        const Rule& rule = ruleNamed(name.toStdString());
        verifyRewrite(rule, modelOf(rule.example), std::nullopt);
    }

    void cases_data() {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < _cases.size(); ++index)
            QTest::addRow("%zu %s", index, _cases[index].rule.c_str()) << index;
    }
    void cases() {
        QFETCH(const std::size_t, index);
        const RuleCase& expected = _cases[index];
        const Result<Model> model = capture([&] { return modelOf(expected.text); });
        QVERIFY2(model, model ? "" : model.error().message.c_str());
        QCOMPARE(outcomeOf(ruleNamed(expected.rule), *model, expected.state), expected.outcome);
        if (expected.outcome.startsWith("gives"))
            verifyRewrite(ruleNamed(expected.rule), *model, expected.state);
    }

    void everyReasonIsAGuardOfItsRule() {
        // `propose` gives these for any rule.
        const Guards common{"the {Add} is malformed: {why}", "it reads or writes a variable, and so must stay as it is",
                            "its graph has the channels first",
                            "the target would refuse the {Gelu} that it makes: {why}",
                            "a shape or an index that it needs is known only when the model runs"};
        QStringList unlisted;
        for (const RuleCase& one : _cases) {
            const std::string reason = reasonIn(one);
            const auto gives = [&](const Guard& guard) { return guard.matches(reason); };
            if (!reason.empty() && std::ranges::none_of(ruleNamed(one.rule).guards + common, gives))
                unlisted.append(toQt(one.rule + ": " + reason));
        }
        QVERIFY2(unlisted.empty(), qPrintable(unlisted.join('\n')));
    }

    /// Rules of one family share their guards, and a case for one of them serves all.
    void everyGuardHasACase() {
        QStringList untried;
        for (const Rule* rule : allRules())
            for (const Guard& guard : rule->guards)
                if (std::ranges::none_of(_cases, [&](const RuleCase& one) { return guard.matches(reasonIn(one)); }))
                    untried.append(toQt(guard.pattern));
        untried.removeDuplicates();
        QVERIFY2(untried.empty(), qPrintable(untried.join('\n')));
    }

    void aBugInARuleIsNoMiss() {
        const auto readMissingAttribute = [](NodeRef relu, Builder& /*builder*/) -> Outcome {
            return miss(relu, "its clip is {}", relu[attr::cellClip]);
        };
        const Rule broken{"broken", "", {Op::Relu}, readMissingAttribute};
        const Pass pass{"test", "", {&broken}};
        const Run run = runPasses(modelOf("graph main(x: f32[2]) -> (y) {\n y = RELU(x)\n}"), {&pass});
        QVERIFY(run.steps.empty());
        QVERIFY(run.passes[0].misses.empty());
        QCOMPARE(run.passes[0].bugs.size(), 1U);
        GS_CONTAINS(run.passes[0].bugs[0], "cell_clip");
    }

    void anExceptionToALawIsNamedAndExcusesNothingElse() {
        const Model model = modelOf(R"(graph main(x: f32[5,1]) -> (y) {
            last = const i32[1] [1]
            e = EXP(x)
            sum = SUM(e, last) keep_dims=true
            y = DIV(e, sum)
        })");
        const Run run = runPasses(model, pipelineOf("fuse-patterns"));
        QCOMPARE(toString(run.steps.at(0).verdict), "agrees, but not for inputs whose exp is out of range");
        QVERIFY(run.verdict.agrees());

        Rule wrong = ruleNamed("quotient-into-softmax");
        wrong.propose = [](NodeRef root, Builder& builder) {
            return builder.replace(root, Draft(Op::Tanh, {root.input()}));
        };
        const Pass pass{"test", "", {&wrong}};
        const Run mistaken = runPasses(model, {&pass});
        QVERIFY(mistaken.steps.at(0).verdict.isDifferent());
        QVERIFY(mistaken.verdict.isDifferent());
    }

    void foldedWeightsFollowTheLaw() {
        const Model model = runPasses(modelOf(R"(graph main(x: f32[1,2]) -> (y) {
            w = const f32[2,2] [1, 2, 3, 4]
            b = const f32[2] [10, 20]
            s = const f32[2] [2, -1]
            t = const f32[2] [0.5, 0.25]
            d = FULLY_CONNECTED(x, w, b)
            m = MUL(d, s)
            y = ADD(m, t)
        })"),
                                      pipelineOf("fold-batchnorm"))
                                .model;
        QCOMPARE(model[model.findValue("w")].data->elements<float>(4), (Floats{2, 4, -3, -4}));
        QCOMPARE(model[model.findValue("b")].data->elements<float>(2), (Floats{20.5, -19.75}));
    }
};
GS_SUITE(RulesTest, "rules");

} // namespace gs::test

#include "rules_test.moc"
