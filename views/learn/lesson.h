#pragma once

#include "core/debugger/registry.h"
#include "core/debugger/workspace.h"

#include <QStringList>

/// This reads `.gslesson` files, whose format is in docs/lessons.md.
namespace gs::learn {

struct Verb;

/// A Sentence is one line of a check or of a solution.
struct Sentence {
    const Verb* verb = nullptr;
    QStringList words;
    bool isNegated = false;
};

/// A Scene is a graph and a pipeline to start from.
struct Scene {
    QString graph;
    /// The playground starts with these rules.
    QString rules;
    Model model;
    Plan plan;
};

struct Task {
    QString title;
    /// These are Markdown.
    QString text;
    QStringList hints;
    QString conclusion;
    /// A task without a scene goes on from the task before it.
    std::optional<Scene> scene;
    std::vector<Sentence> checks;
    /// The solution types these rules into the playground before it does anything else.
    std::optional<QString> solvingRules;
    std::vector<Sentence> solution;
};

struct Lesson {
    QString title;
    QString introduction;
    /// The lesson explains the rules and passes of these names.
    QStringList explains;
    bool usesPlayground = false;
    std::vector<Task> tasks;
};

constexpr const char* suffix = ".gslesson";

/// An error starts with the line, as in "12: ".
Result<Lesson> parseLesson(const QByteArray& file, PassRegistry& registry);
Result<Lesson> openLesson(const std::filesystem::path& path, PassRegistry& registry);

/// The course is the lessons that come with the program, in their order.
std::vector<Lesson> loadCourse(PassRegistry& registry);
/// This finds the first lesson that explains the step's rule or its pass. The result is null if none does.
const Lesson* lessonOn(std::span<const Lesson> course, const Step& step);

// The user's progress is kept in the settings.
bool isDone(const Lesson& lesson);
void markDone(const Lesson& lesson);

} // namespace gs::learn
