#include "views/learn/code_editor.h"

#include "views/drawing/theme.h"
#include "views/drawing/words.h"
#include "views/learn/highlighter.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QRegularExpression>
#include <QStringListModel>
#include <QTextBlock>

namespace gs::views {
namespace {

const QRegularExpression& namePattern() {
    static const QRegularExpression pattern(R"([A-Za-z_][\w./]*)");
    return pattern;
}

} // namespace

CodeEditor::CodeEditor(const QString& name)
    : _highlighter(new Highlighter(document())), _words(new QStringListModel(this)),
      _completer(new QCompleter(_words, this)) {
    setAccessibleName(name);
    setObjectName(name);
    setFont(codeFont(12));
    setLineWrapMode(NoWrap);
    setTabChangesFocus(true);
    document()->setDocumentMargin(8);
    _completer->setWidget(this);
    _completer->setCaseSensitivity(Qt::CaseInsensitive);
    _completer->popup()->setFont(font());
    _completer->popup()->setAccessibleName("Completions");
    connect(_completer, qOverload<const QString&>(&QCompleter::activated), this, [this](const QString& word) {
        QTextCursor cursor = textCursor();
        cursor.movePosition(QTextCursor::Left, QTextCursor::KeepAnchor, static_cast<int>(wordBeforeCursor().size()));
        cursor.insertText(word);
    });
}

QString CodeEditor::markError(const Error& cause) {
    const TextPosition position = cause.position.value_or(TextPosition{1, 1});
    const QTextBlock line = document()->findBlockByNumber(static_cast<int>(position.line) - 1);
    QTextEdit::ExtraSelection wholeLine{QTextCursor(line), {}};
    wholeLine.format.setBackground(theme().removed.pale);
    wholeLine.format.setProperty(QTextFormat::FullWidthSelection, true);
    QTextEdit::ExtraSelection word{QTextCursor(line), {}};
    word.cursor.movePosition(QTextCursor::Right, QTextCursor::MoveAnchor, static_cast<int>(position.column) - 1);
    word.cursor.select(QTextCursor::WordUnderCursor);
    word.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    word.format.setUnderlineColor(theme().removed.strong);
    setExtraSelections({wholeLine, word});
    const QString firstLine = qt(cause.message).section('\n', 0, 0);
    return cause.position ? QString("Line %1:").arg(position.line) + firstLine.section(':', 2) : firstLine;
}

QString CodeEditor::wordBeforeCursor() const {
    static const QRegularExpression last(namePattern().pattern() + '$');
    return last.match(textCursor().block().text().left(textCursor().positionInBlock())).captured();
}

void CodeEditor::offerCompletions(qsizetype leastLetters) {
    const QString typed = wordBeforeCursor();
    const QString line = textCursor().block().text().left(textCursor().positionInBlock());
    QStringList words = Highlighter::vocabulary();
    static const QRegularExpression prose(R"(#.*|"[^"\n]*"|\brule\s+\S+)");
    for (const QRegularExpressionMatch& name : namePattern().globalMatch(toPlainText().remove(prose)))
        if (name.captured() != typed)
            words.append(name.captured());
    words.sort(Qt::CaseInsensitive);
    words.removeDuplicates();
    _words->setStringList(words);
    _completer->setCompletionPrefix(typed);
    const bool isProse = line.contains('#') || line.count('"') % 2 == 1;
    if (typed.size() < leastLetters || isProse || _completer->completionCount() == 0 || words.contains(typed))
        return _completer->popup()->hide();
    _completer->complete({cursorRect().topLeft(), QSize(260, cursorRect().height())});
    _completer->popup()->setCurrentIndex(_completer->completionModel()->index(0, 0));
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const bool endsLine = key == Qt::Key_Return || key == Qt::Key_Enter;
    if (_completer->popup()->isVisible() && (endsLine || key == Qt::Key_Tab || key == Qt::Key_Escape))
        return event->ignore();
    if (key == Qt::Key_Space && event->modifiers() == Qt::ControlModifier)
        return offerCompletions(0);
    static const QRegularExpression indentation(R"(^\s*)");
    const QString line = textCursor().block().text().left(textCursor().positionInBlock());
    if (event->text() == "}" && line.trimmed().isEmpty() && line.endsWith("  ")) {
        textCursor().deletePreviousChar();
        textCursor().deletePreviousChar();
    }
    QPlainTextEdit::keyPressEvent(event);
    if (endsLine)
        insertPlainText(indentation.match(line).captured() + (line.endsWith('{') ? "  " : ""));
    if (_completer->popup()->isVisible() || namePattern().match(event->text()).hasMatch())
        offerCompletions(2);
}

void CodeEditor::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        const QSignalBlocker noEdit(this);
        _highlighter->rehighlight();
    }
}

} // namespace gs::views
