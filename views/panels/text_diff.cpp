#include "views/panels/text_diff.h"

#include "core/formats/text/patch_lines.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"

#include <QTextBlock>

namespace gs::views {

TextDiff::TextDiff(Document& document) : _document(document) {
    setAccessibleName("Text diff");
    setReadOnly(true);
    setLineWrapMode(NoWrap);
    setFont(codeFont(12));
    setUndoRedoEnabled(false);
    this->document()->setDocumentMargin(0);
    setViewportMargins(0, 6, 0, 0);
    // Behind the canvas, whose layout then runs meanwhile.
    connect(&document, &Document::moved, this, &TextDiff::refresh, Qt::QueuedConnection);
}

void TextDiff::changeEvent(QEvent* event) {
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && _document.isLoaded())
        refresh();
}

void TextDiff::refresh() {
    constexpr std::size_t mostLines = 400;
    constexpr std::size_t longestLine = 600;

    const std::vector<text::PatchLine> lines = text::linesOf(_document.model(), _document.shownPatch());

    clear();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    const auto append = [&](const QString& line, const QColor& ground) {
        QTextBlockFormat format;
        format.setBackground(ground);
        cursor.atStart() ? cursor.setBlockFormat(format) : cursor.insertBlock(format);
        // A tall space makes the line airy. A line height would leave stripes in the ground.
        QTextCharFormat tall;
        tall.setFont(codeFont(16));
        cursor.insertText(" ", tall);
        cursor.insertText(line, QTextCharFormat());
    };
    for (const text::PatchLine& line : std::span(lines).first(std::min(lines.size(), mostLines)))
        append((line.side == Side::Before ? " − " : " + ") + qtName(line.text, longestLine),
               line.side == Side::Before ? theme().removed.pale : theme().added.pale);
    if (lines.empty())
        cursor.insertHtml(QString("<p style='margin:4px 16px; font-family:Inter,sans-serif; color:%1'>%2</p>")
                              .arg(theme().muted.name(), _document.showsChange()
                                                             ? "Nothing changes here."
                                                             : "Each step’s change shows here as text."));
    if (lines.size() > mostLines)
        append("    and " + qt(formatCount(lines.size() - mostLines, "more line")), theme().surface);
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
}

} // namespace gs::views
