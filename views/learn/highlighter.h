#pragma once

#include <QSyntaxHighlighter>

namespace gs::views {

/// Colours the text form and the rule language.
class Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

    /// The words of both languages: keywords, conditions, types, operators, attributes and their members.
    static const QStringList& vocabulary();

protected:
    void highlightBlock(const QString& line) override;
};

} // namespace gs::views
