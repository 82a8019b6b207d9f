#pragma once

#include "core/debugger/branch_run.h"
#include "views/document/job.h"

#include <deque>

namespace gs::app {

/// FileTasks is the queue for work on files. Its tasks run off the GUI thread, one after another, and none is dropped
/// unless the user cancels it.
class FileTasks : public QObject {
    Q_OBJECT

public:
    /// A Delivery is what is done with a task's result, on the GUI thread.
    using Delivery = std::function<void()>;

    enum class Effect : bool { Reads, Writes };

    struct Task {
        Effect effect;
        /// The activity reads "Writing model.tflite", for example.
        QString activity;
        /// The headline stands above the error if the work fails.
        QString failureHeadline;
        std::function<Result<Delivery>(const std::stop_token&)> work;
    };

    void add(Task task);
    /// This stops the task that is under way, and the next one begins. A file that was being written stays as it was.
    void cancel();

    bool isBusy() const { return !_tasks.empty(); }
    /// This tells whether a file would be missing if the window were closed now.
    bool hasWrites() const;
    /// The result says what is under way, and how much is waiting. It is empty if nothing is.
    QString activity() const;
    SampleCount samples() const { return _samples; }
    /// A task may call the result on its own thread, to say how far it has come.
    SampleProgress progressOf(const std::stop_token& task);

Q_SIGNALS:
    void activityChanged();
    void failed(const QString& headline, const Error& cause);
    /// The message is one line for the status bar.
    void told(const QString& message);

private:
    void startFirst();
    void finishFirst(const Result<Delivery>& outcome);

    /// The first task is under way.
    std::deque<Task> _tasks;
    SampleCount _samples;
    views::Job _job{[this](const Error& cause) { finishFirst(tl::unexpected(cause)); }};
};

} // namespace gs::app
