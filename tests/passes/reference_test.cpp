#include "core/formats/text/patch_lines.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/ops/tflite/dialect.h"
#include "core/target/target_file.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

/// Two pages of the manual are made from what the rules, the operators and the targets know of themselves.
class ReferenceTest : public QObject {
    Q_OBJECT

    static QString exampleOf(const Rule& rule) {
        if (rule.example.empty())
            return {};
        const Pass alone{"", "", {&rule}};
        Model model = modelOf(rule.example);
        const Patch patch = runPasses(model, {&alone}, optionsThatEnable(rule, model)).steps.at(0).patch;
        model.apply(patch);
        QString block = toQt(fmt::format("\n```diff\n{}\n\n", rule.example));
        for (const text::PatchLine& line : text::linesOf(model, patch))
            if (line.text.find(" = const ") == std::string::npos && line.text.find(" = var ") == std::string::npos)
                block += (line.side == Side::Before ? "- " : "+ ") + toQt(line.text) + '\n';
        return block + "```\n";
    }

    static QStringList guardsOf(const Rule& rule) {
        QStringList guards;
        for (const Guard& guard : rule.guards)
            guards.append(toQt(guard.example()));
        return guards;
    }

    /// A rule of a family points to the first one that has the same guards.
    static QString listOfGuards(const Rule& rule, const Pass& pass) {
        if (rule.guards.empty())
            return {};
        const Rule* first =
            *std::ranges::find(pass.rules, guardsOf(rule), [](const Rule* one) { return guardsOf(*one); });
        if (first != &rule)
            return toQt(fmt::format("\nIt declines where [{0}](#{0}) does.\n", first->name));
        return "\nIt declines where:\n\n- " + guardsOf(rule).join("\n- ") + '\n';
    }

    /// The many rules of a lowering are alike, and so get a row each. The guards that most of them have stand once.
    static QString tableOn(const Pass& pass) {
        QStringList all;
        for (const Rule* rule : pass.rules)
            all += guardsOf(*rule);
        const auto isCommon = [&](const QString& guard) { return 2 * all.count(guard) > std::ssize(pass.rules); };
        QStringList common;
        std::ranges::copy_if(all, std::back_inserter(common), isCommon);
        common.removeDuplicates();

        QString table = common.empty() ? "" : "\nMost of its rules decline where:\n\n- " + common.join("\n- ") + '\n';
        table += "\n| Rule | Law | It declines where |\n|---|---|---|\n";
        for (const Rule* rule : pass.rules) {
            QStringList own = guardsOf(*rule);
            own.removeIf(isCommon);
            const QString law = toQt(rule->law).replace('|', "\\|");
            table += "| " + toQt(rule->name) + " | `" + law + "` | " + own.join("<br>") + " |\n";
        }
        return table;
    }

    static QString sectionsOn(const Pass& pass) {
        QString sections;
        for (const Rule* rule : pass.rules)
            sections += toQt(fmt::format("\n### {}\n\n`{}`\n", rule->name, rule->law)) + exampleOf(*rule) +
                        listOfGuards(*rule, pass);
        return sections;
    }

