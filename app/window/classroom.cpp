#include "app/window/classroom.h"

#include "app/saving.h"
#include "core/language/rule_file.h"
#include "views/drawing/words.h"

#include <QMenu>
#include <QSettings>

namespace gs::learn {
namespace {

constexpr const char* graphKey = "playground/graph";
constexpr const char* rulesKey = "playground/rules";

QString sampleText(const char* name) {
    QFile file(QString(":/samples/") + name);
    file.open(QIODevice::ReadOnly);
    return file.readAll();
}

} // namespace

Classroom::Classroom(views::DiagramModel& diagramModel, app::FileTasks& fileTasks, std::function<Classroom&()> another)
    : _diagramModel(diagramModel), _document(diagramModel.document()), _fileTasks(fileTasks),
      _another(std::move(another)), _playground(new Playground(diagramModel)),
      _lessonPanel(new LessonPanel(_document, *_playground)) {
    for (const Lesson& lesson : course())
        connect(_invitations.emplace_back(new QAction(this)), &QAction::triggered, this,
                [this, &lesson] { start(lesson); });
    connect(_invitations.emplace_back(new QAction("Open the playground", this)), &QAction::triggered, this,
            [this] { openPlayground(); });
    nameLessons();
    connect(_lessonPanel, &LessonPanel::finished, this, &Classroom::goOn);
    connect(_playground, &Playground::saveWanted, this, &Classroom::askToSaveRules);
    connect(_playground, &Playground::typed, this, [this] {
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
    for (qsizetype index = 0; const Lesson& lesson : course()) {
        _invitations[index]->setText(
            QString("%1. %2%3").arg(index + 1).arg(views::withoutMnemonics(lesson.title), isDone(lesson) ? "  ✓" : ""));
        ++index;
    }
}

void Classroom::fill(QMenu& menu) {
    menu.addActions(_invitations.first(_invitations.size() - 1));
    menu.addAction("Open a &lesson…", this, [this] {
        QFileDialog* dialog = _fileTasks.fileDialog("Open a lesson", {"Lessons (*.gslesson)"});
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

void Classroom::start(const Lesson& lesson) {
    Classroom& room = host();
    room._showsPlayground = lesson.usesPlayground;
    room._diagramModel.setMode(views::ViewMode::SideBySide);
    room._lessonPanel->start(lesson);
}

void Classroom::startFromFile(const QString& path) {
    const Result<Lesson> lesson = openLesson(app::pathOf(path));
    lesson ? start(*lesson) : _fileTasks.complaint("The lesson cannot be opened", lesson.error())();
}

void Classroom::openPlayground(const std::optional<QString>& graph) {
    Classroom& room = host();
    room._lessonPanel->stop();
    room._showsPlayground = true;
    room._playground->show({graph.value_or(QSettings().value(graphKey, sampleText("playground.gsir")).toString()),
                            QSettings().value(rulesKey, sampleText("playground.gsrule")).toString()});
    room._playground->setFocus();
}

/// After the last lesson, and after a teacher's own, comes the playground.
void Classroom::goOn() {
    const auto current = std::ranges::find(course(), _lessonPanel->lesson()->title, &Lesson::title);
    course().end() - current > 1 ? start(current[1]) : openPlayground();
}

void Classroom::sendSelection() {
    if (const Result<QString> graph = Playground::textOf(_document.model(), _diagramModel.selectedNodes()))
        openPlayground(*graph);
    else
        Q_EMIT _fileTasks.told("Not sent: " + views::qt(graph.error().message) + '.');
}

void Classroom::askToSaveRules(const QString& rules) {
    QFileDialog* dialog =
        _fileTasks.saveDialog("Save the rules", {"Rules (*.gsrule)"}, QString("mine") + language::suffix);
    connect(dialog, &QFileDialog::fileSelected, this, [this, rules](const QString& path) {
        if (const Result<void> saved = saveAtomically(app::pathOf(path), {Bytes::from(rules.toStdString())}); !saved)
            return _fileTasks.complaint("The rules were not saved", saved.error())();
        Q_EMIT _fileTasks.told("Saved " + app::fileNameOf(path) +
                               ". Passes > Load rules, or --rules, runs it on a model.");
    });
    dialog->open();
}

} // namespace gs::learn
