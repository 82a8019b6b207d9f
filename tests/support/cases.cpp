#include "tests/support/cases.h"

#include "tests/support/models.h"

#include <QRegularExpression>

namespace gs::test {

std::vector<Case> casesIn(const QString& path) {
    std::vector<Case> cases;
    QString given;
    for (const QString& part : QString::fromUtf8('\n' + contentsOf(path)).split("\n## ").mid(1)) {
        const QString heading = part.section('\n', 0, 0);
        QString text = part.section('\n', 1) + '\n';
        if (heading == "given")
            given = text;
        else
            cases.push_back({heading, text.insert(text.indexOf("{\n") + 2, given).toStdString()});
    }
    return cases;
}

std::vector<RuleCase> ruleCases() {
    const QRegularExpression heading(R"(^(\S+)(?: --state (\w+))? (.*)$)");
    std::vector<RuleCase> cases;
    for (const QString& path : filesIn("tests/passes/cases")) {
        for (const Case& one : casesIn(path)) {
            const QRegularExpressionMatch match = heading.match(one.heading);
            cases.push_back({match.captured(1).toStdString(), stateNamed(match.captured(2).toStdString()),
                             match.captured(3), one.text});
        }
    }
    return cases;
}

} // namespace gs::test
