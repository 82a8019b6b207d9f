#include "views/document/trail.h"

#include <QScopedValueRollback>

namespace gs::views {

Trail::Trail(Document& document) : _document(document) {
    connect(&document, &Document::loaded, this, [this] {
        _stops.clear();
        note();
    });
    connect(&document.selectionModel(), &SelectionModel::selectionChanged, this, &Trail::note);
    connect(&document.selectionModel(), &SelectionModel::graphChanged, this, &Trail::note);
}

void Trail::note() {
    const Stop here{_document.shownGraph(), _document.selection().node, _document.selection().tensor};
    const Stop wholeGraph{here.graph};
    const bool isNoNews =
        !_stops.empty() && (here == _stops[_current] || (here == wholeGraph && here.graph == _stops[_current].graph));
    if (_isGoing || isNoNews)
        return;
    // To enter a graph and pick something in it is one move.
    if (!_stops.empty())
        _stops.resize(_stops[_current] == wholeGraph ? _current : _current + 1);
    _current = _stops.size();
    _stops.push_back(here);
    Q_EMIT changed();
}

std::optional<std::size_t> Trail::findStop(Way way) const {
    const auto step = static_cast<std::ptrdiff_t>(way);
    for (auto index = static_cast<std::ptrdiff_t>(_current) + step; index >= 0 && index < std::ssize(_stops);
         index += step) {
        const Model& model = _document.model();
        const auto& [graph, node, tensor] = _stops[static_cast<std::size_t>(index)];
        if (model.find(graph) && (!node || model.find(node)) && (!tensor || model.find(tensor)))
            return index;
    }
    return std::nullopt;
}

void Trail::go(Way way) {
    const std::optional<std::size_t> index = findStop(way);
    if (!index)
        return;
    const QScopedValueRollback going(_isGoing, true);
    _current = *index;
    const Stop stop = _stops[_current];
    _document.selectionModel().showGraph(stop.graph);
    _document.selectionModel().reveal({stop.node, stop.tensor});
    Q_EMIT changed();
}

} // namespace gs::views
