#pragma once

#include "core/base/result.h"
#include "views/drawing/layout/band.h"

#include <QCache>
#include <QThread>

#include <atomic>
#include <mutex>

class QProcess;

namespace gs::views {

/// The Placer has Graphviz place bands, and remembers its answers. Graphviz keeps global state and can crash or hang,
/// so it runs in a process of its own, which is started again if it ends.
class Placer : public QObject {
    Q_OBJECT

public:
    /// `program` is started with `layoutWorkerOption`.
    explicit Placer(QString program, std::chrono::milliseconds patience = std::chrono::seconds(5));
    ~Placer() override;

    /// Any thread may call `place`.
    Result<BandPlacement> place(const Band& band);

    /// `questions` counts the bands that were not in the cache.
    std::size_t questions() const { return _questions; }
    /// The id is 0 while there is no process.
    qint64 processId() const;

Q_SIGNALS:
    void processDied();

private:
    // These run on the thread that owns the process.
    void ensureRunning();
    Result<BandPlacement> ask(const QByteArray& question, std::size_t members);

    QString _program;
    std::chrono::milliseconds _patience;
    QThread _thread;
    QProcess* _process;
    bool _hasAnswered = false;
    std::atomic<std::size_t> _questions = 0;
    std::mutex _mutex;
    /// The cache counts its cost in bytes.
    QCache<QByteArray, BandPlacement> _answers{32 << 20};
};

} // namespace gs::views
