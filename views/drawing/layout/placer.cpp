#include "views/drawing/layout/placer.h"

#include "views/drawing/layout/worker.h"

#include <QDeadlineTimer>
#include <QProcess>

namespace gs::views {

Placer::Placer(QString program, std::chrono::milliseconds patience)
    : _program(std::move(program)), _patience(patience), _process(new QProcess) {
    _process->setStandardErrorFile(QProcess::nullDevice());
    _process->moveToThread(&_thread);
    const auto recover = [this] {
        Q_EMIT processDied();
        // A process that dies as it starts must not be restarted for ever. The next band tries again.
        if (!_hasAnswered)
            return;
        _hasAnswered = false;
        ensureRunning();
    };
    connect(_process, &QProcess::finished, _process, recover, Qt::QueuedConnection);
    _thread.start();
    QMetaObject::invokeMethod(_process, [this] { ensureRunning(); });
}

Placer::~Placer() {
    const auto end = [this] {
        _process->disconnect();
        _process->kill();
        _process->waitForFinished();
        _process->deleteLater();
        _thread.quit();
    };
    QMetaObject::invokeMethod(_process, end);
    _thread.wait();
}

qint64 Placer::processId() const {
    qint64 id = 0;
    QMetaObject::invokeMethod(
        _process, [&] { id = _process->processId(); }, Qt::BlockingQueuedConnection);
    return id;
}

Result<BandPlacement> Placer::place(const Band& band) {
    const QByteArray question = band.toBytes();
    if (const std::scoped_lock lock(_mutex); const BandPlacement* known = _answers.object(question))
        return *known;
    ++_questions;
    Result<BandPlacement> answer;
    const auto askTwice = [&] {
        answer = ask(question, band.members.size());
        if (!answer)
            answer = ask(question, band.members.size());
    };
    QMetaObject::invokeMethod(_process, askTwice, Qt::BlockingQueuedConnection);
    if (const std::scoped_lock lock(_mutex); answer)
        _answers.insert(question, new BandPlacement(*answer), question.size());
    return answer;
}

void Placer::ensureRunning() {
    if (_process->state() == QProcess::NotRunning)
        _process->start(_program, {layoutWorkerOption});
}

Result<BandPlacement> Placer::ask(const QByteArray& question, std::size_t members) {
    ensureRunning();
    if (!_process->waitForStarted())
        return error("the layout process cannot be started");
    BandPlacement centres(members);
    const auto size = static_cast<qint64>(std::span(centres).size_bytes());
    _process->write(question);
    for (const QDeadlineTimer deadline(_patience); _process->bytesAvailable() < size;) {
        const bool hasRead = _process->waitForReadyRead(static_cast<int>(deadline.remainingTime()));
        if (hasRead)
            continue;
        _process->kill();
        _process->waitForFinished();
        return error("{}", deadline.hasExpired() ? "Graphviz took too long" : "Graphviz failed");
    }
    _process->read(reinterpret_cast<char*>(centres.data()), size);
    _hasAnswered = true;
    return centres;
}

} // namespace gs::views
