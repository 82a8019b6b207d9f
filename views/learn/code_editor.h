#pragma once

#include "core/base/result.h"

#include <QPlainTextEdit>

class QCompleter;
class QStringListModel;

namespace gs::views {

class Highlighter;

/// For graphs and rules: it colours, completes, keeps the indentation, and marks an error where it is.
class CodeEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit CodeEditor(const QString& name);

    /// The error starts with "line:column: ". Gives its first line, in words.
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
