#include "core/ir/elements.h"
#include "core/rewrite/builder.h"
#include "tests/support/cases.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

/// These tests measure the checks. They plant mistakes in what the built-in rules make, and count those that are
/// caught.
class WrongRulesTest : public QObject {
    Q_OBJECT

    struct Variant {
        /// The mistake names the kind of fault, and the tensor or operator that has it.
        std::string mistake;
        Rewrite rewrite;
    };

    struct Tally {
        int planted = 0;
        QStringList missed;
    };

    static std::optional<Bytes> changeElements(const Value& constant,
                                               const std::function<Number(double, std::size_t)>& change) {
        std::string data;
        const auto count = static_cast<std::size_t>(*elementCount(*constant.type.shape));
        for (std::size_t index = 0; index < count; ++index) {
            const double old = toDouble(numberAt(constant.type.element, *constant.data, index));
            if (!appendNumber(data, constant.type.element, change(old, index)))
                return std::nullopt;
        }
        return Bytes::from(std::move(data));
    }

    static void addWrongConstants(const Rewrite& right, std::vector<Variant>& variants) {
        for (std::size_t place = 0; place < right.patch.values.size(); ++place) {
            const Shared<Value> constant = right.patch.values[place].after;
            if (!constant || !constant->data || constant->isEncoded())
                continue;
            const auto add = [&](const char* mistake, const std::function<Number(double, std::size_t)>& change) {
                Value wrong = *constant;
                wrong.data = changeElements(*constant, change);
                if (!wrong.data || wrong.data == constant->data)
                    return;
                variants.push_back({fmt::format("{} in {}", mistake, wrong.name), right});
                variants.back().rewrite.patch.values[place].after = share(std::move(wrong));
            };
            if (constant->type.element == ElementType::Float32) {
                add("a flipped sign",
                    [](double old, std::size_t index) { return index == 0 && old != 0 ? -old : old; });
                add("a hundredth too much", [](double old, std::size_t /*index*/) { return old * 1.01; });
            } else if (constant->type.element == ElementType::Int32) {
                add("an axis or bound off by one", [](double old, std::size_t index) {
                    return static_cast<std::int64_t>(old) + (index == 0 ? 1 : 0);
                });
            }
        }
    }

    static std::vector<std::pair<const char*, Node>> wrongFormsOf(const Node& right) {
        static const std::map<Op, Op> confusions{{Op::Add, Op::Sub},
                                                 {Op::Sub, Op::Add},
                                                 {Op::Mul, Op::Div},
                                                 {Op::Relu, Op::Relu6},
                                                 {Op::Relu6, Op::Relu},
                                                 {Op::Minimum, Op::Maximum},
                                                 {Op::Maximum, Op::Minimum},
                                                 {Op::Tanh, Op::Logistic},
                                                 {Op::Less, Op::LessEqual},
                                                 {Op::Sqrt, Op::Rsqrt},
                                                 {Op::Greater, Op::GreaterEqual}};
        std::vector<std::pair<const char*, Node>> forms;
        const auto add = [&](const char* mistake) -> Node& { return forms.emplace_back(mistake, right).second; };
        const OpInfo& op = info(right.op);
        if (confusions.contains(right.op))
            add("another operator").op = confusions.at(right.op);
        if ((right.op == Op::Sub || right.op == Op::Div) && right.operands[0] != right.operands[1])
            std::ranges::reverse(add("swapped operands").operands);
        if (right.results.size() > 1 && op.has(Trait::MovesData))
            std::ranges::reverse(add("swapped results").results);
        if (op.has(Trait::FusesActivation) && get(right, attr::activation) != Activation::None) {
            const bool isRelu6 = get(right, attr::activation) == Activation::Relu6;
            orFail(set(add("another clamp"), attr::activation, isRelu6 ? Activation::Relu : Activation::Relu6));
        }
        if (right.op == Op::Pack || right.op == Op::Unpack || right.op == Op::Concatenation)
            orFail(set(add("a wrong axis"), attr::axis, get(right, attr::axis) == 0 ? 1 : 0));
        return forms;
    }

    static void addWrongNodes(const Rewrite& right, const Model& after, std::vector<Variant>& variants) {
        for (std::size_t place = 0; place < right.patch.nodes.size(); ++place) {
            const Change<Node>& change = right.patch.nodes[place];
            if (!change.after || right.footprint.bystanders.contains(change.id))
                continue;
            for (auto& [mistake, node] : wrongFormsOf(*change.after)) {
                variants.push_back({fmt::format("{} at {}", mistake, nameOf(after, *change.after)), right});
                variants.back().rewrite.patch.nodes[place].after = share(std::move(node));
            }
        }
    }

