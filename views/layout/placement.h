#pragma once

#include "core/base/result.h"
#include "views/layout/layering.h"

#include <QCache>

#include <chrono>
#include <mutex>
#include <stop_token>

namespace gs::views {

/// The centre of each vertex, from left to right.
using Placement = std::vector<qreal>;

/// Has Graphviz place the vertices within their rows. Graphviz keeps global state and cannot be interrupted, so it
/// runs in a process of its own, which can be killed. Safe to call from any thread.
class Placer {
public:
    /// `program` is started with `layoutWorkerOption`.
    explicit Placer(QString program, std::chrono::milliseconds patience = std::chrono::seconds(3))
        : _program(std::move(program)), _patience(patience) {}

    Result<Placement> place(const Layering& layering, const std::stop_token& stop);

private:
    Result<Placement> ask(const QByteArray& question, std::size_t count, const std::stop_token& stop) const;

    QString _program;
    std::chrono::milliseconds _patience;
    std::mutex _mutex;
    /// So that stepping back and forth asks nothing twice. Its cost is in bytes.
    QCache<QByteArray, Result<Placement>> _answers{64 << 20};
};

/// Each row centred, with every vertex near those that lead to it.
Placement plainRows(const Layering& layering);

} // namespace gs::views
