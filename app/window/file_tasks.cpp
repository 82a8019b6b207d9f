#include "app/window/file_tasks.h"

namespace gs::app {

void FileTasks::add(Task task) {
    _tasks.push_back(std::move(task));
    if (_tasks.size() == 1)
        startFirst();
    Q_EMIT activityChanged();
}

void FileTasks::cancel() {
    if (!isBusy())
        return;
    _job.cancel();
    finishFirst(Delivery([this, activity = _tasks.front().activity] { Q_EMIT told(activity + " was cancelled."); }));
}

bool FileTasks::hasWrites() const {
    return std::ranges::count(_tasks, Effect::Writes, &Task::effect) > 0;
}

QString FileTasks::activity() const {
    if (_tasks.size() > 1)
        return QString("%1, with %2 more to do").arg(_tasks.front().activity).arg(_tasks.size() - 1);
    return isBusy() ? _tasks.front().activity : QString();
}

SampleProgress FileTasks::progressOf(const std::stop_token& task) {
    return [this, link = views::Job::Link(*this, task)](std::size_t done, std::size_t all) {
        link.post([=, this] {
            _samples = {done, all};
            Q_EMIT activityChanged();
        });
    };
}

void FileTasks::startFirst() {
    _job.start([this, work = _tasks.front().work](const views::Job::Link& link) {
        link.post([this, outcome = work(link.stop())] { finishFirst(outcome); });
    });
}

void FileTasks::finishFirst(const Result<Delivery>& outcome) {
    const QString headline = _tasks.front().failureHeadline;
    _tasks.pop_front();
    _samples = {};
    if (isBusy())
        startFirst();
    if (outcome)
        (*outcome)();
    else
        Q_EMIT failed(headline, outcome.error());

    Q_EMIT activityChanged();
}

} // namespace gs::app
