#include "views/panels/text_diff.h"

#include "core/debugger/weight_changes.h"
#include "core/formats/text/patch_lines.h"
#include "views/drawing/theme.h"
#include "views/drawing/words.h"
#include "views/panels/word_diff.h"

#include <QTextBlock>

namespace gs::views {
namespace {

constexpr std::size_t mostDiffLines = 400;
constexpr std::size_t longestDiffLine = 600;

/// A WeightNotes says of each new constant how far it is from the one whose place it takes.
class WeightNotes {
public:
    WeightNotes(const Model& model, const Patch& patch) {
        for (WeightChange& change : weightChangesIn(model, patch))
            _changes[change.id] = std::move(change);
    }

    QString noteOn(ValueId constant) {
        if (!_changes.contains(constant) || _bytesLeft < 0)
            return {};
        _bytesLeft -= std::ssize(*_changes[constant].after->data);
        const std::optional<std::string> move = describeMove(_changes[constant]);
        return qt(move.value_or(""));
    }

private:
    std::map<ValueId, WeightChange> _changes;
    /// A whole run may change more weights than there is time to read between two frames.
    std::ptrdiff_t _bytesLeft = 8 << 20;
};

/// A line's counterpart is that of the same node on the other side, or else a free one that defines the same thing.
const text::PatchLine* counterpartOf(const text::PatchLine& line, std::span<const text::PatchLine> lines) {
    const auto lineOfSameNode = [&](const text::PatchLine& one) {
        const auto found = std::ranges::find_if(lines, [&](const text::PatchLine& other) {
            return one.node && other.node == one.node && other.side != one.side;
        });
        return found == lines.end() ? nullptr : &*found;
    };
    if (const text::PatchLine* same = lineOfSameNode(line))
        return same;
    const auto found = std::ranges::find_if(lines, [&](const text::PatchLine& other) {
        return other.side != line.side && other.kind == line.kind && other.defines == line.defines &&
               !lineOfSameNode(other);
    });
    return found == lines.end() ? nullptr : &*found;
}

void beginLine(QTextCursor& cursor, const QColor& ground) {
    QTextBlockFormat format;
    format.setBackground(ground);
    cursor.atStart() ? cursor.setBlockFormat(format) : cursor.insertBlock(format);
    // A tall space makes the line airy. A line height would leave stripes in the ground.
    QTextCharFormat tall;
    tall.setFont(codeFont(16));
    cursor.insertText(" ", tall);
}

void writeLine(QTextCursor& cursor, const text::PatchLine& line, const text::PatchLine* counterpart) {
    const Tone& tone = line.side == Side::Before ? theme().removed : theme().added;
    QColor wash = tone.strong;
    wash.setAlphaF(0.25F);
    QTextCharFormat marked;
    marked.setBackground(wash);
    marked.setFontWeight(QFont::Bold);

    beginLine(cursor, tone.pale);
    cursor.insertText(line.side == Side::Before ? " − " : " + ", QTextCharFormat());
    const QString text = qtName(line.text, longestDiffLine);
    for (const Phrase& phrase :
         counterpart ? markDifferences(text, qtName(counterpart->text, longestDiffLine)) : std::vector<Phrase>{{text}})
        cursor.insertText(phrase.text, phrase.differs ? marked : QTextCharFormat());
}

} // namespace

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
    if (event->type() == QEvent::PaletteChange)
        refresh();
}

void TextDiff::showEvent(QShowEvent* event) {
    QTextEdit::showEvent(event);
    refresh();
}

void TextDiff::refresh() {
    if (!isVisible() || !_document.isLoaded())
        return;
    const std::vector<text::PatchLine> lines = text::linesOf(_document.model(), _document.shownPatch());
    const std::span shown = std::span(lines).first(std::min(lines.size(), mostDiffLines));
    WeightNotes notes(_document.model(), _document.shownPatch());
    QTextCharFormat quiet;
    quiet.setForeground(theme().muted);

    clear();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (const text::PatchLine& line : shown) {
        writeLine(cursor, line, counterpartOf(line, shown));
        const bool isNewTensor = line.side == Side::After && line.kind == text::PatchLine::Kind::Tensor;
        if (const QString note = isNewTensor ? notes.noteOn(line.defines) : QString(); !note.isEmpty()) {
            beginLine(cursor, theme().added.pale);
            cursor.insertText("     # " + note, quiet);
        }
    }
    if (lines.empty())
        cursor.insertHtml(QString("<p style='margin:4px 16px; font-family:Inter,sans-serif; color:%1'>%2</p>")
                              .arg(theme().muted.name(), _document.showsChange()
                                                             ? "Nothing changes here."
                                                             : "Each step’s change shows here as text."));
    if (lines.size() > shown.size()) {
        beginLine(cursor, theme().surface);
        cursor.insertText("    and " + qt(formatCount(lines.size() - shown.size(), "more line")), quiet);
    }
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
}

} // namespace gs::views
