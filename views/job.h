#pragma once

#include <QObject>

#include <future>
#include <list>
#include <stop_token>

namespace gs::views {

/// Work off the GUI thread, of which only the latest counts: starting anew cancels the old, and drops its results.
class Job {
public:
    /// What the work gets to talk to the GUI thread with.
    class Link {
    public:
        Link(QObject& receiver, std::stop_token stop) : _receiver(&receiver), _stop(std::move(stop)) {}

        const std::stop_token& stop() const { return _stop; }
        /// Runs on the GUI thread, unless the job is cancelled by then.
        void post(std::function<void()> deliver) const {
            QMetaObject::invokeMethod(
                _receiver, [stop = _stop, deliver = std::move(deliver)] { stop.stop_requested() ? void() : deliver(); },
                Qt::QueuedConnection);
        }

    private:
        QObject* _receiver;
        std::stop_token _stop;
    };

    Job() = default;
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    /// Waits for the threads.
    ~Job() { cancel(); }

    void start(std::function<void(const Link&)> work) {
        cancel();
        _stop = {};
        _threads.remove_if([](const std::future<void>& thread) {
            return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        // An exception that escapes the work is a bug, and must not end it silently.
        _threads.push_back(
            std::async(std::launch::async,
                       [work = std::move(work), link = Link(_receiver, _stop.get_token())]() noexcept { work(link); }));
    }

    void cancel() { _stop.request_stop(); }

private:
    QObject _receiver;
    std::stop_source _stop;
    std::list<std::future<void>> _threads;
};

} // namespace gs::views
