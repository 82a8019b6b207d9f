#include "core/formats/text/patch_lines.h"
#include "passes/catalog.h"
#include "tests/support/cases.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

/// docs/passes.md is made from the catalog and the rules' cases.
class ReferenceTest : public QObject {
    Q_OBJECT

    static QString exampleOf(const Rule& rule) {
        const Pass alone{"", "", {&rule}};
        Model model = modelOf(rule.example);
        const Patch patch = runPasses(model, {&alone}).steps.at(0).patch;
        model.apply(patch);
        QString block = toQt(fmt::format("\n```diff\n{}\n\n", rule.example));
        for (const text::PatchLine& line : text::linesOf(model, patch))
            if (line.text.find(" = const ") == std::string::npos && line.text.find(" = var ") == std::string::npos)
                block += (line.side == Side::Before ? "- " : "+ ") + toQt(line.text) + '\n';
        return block + "```\n";
    }

    static QStringList guardsOf(const Rule& rule, const std::vector<RuleCase>& cases) {
        QStringList guards;
        for (const RuleCase& guard : cases)
            if (guard.rule == rule.name && guard.outcome.startsWith("declines: "))
                guards.append("- " + guard.outcome.section(": ", 1) + '\n');
        guards.removeDuplicates();
        return guards;
    }

    static QString listOf(const QStringList& guards) {
        return guards.empty() ? "" : "\nIt declines where:\n\n" + guards.join("");
    }

    /// Its many rules are alike, and so get a row each.
    static QString tableOn(const Pass& pass, const std::vector<RuleCase>& cases) {
        QString table = "\n| Rule | Law |\n|---|---|\n";
        QStringList guards;
        for (const Rule* rule : pass.rules) {
            table += toQt(fmt::format("| {} | `{}` |\n", rule->name, rule->law));
            guards += guardsOf(*rule, cases);
        }
        return table + listOf(guards);
    }

    static QString reference() {
        QString page = R"(# Pass reference

A test makes this page from the catalog and the cases in `tests/passes/cases`. To renew it, run
`GRAPHSTEP_RENEW=1 build/graphstep-tests reference`.

Each rule has its law, an example with the operators that its first step removes and adds, and its guards in the words
that it gives. Names and numbers in a guard are examples. Rules of one family, such as the `mul-into-…` and `add-into-…`
rules, share their guards, and each guard is listed once. No rule moves or removes a custom operator.
[Recurrent layers](recurrent.md) explains state.

| Pass | Does |
|---|---|
)";
        for (const Pass& pass : passCatalog())
            page += toQt(fmt::format("| [`{0}`](#{0}) | {1} |\n", pass.name, pass.summary));
        const std::vector<RuleCase> cases = ruleCases();
        for (std::set<const Rule*> described; const Pass& pass : passCatalog()) {
            page += toQt(fmt::format("\n## {}\n\n{}\n", pass.name, pass.summary));
            if (pass.name == "lower-tf") {
                page += tableOn(pass, cases);
                continue;
            }
            for (const Rule* rule : pass.rules)
                if (described.insert(rule).second)
                    page += toQt(fmt::format("\n### {}\n\n`{}`\n", rule->name, rule->law)) + exampleOf(*rule) +
                            listOf(guardsOf(*rule, cases));
        }
        return page;
    }

private Q_SLOTS:
    void isCurrent() {
        const QByteArray expected = reference().toUtf8();
        if (qEnvironmentVariableIsSet("GRAPHSTEP_RENEW"))
            writeFile(projectPath("docs/passes.md"), expected);
        QVERIFY2(contentsOf("docs/passes.md") == expected,
                 "docs/passes.md is out of date. Its top says how to renew it.");
    }
};
GS_SUITE(ReferenceTest, "reference");

} // namespace gs::test

#include "reference_test.moc"
