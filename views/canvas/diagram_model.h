#pragma once

#include "views/canvas/camera.h"
#include "views/canvas/tags.h"
#include "views/document/problems.h"
#include "views/document/search.h"
#include "views/drawing/layout/placer.h"

namespace gs::views {

/// The DiagramModel holds what the canvases share: the document's diagram, which is laid out off the GUI thread, and
/// one camera.
class DiagramModel : public QObject {
    Q_OBJECT
public:
    DiagramModel(FindingsCache& findingsCache, Search& search, Problems& problems, Placer& placer);

    Document& document() const { return _document; }
    Search& search() const { return _search; }
    Problems& problems() const { return _problems; }
    Camera& camera() { return _camera; }

    ViewMode mode() const { return _mode; }
    void setMode(ViewMode mode);
    /// The view is split if there are two sides to show, and the mode puts them side by side.
    bool isSplit() const { return _diagram->hasBothSides && _mode == ViewMode::SideBySide; }

    const Diagram& diagram() const { return *_diagram; }
    const Shared<Diagram>& sharedDiagram() const { return _diagram; }
    /// While this holds, the diagram is still that of an earlier state.
    bool isLayingOut() const { return _isLayingOut; }
    /// The result is empty while a layout is running.
    BoxId selectedBox() const;
    /// The result has the selected nodes that exist at the cursor, including all those in a selected block.
    std::set<NodeId> selectedNodes() const;
    /// The result has the nodes that the boxes stand for in the model at the cursor.
    std::set<NodeId> nodesIn(const std::set<BoxId>& boxes) const;
    Tags tags(std::optional<Side> side) const {
        return tagsFor(_findingsCache, _problems.all(), side, _diagram->hasBothSides);
    }
    const Emphasis& emphasis(std::optional<Side> side) const;

    Viewpoint viewpoint() const;
    void restore(const Viewpoint& viewpoint);

    /// The selection goes to the block's card, or to the first of its parts.
    void setFold(BlockId block, Fold fold);
    void foldAll(Folding::Others all);
    /// This unfolds a block, or shows the graph that an operator runs.
    void enter(BoxId id);

Q_SIGNALS:
    void diagramChanged();
    /// This is emitted when the selection, the tags or the search matches change.
    void emphasisChanged();
    void told(const QString& message);

private:
    /// An Arrival says what to do once the layout that is running has finished.
    struct Arrival {
        bool followsStep = false;
        bool revealsSelection = false;
        /// The anchor is a box of the old diagram.
        BoxId anchor;
        BlockKey selects;
        std::optional<Viewpoint> restores;
    };

    void outdate();
    void request();
    void giveUp(const Error& cause);
    void show(Shared<Diagram> diagram);
    void revealSelection();
    void renewEmphasis();

    FindingsCache& _findingsCache;
    Document& _document;
    Search& _search;
    Problems& _problems;
    Placer& _placer;
    Camera _camera;
    ViewMode _mode = ViewMode::SideBySide;
    Folding _folding;
    Shared<Diagram> _diagram = share(Diagram{});
    mutable std::map<std::optional<Side>, Emphasis> _emphases;
    bool _isLayingOut = false;
    bool _isRequestDue = false;
    Arrival _arrival;
    Job _layout{[this](const Error& cause) { giveUp(cause); }};
};

} // namespace gs::views
