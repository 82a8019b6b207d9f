#pragma once

#include "core/ir/patch.h"
#include "core/verify/weights.h"
#include "views/job.h"

#include <map>

namespace gs::views {

/// Works out the statistics of constants, large ones off the GUI thread, and remembers the latest.
class Surveyor : public QObject {
    Q_OBJECT

public:
    /// Null while it is at work on them.
    const Result<Statistics>* statisticsOf(const Shared<Value>& constant);
    bool isWorking() const { return !_waiting.empty(); }

Q_SIGNALS:
    void finished();

private:
    void startNext();

    std::map<Shared<Value>, Result<Statistics>> _known;
    std::vector<Shared<Value>> _waiting;
    Job _job;
};

} // namespace gs::views
