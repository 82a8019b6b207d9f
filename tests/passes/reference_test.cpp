#include "core/formats/text/patch_lines.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

/// docs/passes.md is made from what the rules know of themselves.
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

    /// The many rules of a lowering are alike, and so get a row each.
    static QString tableOn(const Pass& pass) {
        QString table = "\n| Rule | Law | It declines where |\n|---|---|---|\n";
        for (const Rule* rule : pass.rules)
            table += toQt(fmt::format("| {} | `{}` | ", rule->name, rule->law)) + guardsOf(*rule).join("<br>") + " |\n";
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
