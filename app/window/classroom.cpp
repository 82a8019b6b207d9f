#include "app/window/classroom.h"

#include "core/formats/disk.h"
#include "core/language/rule_file.h"
#include "views/drawing/words.h"

#include <QMenu>
#include <QSettings>

namespace gs::app {
namespace {

constexpr const char* graphKey = "playground/graph";
constexpr const char* rulesKey = "playground/rules";

QString sampleText(const char* name) {
    QFile file(QString(":/samples/") + name);
    file.open(QIODevice::ReadOnly);
    return file.readAll();
}

} // namespace

Classroom::Classroom(views::DiagramModel& diagramModel, Dialogs& dialogs, std::function<Classroom&()> another)
    : _diagramModel(diagramModel), _document(diagramModel.document()), _dialogs(dialogs), _another(std::move(another)),
      _course(learn::loadCourse(_document.registry())), _playground(new learn::Playground(diagramModel)),
      _lessonPanel(new learn::LessonPanel(_document, *_playground)) {
    for (const learn::Lesson& lesson : _course)
        connect(_invitations.emplace_back(new QAction(this)), &QAction::triggered, this,
                [this, &lesson] { start(lesson); });
    connect(_invitations.emplace_back(new QAction("Open the playground", this)), &QAction::triggered, this,
            [this] { openPlayground(); });
    nameLessons();
    connect(_lessonPanel, &learn::LessonPanel::finished, this, &Classroom::goOn);
    connect(_playground, &learn::Playground::saveWanted, this, &Classroom::askToSaveRules);
    connect(_playground, &learn::Playground::typed, this, [this] {
        if (_lessonPanel->lesson())
            return;
        QSettings().setValue(graphKey, _playground->texts().graph);
        QSettings().setValue(rulesKey, _playground->texts().rules);
    });
    connect(&_document, &views::Document::loaded, this, [this] {
        if (_document.isForStudy())
            return;
        _lessonPanel->stop();
        _showsPlayground = false;
    });
}

void Classroom::nameLessons() {
    for (qsizetype index = 0; const learn::Lesson& lesson : _course) {
        _invitations[index]->setText(
            QString("%1. %2%3")
                .arg(index + 1)
                .arg(views::withoutMnemonics(lesson.title), learn::isDone(lesson) ? "  ✓" : ""));
        ++index;
    }
}

void Classroom::fill(QMenu& menu) {
    menu.addActions(_invitations.first(_invitations.size() - 1));
    menu.addAction("Open a &lesson…", this, [this] {
        QFileDialog* dialog = _dialogs.openDialog("Open a lesson", {"Lessons (*.gslesson)"});
        connect(dialog, &QFileDialog::fileSelected, this, &Classroom::startFromFile);
        dialog->open();
    });
    menu.addSeparator();
    menu.addAction(_invitations.back());
    menu.addAction("&Send the selection to the playground", Qt::CTRL | Qt::SHIFT | Qt::Key_P, this,
                   &Classroom::sendSelection);
    connect(&menu, &QMenu::aboutToShow, this, &Classroom::nameLessons);
}

Classroom& Classroom::host() {
    return _document.isLoaded() && !_document.isForStudy() ? _another() : *this;
}

void Classroom::start(const learn::Lesson& lesson) {
    Classroom& classroom = host();
    classroom._showsPlayground = lesson.usesPlayground;
    classroom._diagramModel.setMode(ViewMode::SideBySide);
    classroom._lessonPanel->start(lesson);
}

void Classroom::startFromFile(const QString& path) {
    if (const Result<learn::Lesson> lesson = learn::openLesson(pathOf(path), _document.registry()))
        start(*lesson);
    else
        _dialogs.complain("The lesson cannot be opened", lesson.error());
}

void Classroom::openPlayground(const std::optional<QString>& graph) {
    Classroom& classroom = host();
    classroom._lessonPanel->stop();
    classroom._showsPlayground = true;
    classroom._playground->show({graph.value_or(QSettings().value(graphKey, sampleText("playground.gsir")).toString()),
                                 QSettings().value(rulesKey, sampleText("playground.gsrule")).toString()});
    classroom._playground->setFocus();
}

/// After the last lesson, and after a teacher's own, comes the playground.
void Classroom::goOn() {
    const auto current = std::ranges::find(_course, _lessonPanel->lesson()->title, &learn::Lesson::title);
    if (_course.end() - current > 1)
        start(*std::next(current));
    else
        openPlayground();
}

void Classroom::sendSelection() {
    if (const Result<QString> graph = learn::Playground::textOf(_document.model(), _diagramModel.selectedNodes()))
        openPlayground(*graph);
    else
        Q_EMIT _document.told("Not sent: " + views::qt(graph.error().message) + '.');
}

void Classroom::askToSaveRules(const QString& rules) {
    QFileDialog* dialog =
        _dialogs.saveDialog("Save the rules", {"Rules (*.gsrule)"}, QString("mine") + language::suffix);
    connect(dialog, &QFileDialog::fileSelected, this, [this, rules](const QString& path) {
        if (const Result<void> saved = saveAtomically(pathOf(path), {Bytes::from(rules.toStdString())}); !saved)
            return _dialogs.complain("The rules were not saved", saved.error());
        Q_EMIT _document.told("Saved " + fileNameOf(path) + ". Passes > Load rules, or --rules, runs it on a model.");
    });
    dialog->open();
}

} // namespace gs::app
