#pragma once

#include "views/canvas/camera.h"
#include "views/canvas/tags.h"
#include "views/document/analyses.h"
#include "views/document/problems.h"
#include "views/document/search.h"
#include "views/drawing/layout/panes.h"

namespace gs::views {

/// The DiagramModel holds what the canvases share: the document's diagrams, which are laid out off the GUI thread, and
/// one camera. Boxes and blocks are those of the After side's diagram, unless another side is given.
class DiagramModel : public QObject {
    Q_OBJECT
public:
    DiagramModel(FindingsCache& findingsCache, Analyses& analyses, Search& search, Problems& problems, Placer& placer);

    Document& document() const { return _document; }
    Analyses& analyses() const { return _analyses; }
    Search& search() const { return _search; }
    Problems& problems() const { return _problems; }
    Camera& camera() { return _camera; }

    ViewMode mode() const { return _mode; }
    void setMode(ViewMode mode);
    Colouring colouring() const { return _colouring; }
    void setColouring(Colouring colouring);
    bool showsNames() const { return _showsNames; }
    void setShowsNames(bool showsNames);
    /// The size is that of all canvases together.
    void setViewSize(QSize size);
    /// The view is split if there are two sides to show, and the mode puts them side by side.
    bool isSplit() const { return _panes.isSplit; }

    const Panes& panes() const { return _panes; }
    const Diagram& diagram(Side side = Side::After) const { return _panes.on(side); }
    /// While this holds, the diagrams are still those of an earlier state.
    bool isLayingOut() const { return _isLayingOut; }
    /// The result is empty while a layout is running.
    BoxId selectedBox(Side side = Side::After) const;
    /// The result has the selected nodes that exist at the cursor, including all those in a selected block.
    std::set<NodeId> selectedNodes() const;
    /// The result has the nodes that the boxes stand for in the model at the cursor.
    std::set<NodeId> nodesIn(const std::set<BoxId>& boxes, Side side = Side::After) const;
    Tags tags(std::optional<Side> side) const {
        return tagsFor(_findingsCache, _problems.all(), side, diagram().hasBothSides);
    }
    const Emphasis& emphasis(std::optional<Side> side) const;

    Viewpoint viewpoint() const;
    void restore(const Viewpoint& viewpoint);

    /// The selection goes to the block's card, or to the first of its parts. To unfold a card of an excerpt is to show
    /// the whole graph.
    void setFold(BlockId block, Fold fold, Side side = Side::After);
    void foldAll(Folding::Others all);
    /// This unfolds a block, or shows the graph that an operator runs.
    void enter(BoxId id, Side side = Side::After);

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
        /// The user has folded or unfolded this block, on that side.
        BlockKey block;
        Side sideOfBlock = Side::After;
        std::optional<Viewpoint> restores;
    };

    void outdate();
    void request();
    Stage stage();
    QSizeF sizeOfCanvas(bool isSplit) const;
    void clear();
    void show(Panes panes);
    void followStep();
    void goToBlock(const BlockKey& key, Side side);
    void revealSelection();
    void showCounterparts();
    void renewEmphasis();

    FindingsCache& _findingsCache;
    Document& _document;
    Analyses& _analyses;
    Search& _search;
    Problems& _problems;
    Placer& _placer;
    Camera _camera;
    QSize _viewSize{1200, 400};
    ViewMode _mode = ViewMode::SideBySide;
    Colouring _colouring = Colouring::Family;
    bool _showsNames = false;
    Folding _folding;
    /// Until the cursor moves, the user wants no excerpt.
    bool _showsWholeGraph = false;
    Panes _panes;
    mutable std::map<std::optional<Side>, Emphasis> _emphases;
    bool _isLayingOut = false;
    bool _isRequestDue = false;
    Arrival _arrival;
    Job _layout;
};

} // namespace gs::views
