#pragma once

#include "core/base/result.h"

#include <QPlainTextEdit>

class QCompleter;
class QStringListModel;

namespace gs::views {

class Highlighter;

/// The CodeEditor edits graphs and rules. It colours, completes, keeps the indentation, and marks errors.
class CodeEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit CodeEditor(const QString& name);

    /// The result is the first line of the message, with the position in words, as in "Line 3: ...".
    QString markError(const Error& cause);
    void clearError() { setExtraSelections({}); }

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    QString wordBeforeCursor() const;
    void offerCompletions(qsizetype leastLetters);

    Highlighter* _highlighter;
    QStringListModel* _words;
    QCompleter* _completer;
};

} // namespace gs::views
