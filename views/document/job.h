#pragma once

#include "core/base/result.h"

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <stop_token>

namespace gs::views {

/// A Job is work off the GUI thread of which only the latest counts. Starting anew cancels the old work, and drops its
/// results.
class Job {
public:
    /// The work talks to the GUI thread through a Link.
    class Link {
    public:
        Link(QObject& receiver, std::stop_token stop) : _receiver(&receiver), _stop(std::move(stop)) {}

        const std::stop_token& stop() const { return _stop; }

        /// The function runs on the GUI thread, unless the job is cancelled by then.
        void post(std::function<void()> deliver) const {
            auto deliverUnlessCancelled = [stop = _stop, deliver = std::move(deliver)] {
                if (!stop.stop_requested())
                    deliver();
            };
            QMetaObject::invokeMethod(_receiver, std::move(deliverUnlessCancelled), Qt::QueuedConnection);
        }

    private:
        QObject* _receiver;
        std::stop_token _stop;
    };

    /// `onFailure` runs on the GUI thread if the work runs out of memory, or meets a bug.
    explicit Job(std::function<void(const Error&)> onFailure) : _onFailure(std::move(onFailure)) {
        // Cancelled work may take a while to notice, and new work must not wait for it.
        _threads.setMaxThreadCount(16);
    }
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    /// The destructor waits for the threads.
    ~Job() { cancel(); }

    void start(std::function<void(const Link&)> work) {
        cancel();
        _stop = {};
        _threads.start([this, work = std::move(work), link = Link(_receiver, _stop.get_token())] {
            if (const Result<void> done = captureAnything([&] { work(link); }); !done)
                link.post([this, cause = done.error()] { _onFailure(cause); });
        });
    }

    void cancel() { _stop.request_stop(); }

private:
    std::function<void(const Error&)> _onFailure;
    QObject _receiver;
    std::stop_source _stop;
    QThreadPool _threads;
};

} // namespace gs::views
