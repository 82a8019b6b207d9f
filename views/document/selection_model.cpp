#include "views/document/selection_model.h"

#include <algorithm>

namespace gs::views {

void SelectionModel::store(Selection selection) {
    _selection = std::move(selection);
    _selectedPass = _selection.pass ? _debugger.plan().pipeline[*_selection.pass].pass() : nullptr;
}

void SelectionModel::select(Selection selection) {
    if (selection == _selection)
        return;
    store(std::move(selection));
    Q_EMIT selectionChanged();
}

void SelectionModel::reveal(Selection selection) {
    const Overlay shown = _debugger.view(selection.side);
    if (!shown.find(selection.node) && !shown.find(selection.tensor))
        return;
    showGraph(selection.node ? shown[selection.node].graph : shown[selection.tensor].graph);
    select(selection);
    Q_EMIT revealed();
}

bool SelectionModel::canTrace() const {
    return _debugger.isLoaded() &&
           (_debugger.model().find(_selection.node) || _debugger.model().find(_selection.tensor));
}

void SelectionModel::toggleTrace(Flow flow) {
    Selection traced = _selection;
    traced.trace = traced.trace == flow ? std::nullopt : std::optional(flow);
    select(std::move(traced));
}

void SelectionModel::showGraph(GraphId graph) {
    if (graph == _shownGraph || !_debugger.model().find(graph))
        return;
    _shownGraph = graph;
    select({.pass = _selection.pass});
    Q_EMIT graphChanged();
}

void SelectionModel::forget() {
    _selection = {};
    _shownGraph = GraphId(0);
}

void SelectionModel::followBranch() {
    const std::vector<PipelineEntry>& pipeline = _debugger.plan().pipeline;
    if (_selection.pass) {
        const bool isStillThere =
            *_selection.pass < pipeline.size() && pipeline[*_selection.pass].pass() == _selectedPass;
        if (!isStillThere || _debugger.comparison())
            _selection = {};
        return;
    }
    // Where two branches have parted, an id stands for another node in each.
    const bool sharesPoint =
        !_point || (!_debugger.comparison() && std::ranges::count(_debugger.branch().line, _point) > 0);
    if ((_comparison || !sharesPoint) && !_debugger.original()->find(_selection.node))
        _selection = {};
}

void SelectionModel::followCursor() {
    const Model& model = _debugger.model();
    _point = _debugger.branch().pointAfter(_debugger.position());
    _comparison = _debugger.place().comparison;

    if (_debugger.showsResult())
        _shownGraph = model.mainGraph();
    else if (_debugger.currentStep() && !_debugger.showsSpan())
        _shownGraph = _debugger.currentStep()->graph;
    if (!model.find(_shownGraph))
        _shownGraph = model.mainGraph();

    _selection.side = Side::After;
    std::erase_if(_selection.others, [&](NodeId id) { return !model.find(id); });
    _selection.reader.reset();
    if (!_selection.pass && !_selection.block && !model.find(_selection.node) && !model.find(_selection.tensor))
        _selection = {};
}

} // namespace gs::views