    static QString reference() {
        QString page = R"(# Pass reference

A test makes this page from the rules themselves. To renew it, run `GRAPHSTEP_RENEW=1 build/graphstep-tests reference`.

Each rule has its law, an example with the operators that its first step removes and adds, and its guards in the words
that it gives. Names and numbers in a guard are examples. No rule moves or removes a custom operator, or touches one
that is malformed, has its channels first, or needs a shape that is not known yet. A law with ≈ loses
accuracy, and its steps say how much. Only the unrollings and the changes of type touch a variable.
[Recurrent layers](recurrent.md) explains state.

| Pass | Does |
|---|---|
)";
        for (const Pass* pass : registry().catalog())
            page += toQt(fmt::format("| [`{0}`](#{0}) | {1} |\n", pass->name, pass->summary));
        for (std::set<const Rule*> described; const Pass* pass : registry().catalog()) {
            // Passes share some rules, and each is described under the first that has it.
            Pass rest = *pass;
            std::erase_if(rest.rules, [&](const Rule* rule) { return !described.insert(rule).second; });
            page += toQt(fmt::format("\n## {}\n\n{}\n", pass->name, pass->summary));
            page += pass->role == Pass::Role::Lowering ? tableOn(rest) : sectionsOn(rest);
        }
        return page;
    }

    static QString typesAcceptedBy(const Target& target, Op op) {
        const auto kernel = target.kernels.find({op});
        if (kernel == target.kernels.end())
            return "";
        QStringList types;
        for (const ElementType element : kernel->second.elements)
            types.append(toQt(std::string(info(element).name)));
        return types.empty() ? "yes" : types.join(' ');
    }

    static QString howItRuns(Op op) {
        const auto isQuantized = [&](ElementType element) {
            return KernelTable::builtIn().find(op, element, gs::Arithmetic::Quantized) != nullptr;
        };
        if (!hasKernel(op))
            return "";
        return isQuantized(ElementType::Int8) || isQuantized(ElementType::Int16) ? "yes, with an integer kernel"
                                                                                 : "yes";
    }

    static QString tableOfBuiltIns() {
        QString head = "| Operator | Graphstep runs it |";
        std::vector<ChosenTarget> targets;
        for (const std::string_view name : builtInTargetNames) {
            head += toQt(fmt::format(" `{}` |", name));
            targets.push_back(orFail(openTarget(std::string(name))));
        }
        QStringList rows;
        for (const OpInfo& row : operatorTable()) {
            if (!tflite::codeOf(row.op) || row.op == Op::Custom)
                continue;
            QStringList cells{toQt(std::string(row.name)), howItRuns(row.op)};
            for (const ChosenTarget& target : targets)
                cells.append(typesAcceptedBy(*target, row.op));
            rows.append("| " + cells.join(" | ") + " |\n");
        }
        rows.sort();
        return head + "\n|" + QString("---|").repeated(2 + std::ssize(targets)) + '\n' + rows.join("");
    }

    static QString tableOfLowered(std::string_view passName) {
        const Pass& pass = passNamed(passName);
        QStringList rows;
        for (const OpInfo& row : operatorTable()) {
            if (row.dialect->loweringPass() != passName || row.name.ends_with(".Unknown"))
                continue;
            // Folding works only on constants.
            const auto lowers = [&](const Rule* rule) {
                return rule->startsFrom(row.op) && rule->name != "fold-onnx-operator";
            };
            const bool isLowered = std::ranges::any_of(pass.rules, lowers);
            rows.append(toQt(
                fmt::format("| {} | {} | {} |\n", row.name, hasKernel(row.op) ? "yes" : "", isLowered ? "yes" : "")));
        }
        rows.sort();
        return toQt(fmt::format("| Operator | Graphstep runs it | [`{0}`](passes.md#{0}) has a rule |\n|---|---|---|\n",
                                passName)) +
               rows.join("");
    }

    static QString operatorPage() {
        return R"(# Operators

A test makes this page from Graphstep's own tables. To renew it, run `GRAPHSTEP_RENEW=1 build/graphstep-tests reference`.

Graphstep opens and draws any operator. It can check the numbers only of those that it runs. An empty cell means no.

## TFLite and Circle

The column of a [target](targets.md) has the element types that it accepts, or "yes" if it names none. A target may also
limit ranks, sizes and options; `--target` tells for your model.

)" + tableOfBuiltIns() +
               "\n## ONNX\n\n" + tableOfLowered("lower-onnx") + "\n## TensorFlow\n\n" + tableOfLowered("lower-tf");
    }

    static void verifyPage(const QString& path, const QString& expected) {
        if (qEnvironmentVariableIsSet("GRAPHSTEP_RENEW"))
            writeFile(projectPath(path), expected.toUtf8());
        QVERIFY2(contentsOf(path) == expected.toUtf8(),
                 qPrintable(path + " is out of date. Its top says how to renew it."));
    }

private Q_SLOTS:
    void thePassesAreCurrent() { verifyPage("docs/passes.md", reference()); }
    void theOperatorsAreCurrent() { verifyPage("docs/operators.md", operatorPage()); }
};
GS_SUITE(ReferenceTest, "reference");

} // namespace gs::test

#include "reference_test.moc"
