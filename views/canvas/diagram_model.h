#pragma once

#include "views/canvas/camera.h"
#include "views/canvas/tags.h"
#include "views/document/problems.h"
#include "views/document/search.h"
#include "views/drawing/layout/placer.h"

namespace gs::views {

/// What the canvases show, and from where: the document's diagram, laid out off the GUI thread, and one camera.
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
    /// Whether there are two sides to show, and the mode asks for them apart.
    bool isSplit() const { return _diagram->hasBothSides && _mode == ViewMode::SideBySide; }

    const Diagram& diagram() const { return *_diagram; }
    const Shared<Diagram>& sharedDiagram() const { return _diagram; }
    /// While this holds, the diagram is still that of an earlier state.
    bool isLayingOut() const { return _isLayingOut; }
    /// Empty while it is laying out.
    BoxId selectedBox() const;
    /// Those that the model at the cursor has, with all in a selected block.
    std::set<NodeId> selectedNodes() const;
    /// Those that a box stands for in the model at the cursor.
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
    /// Unfolds a block, or shows the graph that an operator runs.
    void enter(BoxId id);

Q_SIGNALS:
    void diagramChanged();
    /// The selection, the tags or the matches have.
    void emphasisChanged();
    void told(const QString& message);

private:
    /// What is to happen when the diagram that is being laid out arrives.
    struct Arrival {
        bool followsStep = false;
        bool revealsSelection = false;
        /// In the old diagram.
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
