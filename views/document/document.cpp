#include "views/document/document.h"

#include "views/drawing/words.h"

namespace gs::views {

Document::Document(PassRegistry& registry)
    : Debugger(registry), _worker([this](const Error& cause) {
          stop();
          tellFailure("The run", cause);
      }) {
    // Steps arrive by the thousand, and the panels hear of them in batches.
    constexpr int batchMilliseconds = 30;
    _batchTimer.setSingleShot(true);
    _batchTimer.setInterval(batchMilliseconds);
    connect(&_batchTimer, &QTimer::timeout, this, [this] { catchUp(); });
}

void Document::open(Workspace workspace, std::filesystem::path file, Purpose purpose) {
    _file = std::move(file);
    _purpose = purpose;
    _selectionModel.forget();
    ShortNames names;
    const Model& opened = *workspace.original;
    for (const GraphId graph : opened.graphs())
        for (const ValueId id : opened.valuesOf(graph))
            if (!opened[id].data)
                names.learn(opened[id].name);
    _shortNames = share(std::move(names));
    load(std::move(workspace));
}

QString Document::shortName(std::string_view name, std::size_t most) const {
    return qt(_shortNames->shorten(name, most));
}

QString Document::name() const {
    return qtName(source().name);
}

void Document::tellFailure(const QString& work, const Error& cause) {
    Q_EMIT told(work + " has stopped: " + qtName(cause.message, 400) + '.');
}

void Document::announce(Event event) {
    switch (event) {
    case Event::Loaded: Q_EMIT loaded(); break;
    case Event::Revised: Q_EMIT revised(); break;
    case Event::Progressed: Q_EMIT progressed(); break;
    case Event::Checked: Q_EMIT checked(); break;
    case Event::BreakpointsChanged: Q_EMIT breakpointsChanged(); break;
    case Event::Replanned:
        _selectionModel.followBranch();
        Q_EMIT replanned();
        break;
    case Event::Moved:
        _selectionModel.followCursor();
        Q_EMIT moved();
        Q_EMIT _selectionModel.selectionChanged();
        break;
    }
}

void Document::tell(const std::string& remark) {
    Q_EMIT told(qt(remark));
}

void Document::startRun(BranchRun run) {
    _worker.start([this, run = std::move(run)](const Job::Link& link) mutable {
        std::move(run).perform(link.stop(), [&](RunUpdate update) {
            link.post([this, update = std::move(update)]() mutable {
                take(std::move(update));
                catchUpSoon();
            });
        });
    });
    catchUpSoon();
}

void Document::catchUpSoon() {
    if (!_batchTimer.isActive())
        _batchTimer.start();
}

} // namespace gs::views
