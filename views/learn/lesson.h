#pragma once

#include "core/debugger/registry.h"
#include "core/debugger/workspace.h"

#include <QStringList>

/// `.gslesson` files. docs/lessons.md has the format.
namespace gs::learn {

struct Verb;

/// One line of a check or of a solution.
struct Sentence {
    const Verb* verb = nullptr;
    QStringList words;
    bool isNegated = false;
};

/// A graph and a pipeline to start from.
struct Scene {
    QString graph;
    /// Those that the playground starts with.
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
    /// Without one, the task goes on from the one before.
    std::optional<Scene> scene;
    std::vector<Sentence> checks;
    /// For the playground, before the rest of the solution.
    std::optional<QString> solvingRules;
    std::vector<Sentence> solution;
};

struct Lesson {
    QString title;
    QString introduction;
    /// Names of rules and passes.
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
/// The first that explains the step's rule or its pass.
const Lesson* lessonOn(std::span<const Lesson> course, const Step& step);

// These last in the user's settings.
bool isDone(const Lesson& lesson);
void markDone(const Lesson& lesson);

} // namespace gs::learn
