#include "views/panels/word_diff.h"

#include <QRegularExpression>

namespace gs::views {
namespace {

/// Each space and each mark of punctuation counts as a word.
QStringList wordsOf(const QString& line) {
    static const QRegularExpression word(R"([^\s,=()\[\]{}]+|.)");
    QStringList words;
    for (const QRegularExpressionMatch& match : word.globalMatch(line))
        words.append(match.captured());
    return words;
}

} // namespace

std::vector<Phrase> markDifferences(const QString& line, const QString& other) {
    const QStringList own = wordsOf(line);
    const QStringList others = wordsOf(other);
    // common[i][j] counts the words that the two have in common from own[i] and others[j] on.
    QList<QList<int>> common(own.size() + 1, QList<int>(others.size() + 1));
    for (qsizetype i = own.size() - 1; i >= 0; --i)
        for (qsizetype j = others.size() - 1; j >= 0; --j)
            common[i][j] =
                own[i] == others[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);

    std::vector<Phrase> phrases;
    for (qsizetype i = 0, j = 0; i < own.size(); ++i) {
        while (j < others.size() && own[i] != others[j] && common[i][j + 1] > common[i + 1][j])
            ++j;
        const bool differs = j == others.size() || own[i] != others[j];
        if (!differs)
            ++j;
        if (phrases.empty() || phrases.back().differs != differs)
            phrases.push_back({{}, differs});
        phrases.back().text += own[i];
    }
    return phrases;
}

} // namespace gs::views
