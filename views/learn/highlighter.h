#pragma once

#include <QSyntaxHighlighter>

namespace gs::views {

/// The Highlighter colours the text form and the rule language.
class Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

    /// The vocabulary has the words of both languages: keywords, conditions, types, operators, attributes and their
    /// members.
    static const QStringList& vocabulary();

protected:
    void highlightBlock(const QString& line) override;
};

} // namespace gs::views
