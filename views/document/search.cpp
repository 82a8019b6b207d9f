#include "views/document/search.h"

#include "views/document/query.h"

namespace gs::views {

Search::Search(Document& document) : _document(document) {
    connect(&document, &Document::moved, this, [this] {
        if (!_query.isEmpty())
            start();
    });
    connect(&document, &Document::loaded, this, [this] { setQuery({}); });
}

void Search::setQuery(const QString& query) {
    if (std::exchange(_query, query) != query)
        start();
}

void Search::start() {
    _isSearching = true;
    _visited.reset();
    _wanted.reset();
    _job.start([this, model = _document.snapshot(), query = _query](const Job::Link& link) {
        link.post([this, matches = findAll(*model, query, link.stop())]() mutable {
            _matches = std::move(matches);
            _isSearching = false;
            Q_EMIT changed();
            if (_wanted)
                go(*std::exchange(_wanted, std::nullopt));
        });
    });
    Q_EMIT changed();
}

void Search::giveUp(const Error& cause) {
    _matches.clear();
    _isSearching = false;
    Q_EMIT changed();
    _document.tellFailure("The search", cause);
}

std::optional<std::size_t> Search::current() const {
    // A tensor that is an input and an output is there twice.
    if (_visited && _matches[*_visited] == _document.selection())
        return _visited;
    const auto found = std::ranges::find(_matches, _document.selection());
    return found == _matches.end() ? std::nullopt : std::optional<std::size_t>(found - _matches.begin());
}

void Search::go(Way way) {
    if (_isSearching)
        _wanted = way;
    if (_isSearching || _matches.empty())
        return;
    const std::size_t count = _matches.size();
    const std::size_t from = current().value_or(_visited.value_or(way == Way::Next ? count - 1 : 0));
    _visited = (from + (way == Way::Next ? 1 : count - 1)) % count;
    _document.selectionModel().reveal(_matches[*_visited]);
    Q_EMIT changed();
}

} // namespace gs::views
