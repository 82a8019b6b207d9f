#pragma once

#include "core/debugger/debugger.h"
#include "views/document/selection.h"

#include <QObject>

namespace gs::views {

/// The SelectionModel holds what the user has selected, and which of the model's graphs is shown.
class SelectionModel : public QObject {
    Q_OBJECT

public:
    explicit SelectionModel(const Debugger& debugger) : _debugger(debugger) {}

    const Selection& selection() const { return _selection; }
    void select(Selection selection);
    /// This selects it, and brings it into view.
    void reveal(Selection selection);

    /// Only a node or a tensor of the model at the cursor can be traced.
    bool canTrace() const;
    void toggleTrace(Flow flow);

    GraphId shownGraph() const { return _shownGraph; }
    void showGraph(GraphId graph);

    // The document calls these three, before it tells the panels of the same change. They emit no signal.
    void forget();
    void followBranch();
    void followCursor();

Q_SIGNALS:
    void selectionChanged();
    void graphChanged();
    void revealed();

private:
    void store(Selection selection);

    const Debugger& _debugger;
    Selection _selection;
    GraphId _shownGraph;
    /// This is the pass of the entry that is selected.
    const Pass* _selectedPass = nullptr;
    /// The ids in the selection are those of the model at this point, or of this comparison.
    Timeline::Point _point;
    ComparisonId _comparison;
};

} // namespace gs::views
