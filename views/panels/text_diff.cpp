#include "views/panels/text_diff.h"

#include "core/formats/text/patch_lines.h"
#include "views/theme.h"
#include "views/words.h"

#include <QTextBlock>

namespace gs::views {

TextDiff::TextDiff(Document& document) : _document(document) {
    setAccessibleName("Text diff");
    setReadOnly(true);
    setLineWrapMode(NoWrap);
    setFont(codeFont(12));
    this->document()->setDocumentMargin(8);
    connect(&document, &Document::moved, this, &TextDiff::refresh);
}

void TextDiff::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && _document.isLoaded())
        refresh();
}

void TextDiff::refresh() {
    constexpr std::size_t mostLines = 400;
    constexpr std::size_t longestLine = 600;
    const Step* step = _document.currentStep();
    setPlaceholderText(step ? "This step changes nothing." : "Each step's change shows here as text.");
    const std::vector<text::PatchLine> lines =
        step ? text::linesOf(_document.model(), step->patch) : std::vector<text::PatchLine>();

    QStringList shown;
    for (const text::PatchLine& line : std::span(lines).first(std::min(lines.size(), mostLines)))
        shown.append((line.side == Side::Before ? " − " : " + ") + qtName(line.text, longestLine));
    if (lines.size() > mostLines)
        shown.append("   and " + qt(counted(lines.size() - mostLines, "more line")));
    setPlainText(shown.join('\n'));

    QList<QTextEdit::ExtraSelection> grounds;
    QTextBlock block = document()->firstBlock();
    for (std::size_t index = 0; index < std::min(lines.size(), mostLines); ++index, block = block.next()) {
        QTextEdit::ExtraSelection& ground = grounds.emplace_back();
        ground.cursor = QTextCursor(block);
        ground.format.setBackground(lines[index].side == Side::Before ? theme().removed.pale : theme().added.pale);
        ground.format.setProperty(QTextFormat::FullWidthSelection, true);
    }
    setExtraSelections(grounds);
}

} // namespace gs::views
