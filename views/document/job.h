#pragma once

#include <QObject>
#include <QThreadPool>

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

    /// Cancelled work may take a while to notice, and new work must not wait for it.
    Job() { _threads.setMaxThreadCount(16); }
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    /// Waits for the threads.
    ~Job() { cancel(); }

    void start(std::function<void(const Link&)> work) {
        cancel();
        _stop = {};
        // An exception that escapes the work is a bug, and must not end it silently.
        _threads.start([work = std::move(work), link = Link(_receiver, _stop.get_token())]() noexcept { work(link); });
    }

    void cancel() { _stop.request_stop(); }

private:
    QObject _receiver;
    std::stop_source _stop;
    QThreadPool _threads;
};

} // namespace gs::views
