#include "views/learn/highlighter.h"

#include "core/language/syntax.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"

#include <QRegularExpression>

namespace gs::views {
namespace {

const QStringList& keywords() {
    static const QStringList words{"const",   "graph", "match",     "not", "random",
                                   "replace", "rule",  "signature", "var", "where"};
    return words;
}

} // namespace

const QStringList& Highlighter::vocabulary() {
    static const QStringList words = [] {
        QStringList all = keywords();
        for (const std::string_view property : language::propertyNames)
            all.append(qt(property));
        for (const ElementInfo& element : elementTypes())
            all.append(qt(element.name));
        for (const OpInfo& row : operatorTable()) {
            if (row.effect != Effect::Pure)
                continue;
            all.append(qt(row.name));
            for (const FieldSpec& field : row.options ? std::span(row.options->fields) : std::span<const FieldSpec>()) {
                all.append(qt(field.name));
                for (std::size_t index = 0; field.enumeration && index < field.enumeration->members.size(); ++index)
                    all.append(qt(field.enumeration->members[index].name));
            }
        }
        all.removeDuplicates();
        return all;
    }();
    return words;
}

void Highlighter::highlightBlock(const QString& line) {
    static const QRegularExpression token(R"(#.*|"(?:\\.|[^"])*"|\$\w+|[A-Za-z_][\w./]*|\d[\w.]*)");
    for (const QRegularExpressionMatch& match : token.globalMatch(line)) {
        const QString word = match.captured();
        const bool isCalled = QStringView(line).mid(match.capturedEnd()).startsWith('(');
        QTextCharFormat format;
        if (word.startsWith('#'))
            format.setForeground(theme().muted);
        else if (word.startsWith('"'))
            format.setForeground(theme().added.strong);
        else if (word.startsWith('$') || word[0].isDigit())
            format.setForeground(theme().changed.strong);
        else if (keywords().contains(word))
            format.setFontWeight(QFont::Bold);
        else if (isCalled && vocabulary().contains(word))
            format.setForeground(theme().accent.strong);
        setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(word.size()), format);
    }
}

} // namespace gs::views