    /// New floats get the wrong sign, and tensors of a new type a quarter of their scale.
    static Rewrite spoilt(Rewrite rewrite) {
        for (Change<Value>& change : rewrite.patch.values) {
            if (!change.after)
                continue;
            Value wrong = *change.after;
            if (wrong.data && wrong.type.element == ElementType::Float32)
                wrong.data = changeElements(wrong, [](double old, std::size_t /*index*/) { return -old; });
            else if (!change.before || change.before->type != wrong.type)
                std::ranges::transform(wrong.quantization.scale, wrong.quantization.scale.begin(),
                                       [](float scale) { return scale / 4; });
            change.after = share(std::move(wrong));
        }
        return rewrite;
    }

    static void judge(const Verdict& verdict, const std::string& name, Tally& tally) {
        // In their examples, these change no result: the counter is not read, the axis has size 1, and the factor is
        // ±1.
        static const std::set<std::string> harmless{
            "loop-into-iterations, an axis or bound off by one in int_1", "lower-pack, a wrong axis at y",
            "merge-norms, another operator at y/scaled", "neg-into-mul, another operator at y"};
        if (harmless.contains(name))
            return;
        ++tally.planted;
        if (!verdict.fails())
            tally.missed.append(toQt(name + ": " + toString(verdict)));
    }

    static void plantIn(const Rule& rule, Tally& tally) {
        const Model original = modelOf(rule.example);
        const Pass alone{"", "", {&rule}};
        RunOptions options = optionsThatEnable(rule, original);
        options.verifies = false;
        const Step step = runPasses(original, {&alone}, options).steps.at(0);
        const Rewrite right{step.patch, step.footprint, step.state};
        Model rewritten = original;
        rewritten.apply(right.patch);
        std::vector<Variant> variants;
        addWrongConstants(right, variants);
        addWrongNodes(right, rewritten, variants);

        for (const Variant& variant : variants) {
            const StepCheck check(original, variant.rewrite.patch, variant.rewrite.footprint);
            Model wrong = original;
            wrong.apply(variant.rewrite.patch);
            // A mistake that breaks the types is caught before any number is computed, and would flatter the figure.
            if (Feed known; faultIn(wrong).empty())
                judge(check.finish(wrong, {}, known), rule.name + ", " + variant.mistake, tally);
        }
    }

private Q_SLOTS:
    void plantedMistakesAreCaught() {
        Tally tally;
        for (std::set<const Rule*> seen; const Pass* pass : registry().catalog())
            for (const Rule* rule : pass->rules)
                if (!rule->example.empty() && rule->fidelity.isExact() && seen.insert(rule).second)
                    plantIn(*rule, tally);
        qInfo("%d planted, %d missed\n%s", tally.planted, static_cast<int>(tally.missed.size()),
              qPrintable(tally.missed.join('\n')));
        QVERIFY(tally.planted >= 100);
        // Some change nothing, as a bound behind the end of an axis does, or less than the tolerance.
        QVERIFY(tally.missed.size() * 100 <= tally.planted * 6);
    }

    /// Its promise is too loose to show a hundredth too much, so the mistake is a gross one.
    void aLossyRuleThatMiscomputesIsCaught_data() {
        QTest::addColumn<QString>("name");
        for (std::set<const Rule*> seen; const Pass* pass : registry().catalog())
            for (const Rule* rule : pass->rules)
                if (!rule->fidelity.isExact() && seen.insert(rule).second)
                    QTest::newRow(rule->name.c_str()) << toQt(rule->name);
    }
    void aLossyRuleThatMiscomputesIsCaught() {
        QFETCH(const QString, name);
        const Rule& right = ruleNamed(name.toStdString());
        Rule wrong = right;
        wrong.propose = [&](NodeRef root, Builder& builder) { return right.propose(root, builder).map(spoilt); };
        const Model model = modelOf(right.example);
        const Pass pass{"wrong", "", {&wrong}};
        const Run run = runPasses(model, {&pass}, optionsThatEnable(right, model));
        QVERIFY2(run.steps.at(0).verdict.isDifferent(), toString(run.steps[0].verdict).c_str());
    }

    void aRuleWithoutItsGuardIsCaught_data() {
        QTest::addColumn<QString>("text");
        for (const Case& one : casesIn("tests/passes/wrong_rules.cases"))
            QTest::newRow(qPrintable(one.heading)) << toQt(one.text);
    }
    void aRuleWithoutItsGuardIsCaught() {
        QFETCH(const QString, text);
        const qsizetype rules = text.indexOf("\nrule ");
        const Pass* wrong = orFail(registry().parseOwnPass("wrong", text.mid(rules).toStdString()));
        const Run run = runPasses(modelOf(text.left(rules).toStdString()), {wrong});
        QVERIFY(!run.steps.empty());
        QVERIFY2(run.steps[0].verdict.fails(), toString(run.steps[0].verdict).c_str());
        QVERIFY2(run.verdict.fails(), toString(run.verdict).c_str());
    }
};
GS_SUITE(WrongRulesTest, "wrong_rules");

} // namespace gs::test

#include "wrong_rules_test.moc"
