#include "views/panels/rule_page.h"

#include "views/drawing/theme.h"
#include "views/drawing/words.h"
#include "views/panels/labels.h"
#include "views/panels/rule_sketch.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace gs::views {
namespace {

QString guardsOf(const Rule& rule) {
    QString text;
    for (const std::string& condition : rule.conditions)
        text += "\n•  " + qt(condition);
    for (const Guard& guard : rule.guards)
        text += "\n•  " + qt(guard.example());
    if (text.isEmpty())
        return {};
    return (rule.home ? "It applies only where:" : "It declines where:") + text;
}

} // namespace

RulePage::RulePage(Document& document, LessonFinder findLesson)
    : _document(document), _findLesson(std::move(findLesson)), _law(plainLabel({}, "law")),
      _sketch(new RuleSketch(document)), _guards(plainLabel({}, "muted")), _lesson(linkButton("Lesson")) {
    setAccessibleName("Rule");
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    _law->setWordWrap(true);
    _guards->setWordWrap(true);
    auto* top = new QHBoxLayout;
    top->setSpacing(16);
    top->addWidget(_law, 1);
    top->addWidget(_lesson, 0, Qt::AlignTop);
    auto* page = new QWidget;
    page->setObjectName("page");
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(16, 8, 16, 8);
    layout->setSpacing(4);
    layout->addLayout(top);
    layout->addWidget(_sketch);
    layout->addWidget(_guards);
    layout->addStretch();
    setWidget(page);
    connect(_lesson, &QPushButton::clicked, this, &RulePage::lessonWanted);
    connect(&document, &Document::moved, this, &RulePage::refresh);
}

void RulePage::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void RulePage::refresh() {
    if (!isVisible())
        return;
    const Step* step = _document.currentStep();
    const QString lesson = step ? _findLesson(*step) : QString();
    _law->setEnabled(step != nullptr);
    _law->setText(step ? qt(fmt::format("{}:  {}", step->name(), step->description()))
                       : "Each step’s rule is explained here.");
    _sketch->setVisible(step && !step->isSkipped);
    _sketch->setAccessibleDescription(_sketch->textOf(Side::Before) + " becomes " + _sketch->textOf(Side::After));
    _sketch->update();
    _guards->setText(step && step->rule() ? guardsOf(*step->rule()) : "");
    _lesson->setVisible(!lesson.isEmpty());
    _lesson->setText("Lesson: " + withoutMnemonics(lesson.section(':', 0, 0)));
}

} // namespace gs::views
