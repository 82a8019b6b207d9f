#include "views/learn/lesson_panel.h"

#include "views/learn/verbs.h"
#include "views/panels/labels.h"

#include <QEvent>
#include <QTextBlock>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace gs::learn {
namespace {

/// A lesson may come from a stranger, so it gets at no file.
class LessonText : public QTextBrowser {
protected:
    QVariant loadResource(int /*type*/, const QUrl& /*name*/) override { return QImage(1, 1, QImage::Format_Mono); }
};

/// The result keeps the emphasis that the Markdown gave, in the panel's own fonts and colour.
QTextCharFormat restyleText(const QTextCharFormat& given, bool isCode, const QColor& colour) {
    const QFont::Weight weight = given.fontWeight() > QFont::Normal ? QFont::DemiBold : QFont::Normal;
    QTextCharFormat format;
    format.setFont(isCode || given.fontFixedPitch() ? views::codeFont(12) : views::interfaceFont(13, weight));
    format.setFontItalic(given.fontItalic());
    format.setForeground(colour);
    return format;
}

void append(QTextDocument& page, const QString& markdown, const QColor& colour) {
    QTextDocument part;
    part.setMarkdown(markdown, {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
    QTextCursor cursor(&page);
    cursor.movePosition(QTextCursor::End);
    for (QTextBlock block = part.begin(); block.isValid() && !markdown.trimmed().isEmpty(); block = block.next()) {
        const bool isCode = block.blockFormat().hasProperty(QTextFormat::BlockCodeFence);
        QTextBlockFormat layout;
        layout.setTopMargin(isCode && block.previous().blockFormat().hasProperty(QTextFormat::BlockCodeFence) ? 0 : 8);
        layout.setLeftMargin(isCode || block.textList() ? 12 : 0);
        layout.setLineHeight(isCode ? 100 : 112, QTextBlockFormat::ProportionalHeight);
        cursor.atStart() ? cursor.setBlockFormat(layout) : cursor.insertBlock(layout);
        cursor.insertText(block.textList() ? "•  " : "");
        for (auto piece = block.begin(); !piece.atEnd(); ++piece) {
            const QTextCharFormat given = piece.fragment().charFormat();
            // A formula stays on one line.
            cursor.insertText(piece.fragment().text().replace(' ', given.fontFixedPitch() ? QChar::Nbsp : QChar::Space),
                              restyleText(given, isCode, colour));
        }
    }
}

} // namespace

LessonPanel::LessonPanel(views::Document& document, Playground& playground)
    : _document(document), _playground(playground), _name(views::plainLabel({}, "name")),
      _progress(views::plainLabel({}, "muted")), _text(new LessonText), _hint(new QPushButton("Hint")),
      _solve(new QPushButton("Show me")), _next(new QPushButton("Next task")) {
    _name->setWordWrap(true);
    _text->setAccessibleName("Lesson text");
    _text->setObjectName("Lesson text");
    _text->document()->setDocumentMargin(0);
    _next->setObjectName("primary");
    QPushButton* again = views::linkButton("Start the task again");
    auto* status = new QHBoxLayout;
    status->addWidget(_progress, 1);
    status->addWidget(again);
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(6);
    buttons->addWidget(_hint);
    buttons->addWidget(_solve);
    buttons->addStretch();
    buttons->addWidget(_next);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(14, 2, 12, 10);
    layout->setSpacing(4);
    layout->addWidget(_name);
    layout->addLayout(status);
    layout->addWidget(_text);
    layout->addSpacing(4);
    layout->addLayout(buttons);

    _pace.setInterval(300);
    _glance.setSingleShot(true);
    connect(&_pace, &QTimer::timeout, this, &LessonPanel::performNext);
    connect(&_glance, &QTimer::timeout, this, &LessonPanel::look);
    connect(&document, &views::Document::progressed, &_glance, qOverload<>(&QTimer::start));
    connect(&document.selectionModel(), &views::SelectionModel::selectionChanged, &_glance,
            qOverload<>(&QTimer::start));
    connect(again, &QPushButton::clicked, this, &LessonPanel::backToStart);
    connect(_solve, &QPushButton::clicked, this, &LessonPanel::showSolution);
    connect(_hint, &QPushButton::clicked, this, [this] {
        ++_hintsShown;
        refresh();
    });
    connect(_next, &QPushButton::clicked, this,
            [this] { isLastTask() ? Q_EMIT finished() : beginTask(_taskIndex + 1); });
}

void LessonPanel::start(Lesson lesson) {
    _lesson = std::move(lesson);
    setEnabled(true);
    beginTask(0);
}

void LessonPanel::stop() {
    _lesson.reset();
    setEnabled(false);
    _pace.stop();
}

void LessonPanel::beginTask(std::size_t index) {
    _taskIndex = index;
    _hintsShown = 0;
    // Once its buttons have given up the focus.
    QMetaObject::invokeMethod(this, &LessonPanel::taskBegan, Qt::QueuedConnection);
    if (const std::optional<Scene>& scene = task().scene) {
        _textsAtStart = {scene->graph, scene->rules};
        _workAtStart = Workspace::forModel({scene->model}, "Lesson", scene->plan);
        return backToStart();
    }
    _textsAtStart = _playground.texts();
    _workAtStart = _document.workspace();
    _pace.stop();
    _isMet = false;
    refresh();
    _glance.start();
}

void LessonPanel::backToStart() {
    _pace.stop();
    _isMet = false;
    _lesson->usesPlayground ? _playground.show(_textsAtStart)
                            : _document.open(_workAtStart, {}, views::Document::Purpose::Study);
    refresh();
}

void LessonPanel::showSolution() {
    backToStart();
    if (task().solvingRules)
        _playground.show({_textsAtStart.graph, *task().solvingRules});
    _toPerform.assign(task().solution.begin(), task().solution.end());
    _pace.start();
}

void LessonPanel::performNext() {
    if (_toPerform.empty())
        return _pace.stop();
    if (_document.isWorking())
        return;
    if (!perform(_toPerform.front(), _document))
        Q_EMIT _document.told("The lesson’s solution names something that is not there.");
    _toPerform.pop_front();
}

void LessonPanel::look() {
    if (!_lesson || _isMet ||
        !std::ranges::all_of(task().checks, [&](const Sentence& check) { return holds(check, _document); }))
        return;
    _isMet = true;
    if (isLastTask())
        markDone(*_lesson);
    refresh();
}

void LessonPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && _lesson)
        refresh();
}

void LessonPanel::refresh() {
    const views::Theme& theme = views::theme();
    _name->setText(_lesson->title);
    _progress->setText(QString("Task %1 of %2").arg(_taskIndex + 1).arg(_lesson->tasks.size()));
    _hint->setEnabled(!_isMet && _hintsShown < task().hints.size());
    _solve->setEnabled(!_isMet);
    _next->setEnabled(_isMet);
    _next->setText(isLastTask() ? "Finish" : "Next task");

    QTextDocument& page = *_text->document();
    page.clear();
    append(page, _taskIndex == 0 ? _lesson->introduction : "", theme.text);
    append(page, "**" + task().title + "**\n\n" + task().text, theme.text);
    for (const QString& hint : task().hints.first(_isMet ? 0 : _hintsShown))
        append(page, "**Hint:** " + hint, theme.changed.strong);
    append(page, _isMet ? "**✓ Done.** " + task().conclusion : "", theme.added.strong);
    _text->moveCursor(_isMet || _hintsShown > 0 ? QTextCursor::End : QTextCursor::Start);
}

} // namespace gs::learn
