#pragma once

#include "core/interpreter/weights.h"
#include "core/target/costs.h"
#include "views/document/job.h"

#include <QTimer>

#include <map>

namespace gs::views {

/// The StatisticsCache computes the statistics of constants and the costs of models, and remembers the latest. Large
/// ones are computed off the GUI thread.
class StatisticsCache : public QObject {
    Q_OBJECT

public:
    StatisticsCache();

    // These return null while the work is still running.
    const Result<Statistics>* statisticsOf(const Shared<Value>& constant);
    const Costs* costsOf(const Shared<Model>& model);

    bool isWorking() const { return !_waiting.empty() || (_costed && !_costs); }

Q_SIGNALS:
    void finished();

private:
    void startNext();
    void take(Shared<Value> constant, Result<Statistics> statistics);
    void takeCosts(const Costs& costs);

    std::map<Shared<Value>, Result<Statistics>> _known;
    std::vector<Shared<Value>> _waiting;
    Shared<Value> _running;
    Job _job{[this](const Error& cause) { take(_running, tl::unexpected(cause)); }};

    Shared<Model> _costed;
    std::optional<Costs> _costs;
    QTimer _pause;
    /// Costs that cannot be worked out show as a lower bound of nothing.
    Job _costing{[this](const Error& /*cause*/) { takeCosts({.isLowerBound = true}); }};
};

} // namespace gs::views
