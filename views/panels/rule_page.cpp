#include "views/panels/rule_page.h"

#include "views/drawing/theme.h"
#include "views/drawing/words.h"
#include "views/panels/labels.h"
#include "views/panels/rule_sketch.h"

#include <QFile>
#include <QPushButton>
#include <QVBoxLayout>

namespace gs::views {
namespace {

/// From the pass reference, where a family such as the `mul-into-…` rules has each guard once.
QStringList listedGuards(const QString& rule) {
    QFile reference(":/passes.md");
    reference.open(QIODevice::ReadOnly);
    const QString family = rule.startsWith("mul-into-") || rule.startsWith("add-into-") ? rule.left(9) + "conv" : rule;
    QStringList guards;
    for (const QString& section : QString::fromUtf8(reference.readAll()).split("\n##"))
        if (section.startsWith("# " + rule + '\n') || section.startsWith("# " + family + '\n') ||
            section.contains("\n| " + rule + " |"))
            guards +=
                section.section("It declines where:\n", 1).trimmed().prepend('\n').split("\n- ", Qt::SkipEmptyParts);
    guards.removeAll("\n");
    guards.removeDuplicates();
    return guards;
}

QString guardsOf(const Rule& rule) {
    QStringList guards = rule.home ? QStringList() : listedGuards(qt(rule.name));
    for (const std::string_view condition : rule.conditions)
        guards.append(qt(condition));
    return guards.empty() ? ""
                          : (rule.home ? "It applies only where:\n•  " : "It declines, for example, where:\n•  ") +
                                guards.join("\n•  ");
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
    const Step* step = _document.branch().comparison ? nullptr : _document.currentStep();
    const QString lesson = step ? _findLesson(*step) : QString();
    _law->setEnabled(step != nullptr);
    _law->setText(step ? qt(fmt::format("{}:  {}", step->rule->name, step->rule->law))
                       : "Each step’s rule is explained here.");
    _sketch->setVisible(step && !step->isSkipped);
    _sketch->setAccessibleDescription(_sketch->textOf(Side::Before) + " becomes " + _sketch->textOf(Side::After));
    _sketch->update();
    _guards->setText(step ? guardsOf(*step->rule) : "");
    _lesson->setVisible(!lesson.isEmpty());
    _lesson->setText("Lesson: " + withoutMnemonics(lesson.section(':', 0, 0)));
}

} // namespace gs::views
