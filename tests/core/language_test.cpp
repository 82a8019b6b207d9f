#include "core/base/random.h"
#include "core/language/rule_file.h"
#include "tests/fuzz/exercise.h"
#include "tests/support/cases.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

class LanguageTest : public QObject {
    Q_OBJECT

    const std::vector<Case> _cases = casesIn("tests/core/language/applying.cases");

    static std::pair<std::string, std::string> partsOf(const Case& one) {
        const std::size_t parting = one.text.find("\nrule ");
        return {one.text.substr(0, parting), one.text.substr(parting)};
    }

    /// A rule that "passes over" a place gives its reason only to a user who asks about the node "y".
    static QString outcomeOf(const Run& run) {
        if (!run.steps.empty())
            return "gives " + operatorsOf(run.model);
        if (!run.passes[0].misses.empty())
            return "declines: " + toQt(run.passes[0].misses[0].reason);
        const NodeId root = run.model.producer(run.model.findValue("y"));
        return "passes over: " + toQt(propose(*run.passes[0].pass->rules[0], run.model, root).whyNot()->reason);
    }

    static Run runOnArithmetic(std::string_view rules) {
        return runPasses(modelAt("tests/data/examples/arithmetic.gsir"),
                         {orFail(registry().parseOwnPass("own", rules))});
    }

private Q_SLOTS:
    void cases_data() {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < _cases.size(); ++index)
            QTest::addRow("%zu", index) << index;
    }
    void cases() {
        QFETCH(const std::size_t, index);
        const auto [graph, rules] = partsOf(_cases[index]);
        const Run run = runPasses(modelOf(graph), {orFail(registry().parseOwnPass("own", rules))});
        QCOMPARE(run.passes[0].refusal, "");
        QCOMPARE(outcomeOf(run), _cases[index].heading);
        QVERIFY(std::ranges::all_of(run.steps, [](const Step& step) { return step.verdict.agrees(); }));
        QCOMPARE(faultIn(run.model), "");
    }

    void theReleasedRulesApplyAndFoldTheirConstants() {
        const QByteArray clean = contentsOf("tests/data/released/version_1.gsrule");
        for (const QByteArray& text :
             {clean, "\xef\xbb\xbf\r\n" + QByteArray(clean).replace("\n", "\r\n\r\n").replace("  ", "\t")}) {
            const Run run = runOnArithmetic(text.toStdString());
            QCOMPARE(operatorsOf(run.model), "MUL RELU ADD SQUARE");
            QVERIFY(run.verdict.agrees());
            GS_CONTAINS(textOf(run.model), "shifted/inverse = const f32[4] [-0.5, 2, 0.25, -1]");
        }
    }

    void theReleasedRulesWithArithmeticAndListsRead() {
        QCOMPARE(orFail(language::rulesFrom(contentsOf("tests/data/released/release_0_2.gsrule").toStdString())).size(),
                 2U);
    }

    void errorsHaveTheirPlaceAndTheNearestName() {
        const std::vector<std::pair<const char*, const char*>> errors{
            {"match { y = RELLU(x) }", "2:13: there is no operator RELLU. Did you mean RELU?"},
            {"match { y = ADD(x) }", "2:13: ADD: its operand rhs is missing"},
            {"match { y = SOFTMAX(x) betta=1 }", "2:24: SOFTMAX has no attribute betta. Did you mean beta?"},
            {"match { y = CUSTOM(x) }", "2:13: CUSTOM may do more"},
            {"match { a = ABS(x)\n y = NEG(x) }", "2:9: nothing in the match reads this"},
            {"match { y = NEG(x) } where constnt(x)", "2:28: there is no condition constnt. Did you mean constant?"},
            {"match { y = NEG(x) } where dtype(x) == f33",
             "2:40: this is nothing that the other side can be. Did you mean f32?"},
            {"match { y = ADD(x, x) fused_activation_function=$a } where $a == RELLU", "Did you mean RELU?"},
            {"match { y = NEG(input) } replace { y = ABS(inptu) }",
             "2:44: the name \"inptu\" is not defined. Did you mean input?"},
            {"match { y = NEG(x) } replace { z = ABS(x) }", "2:22: the replacement must define \"y\""},
            {"match { y = NEG(x) } replace { y = ABS(y) }", "2:40: this is what is being replaced"},
            {"match { y = NEG(x) } replace { x = ABS(x) }", "2:32: the name \"x\" is already defined"},
            {"match { y = NEG(x) } replace { y = SOFTMAX(x) beta=$b }",
             "2:53: the attribute value \"b\" is not defined"},
            {"match { y = NEG(...xs) }", "2:13: NEG takes no list"},
            {"match { ...ys = NEG(...xs) }", "2:12: a match ends with an operator"},
            {"match { y = ADD_N(...xs) } replace { y = ADD_N(xs) }", "2:48: this is a list"},
            {"match { y = ADD_N(...xs) } replace { y = SOFTMAX(x) }", "the name \"x\" is not defined"},
            {"match { y = ADD_N(x, ...xs) } replace { y = SOFTMAX(x) beta=size(xs) }", "xs is a list"},
            {"match { y = SOFTMAX(x) beta=1 + 1 }", "2:29: a match takes a value or a $name here"},
            {"match { y: like(x) = NEG(x) }", "2:12: a scale can be given only to a new result"},
            {"match { y = NEG(x) } replace { y: like(x) = ABS(x) }", "it keeps the scale that it has"},
            {"match { y = NEG(x) } replace { t: quant(scale=0, zero_point=0) = ABS(x) }", "one scale above 0"},
            {"match { y = NEG(x) } where (size(x) + 1 == 2", "expected \")\""},
        };
        for (const auto& [body, message] : errors)
            GS_CONTAINS(language::rulesFrom(fmt::format("rule r \"\" {{\n{} }}", body)).error().message, message);
    }

    void rulesThatNeverEndAreStoppedAndNamed() {
        const auto refusalOf = [](const std::string& rules) { return runOnArithmetic(rules).passes[0].refusal; };
        GS_CONTAINS(refusalOf("rule swap \"\" { match { y = ADD(a, b) } replace { y = ADD(b, a) } }"),
                    "The rule swap would go round for ever: step 2");
        GS_CONTAINS(refusalOf("rule square \"\" { match { y = MUL(x, x) } replace { y = SQUARE(x) } }\n"
                              "rule back \"\" { match { y = SQUARE(x) } replace { y = MUL(x, x) } }"),
                    "The rules back and square would go round");
        GS_CONTAINS(refusalOf("rule twice \"\" { match { y = RELU(x) } replace { r = RELU(x)\n y = RELU(r) } }"),
                    "The rule twice would go on for ever");
    }

    void damagedRulesNeverBreakAGraph() {
        Random random(3);
        int parsed = 0;
        for (const Case& one : _cases) {
            const auto [graph, rules] = partsOf(one);
            const QStringList words =
                toQt(rules).replace('(', " ( ").replace(')', " ) ").replace(',', " , ").split(' ', Qt::SkipEmptyParts);
            for (int round = 0; round < 150; ++round) {
                QStringList damaged = words;
                damaged[static_cast<qsizetype>(random.below(words.size()))] =
                    words[static_cast<qsizetype>(random.below(words.size()))];
                parsed += language::rulesFrom(damaged.join(' ').toStdString()) ? 1 : 0;
                QCOMPARE(exerciseRules(graph, damaged.join(' ').toStdString()), "");
            }
        }
        QVERIFY(parsed > 100);
    }
};
GS_SUITE(LanguageTest, "language");

} // namespace gs::test

#include "language_test.moc"
