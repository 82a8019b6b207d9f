#include "views/learn/lesson.h"

#include "core/formats/files.h"
#include "core/formats/text/text.h"
#include "views/drawing/words.h"
#include "views/learn/verbs.h"

#include <QDir>
#include <QRegularExpression>
#include <QSettings>
#include <QTextStream>

namespace gs::learn {
namespace {

constexpr const char* doneKey = "lessonsDone";

class LessonReader {
public:
    LessonReader(const QByteArray& file, PassRegistry& registry)
        : _registry(registry), _lines(QTextStream(file).readAll().remove('\r').split('\n')) {}

    Lesson run() {
        if (const Result<void> read = capture([&] { readAll(); }); !read)
            fail("{}: {}", _blamed + 1, read.error().message);
        return std::move(_lesson);
    }

private:
    void readAll() {
        static const QRegularExpression keyed(R"(^([a-z]+):\s+(.*)$)");
        for (; _next < _lines.size(); ++_next) {
            _blamed = _next;
            const QString line = _lines[_next].trimmed();
            if (line.startsWith("# ") && _lesson.title.isEmpty())
                _lesson.title = views::qtName(line.mid(2).toStdString());
            else if (_lesson.title.isEmpty() && !line.isEmpty())
                fail("a lesson begins with its title, as in \"# Folding\"");
            else if (line.startsWith("## "))
                beginTask(line.mid(3));
            else if (line.startsWith("```"))
                readBlock(line.mid(3).simplified().split(' '));
            else if (const QRegularExpressionMatch match = keyed.match(line); match.hasMatch())
                take(match.captured(1), withIndentedLines(match.captured(2)));
            else
                prose() += _lines[_next] + '\n';
        }
        if (_lesson.tasks.empty())
            fail("the lesson has no task. One begins with a line such as \"## Find the Mul\"");
        finishTask();
    }

    QString& prose() { return _lesson.tasks.empty() ? _lesson.introduction : _lesson.tasks.back().text; }

    Task& task() {
        if (_lesson.tasks.empty())
            fail("this belongs to a task, under a line such as \"## Find the Mul\"");
        return _lesson.tasks.back();
    }

    /// A task without a graph of its own starts again from the last one.
    Scene& scene() {
        for (auto earlier = _lesson.tasks.rbegin(); earlier != _lesson.tasks.rend() && !task().scene; ++earlier)
            if (earlier->scene)
                task().scene = Scene{.graph = earlier->scene->graph, .model = earlier->scene->model};
        if (!task().scene)
            fail("this belongs behind a graph");
        return *task().scene;
    }

    QString withIndentedLines(QString text) {
        for (qsizetype line = _next + 1; line < _lines.size() && (_lines[line].isEmpty() || _lines[line][0].isSpace());
             ++line)
            text += ' ' + _lines[_next = line];
        return text.simplified();
    }

    void beginTask(const QString& title) {
        if (!_lesson.tasks.empty())
            finishTask();
        _taskStart = _next;
        _lesson.tasks.push_back({title});
    }

    void finishTask() {
        _blamed = _taskStart;
        if (task().checks.empty() || (task().solution.empty() && !task().solvingRules))
            fail("the task needs a check and a solution");
        if (!_lesson.tasks[0].scene)
            fail("the first task needs a graph, in a block that begins with ```gsir");
    }

    /// An error in a block has the line in the lesson's file.
    template <class T>
    T unwrapBlock(Result<T> result) {
        if (result)
            return std::move(*result);
        const QString message = views::qt(result.error().message);
        _blamed += message.section(':', 0, 0).toInt();
        fail("{}", message.section(':', 2).trimmed().toStdString());
    }

    void readBlock(const QStringList& kind) {
        QString text;
        while (++_next < _lines.size() && _lines[_next].trimmed() != "```")
            text += _lines[_next] + '\n';
        if (_next == _lines.size())
            fail("this block does not end");
        if (kind[0] == "gsir")
            task().scene = Scene{.graph = text, .model = unwrapBlock(text::parse(text.toStdString()))};
        else if (kind[0] != "gsrule")
            prose() += "```\n" + text + "```\n";
        else if (kind.size() == 1)
            scene().rules = text;
        else if (const Pass* pass = unwrapBlock(_registry.parseOwnPass(kind[1].toStdString(), text.toStdString()));
                 kind[1] == "solution")
            task().solvingRules = text;
        else
            _ownPasses.push_back(pass);
        _lesson.usesPlayground |= kind == QStringList{"gsrule"} || kind == QStringList{"gsrule", "solution"};
    }

    void take(const QString& key, const QString& value) {
        static constexpr auto keys =
            std::to_array<std::string_view>({"check", "explains", "hint", "passes", "solution", "then", "verify"});
        const QStringList items = QString(value).remove(' ').split(',');
        if (key == "explains")
            _lesson.explains += items;
        else if (key == "passes")
            for (const QString& name : items)
                scene().plan.pipeline.push_back({orFail(_registry.findPass(name.toStdString(), _ownPasses))});
        else if (key == "verify")
            scene().plan.options.verifies = value != "no";
        else if (key == "data" && value == "random")
            scene().plan.options.feed = drawLikelyFeed(scene().model);
        else if (key == "hint")
            task().hints.append(value);
        else if (key == "then")
            task().conclusion = value;
        else if (key == "check")
            task().checks.push_back(orFail(checkFrom(value)));
        else if (key == "solution")
            task().solution.push_back(orFail(actionFrom(value)));
        else if (const std::string nearest = suggestion(key.toStdString(), keys); !nearest.empty())
            fail("there is no key {}.{}", key.toStdString(), nearest);
        else
            prose() += key + ": " + value + '\n';
    }

    PassRegistry& _registry;
    QStringList _lines;
    qsizetype _next = 0;
    qsizetype _taskStart = 0;
    /// The line that an error is about.
    qsizetype _blamed = 0;
    std::vector<const Pass*> _ownPasses;
    Lesson _lesson;
};

} // namespace

Result<Lesson> parseLesson(const QByteArray& file, PassRegistry& registry) {
    return capture([&] { return LessonReader(file, registry).run(); });
}

Result<Lesson> openLesson(const std::filesystem::path& path, PassRegistry& registry) {
    GS_TRY(content, readFile(path, limits::lessonBytes));
    return parseLesson(QByteArray(content.view().data(), std::ssize(content)), registry)
        .map_error([&](const Error& cause) { return Error{fmt::format("{}:{}", printablePath(path), cause.message)}; });
}

std::vector<Lesson> loadCourse(PassRegistry& registry) {
    std::vector<Lesson> course;
    for (const QFileInfo& entry : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name)) {
        QFile file(entry.filePath());
        file.open(QIODevice::ReadOnly);
        course.push_back(orFail(parseLesson(file.readAll(), registry)));
    }
    return course;
}

const Lesson* lessonOn(std::span<const Lesson> course, const Step& step) {
    const bool isUsersRule = step.rule() && step.rule()->home;
    for (const std::string_view name : {step.name(), step.passName()})
        for (const Lesson& lesson : course)
            if (isUsersRule ? lesson.usesPlayground : lesson.explains.contains(views::qt(name)))
                return &lesson;
    return nullptr;
}

bool isDone(const Lesson& lesson) {
    return QSettings().value(doneKey).toStringList().contains(lesson.title);
}

void markDone(const Lesson& lesson) {
    if (!isDone(lesson))
        QSettings().setValue(doneKey, QSettings().value(doneKey).toStringList() << lesson.title);
}

} // namespace gs::learn
