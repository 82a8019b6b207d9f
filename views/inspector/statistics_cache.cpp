#include "views/inspector/statistics_cache.h"

namespace gs::views {

StatisticsCache::StatisticsCache() {
    // While the user steps on, the canvas needs the processors more.
    _pause.setSingleShot(true);
    _pause.setInterval(250);
    connect(&_pause, &QTimer::timeout, this, [this] {
        _costing.start([this, model = _costed](const Job::Link& link) {
            link.post([this, costs = gs::costsOf(*model)] { takeCosts(costs); });
        });
    });
}

const Costs* StatisticsCache::costsOf(const Shared<Model>& model) {
    constexpr std::size_t fewOperators = 3000;
    if (std::exchange(_costed, model) != model) {
        _costing.cancel();
        _costs = model->nodeCount() <= fewOperators ? std::optional(gs::costsOf(*model)) : std::nullopt;
        _costs ? _pause.stop() : _pause.start();
    }
    return _costs ? &*_costs : nullptr;
}

const Result<Statistics>* StatisticsCache::statisticsOf(const Shared<Value>& constant) {
    constexpr std::int64_t fewElements = 1 << 16;
    constexpr std::size_t mostKnown = 256;
    if (const auto known = _known.find(constant); known != _known.end())
        return &known->second;
    // Those that nothing else holds are of a model that was closed.
    std::erase_if(_known, [&](const auto& entry) { return entry.first.use_count() == 1; });
    if (_known.size() > mostKnown)
        _known.clear();
    if (elementCount(constant->type.shape.value_or(Shape())) <= fewElements)
        return &(_known[constant] = weightsOf(*constant).map(gs::statisticsOf));
    if (std::ranges::count(_waiting, constant) == 0) {
        _waiting.push_back(constant);
        if (_waiting.size() == 1)
            startNext();
    }
    return nullptr;
}

/// The latest constant goes first, since that is the one on the screen.
void StatisticsCache::startNext() {
    _running = _waiting.back();
    _job.start([this, constant = _running](const Job::Link& link) {
        link.post(
            [this, constant, statistics = weightsOf(*constant).map(gs::statisticsOf)] { take(constant, statistics); });
    });
}

void StatisticsCache::take(Shared<Value> constant, Result<Statistics> statistics) {
    _known[constant] = std::move(statistics);
    std::erase(_waiting, constant);
    _running = nullptr;
    if (!_waiting.empty())
        startNext();
    Q_EMIT finished();
}

void StatisticsCache::takeCosts(const Costs& costs) {
    _costs = costs;
    Q_EMIT finished();
}

} // namespace gs::views
