// The part of Document that is loaded and saved, and that undoes.
#include "views/document/document.h"
#include "views/drawing/words.h"

namespace gs::views {

void Document::load(Workspace workspace, std::filesystem::path file, Purpose purpose) {
    _purpose = purpose;
    _original = std::move(workspace.original);
    _file = std::move(file);
    _name = std::move(workspace.name);
    _format = workspace.format;
    _notices = std::move(workspace.notices);
    _originalCosts = costsOf(*_original);
    _timeline = Timeline(*_original);
    for (Timeline::Entry& entry : workspace.steps)
        _timeline.add(entry.parent, std::move(entry.step));
    _snapshots = {};
    _branches = std::move(workspace.branches);
    _current = workspace.place.branch;
    _history = std::move(workspace.history);
    _breakpoints = std::move(workspace.breakpoints);
    _selection = {};
    _shownGraph = _original->graphs()[0];
    _revision = 0;
    enter(_current, workspace.place.position);
    Q_EMIT loaded();
}

Workspace Document::workspace() const {
    return {_name,     _format, _notices, _original,   {_timeline.entries().begin(), _timeline.entries().end()},
            _branches, place(), _history, _breakpoints};
}

QString Document::name() const {
    return qtName(_name);
}

void Document::revise() {
    ++_revision;
    Q_EMIT revised();
}

void Document::remember() {
    if (_history.past.empty() || _history.past.back() != place())
        _history.past.push_back(place());
    _history.undone.clear();
}

void Document::goTo(Place target) {
    if (target.branch == _current)
        return seekOn(target.position);
    enter(target.branch, target.position);
    revise();
}

void Document::undo() {
    if (!canUndo())
        return;
    std::vector<Place>& past = _history.past;
    while (!past.empty() && past.back() == place())
        past.pop_back();
    // A run that was made without the window has no history but its steps.
    if (past.empty())
        past.push_back({_current, StepNumber{toCount(_position) - 1}});
    _history.undone.push_back(place());
    const Place target = past.back();
    past.pop_back();
    goTo(target);
}

void Document::redo() {
    if (!canRedo())
        return;
    _history.past.push_back(place());
    const Place target = _history.undone.back();
    _history.undone.pop_back();
    goTo(target);
}

} // namespace gs::views
