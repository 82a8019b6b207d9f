#include "views/canvas/diagram_model.h"

#include "views/canvas/emphasis.h"
#include "views/canvas/framing.h"
#include "views/canvas/picking.h"
#include "views/drawing/layout/metrics.h"

namespace gs::views {
namespace {

/// The result is the node whose card shows a selected node or tensor.
NodeId nodeShowing(const Model& model, const Selection& selection) {
    if (!model.find(selection.tensor))
        return selection.node;
    const std::span<const Use> uses = model.uses(selection.tensor);
    return model.producer(selection.tensor) || uses.empty() ? model.producer(selection.tensor) : uses[0].node;
}

} // namespace

DiagramModel::DiagramModel(FindingsCache& findingsCache, Analyses& analyses, Search& search, Problems& problems,
                           Placer& placer)
    : _findingsCache(findingsCache), _document(findingsCache.document()), _analyses(analyses), _search(search),
      _problems(problems), _placer(placer), _layout([this](const Error& cause) {
          // An old diagram would show operators that the model no longer has, so the canvas is left empty.
          _isLayingOut = false;
          clear();
          _document.tellFailure("The layout", cause);
      }) {
    connect(&findingsCache, &FindingsCache::changed, this, &DiagramModel::renewEmphasis);
    connect(&problems, &Problems::changed, this, &DiagramModel::renewEmphasis);
    connect(&search, &Search::changed, this, &DiagramModel::renewEmphasis);
    connect(&_document, &Document::breakpointsChanged, this, &DiagramModel::renewEmphasis);
    connect(&_document, &Document::progressed, this, [this, next = static_cast<const Step*>(nullptr)]() mutable {
        if (next != _document.nextStep())
            renewEmphasis();
        next = _document.nextStep();
    });
    connect(&_document, &Document::moved, this, [this] {
        _arrival.followsStep = true;
        _showsWholeGraph = false;
        outdate();
    });
    connect(&analyses, &Analyses::noiseMeasured, this, [this] {
        if (_colouring == Colouring::Noise)
            outdate();
    });
    connect(&analyses, &Analyses::fitChanged, this, [this] {
        if (_colouring == Colouring::Target)
            outdate();
    });
    connect(&_document.selectionModel(), &SelectionModel::graphChanged, this, &DiagramModel::outdate);
    connect(&_document.selectionModel(), &SelectionModel::revealed, this, &DiagramModel::revealSelection);
    connect(&_document.selectionModel(), &SelectionModel::selectionChanged, this, &DiagramModel::showCounterparts);
    connect(&_document, &Document::loaded, this, [this] {
        _folding = {};
        clear();
        _arrival.followsStep = true;
    });
    connect(&placer, &Placer::processDied, this,
            [this] { Q_EMIT told("The layout process ended, and is started again. Nothing is lost."); });
}

// How the diagrams look.

void DiagramModel::setMode(ViewMode mode) {
    _mode = mode;
    _arrival.followsStep = true;
    if (_document.showsChange())
        outdate();
}

void DiagramModel::setColouring(Colouring colouring) {
    _colouring = colouring;
    outdate();
}

void DiagramModel::setShowsNames(bool showsNames) {
    _showsNames = showsNames;
    outdate();
}

QSizeF DiagramModel::sizeOfCanvas(bool isSplit) const {
    return QSize(_viewSize.width() - (isSplit ? _viewSize.width() / 2 : 0), _viewSize.height());
}

/// A change that was in view stays so.
void DiagramModel::setViewSize(QSize size) {
    const bool showedChange = size != _viewSize && !_isLayingOut && diagram().hasMarks &&
                              _camera.visible().contains(frameOfChange(diagram(), {}));
    _viewSize = size;
    _camera.setViewSize(sizeOfCanvas(isSplit()));
    if (showedChange)
        followStep();
}

Viewpoint DiagramModel::viewpoint() const {
    return {.mode = _mode,
            .folding = _folding,
            .graph = _document.shownGraph(),
            .x = _camera.centre().x(),
            .y = _camera.centre().y(),
            .zoom = _camera.zoom(),
            .colouring = _colouring,
            .showsNames = _showsNames,
            .showsResult = _document.showsResult()};
}

void DiagramModel::restore(const Viewpoint& viewpoint) {
    if (viewpoint.showsResult && _document.isAtEnd())
        _document.showResult();
    _mode = viewpoint.mode;
    _folding = viewpoint.folding;
    _colouring = viewpoint.colouring;
    _showsNames = viewpoint.showsNames;
    _document.selectionModel().showGraph(viewpoint.graph);
    outdate();
    _arrival.restores = viewpoint;
}

// Laying out.

void DiagramModel::outdate() {
    if (!_document.isLoaded())
        return;
    if (!_arrival.anchor)
        _arrival.anchor = selectedBox();
    _isLayingOut = true;
    _layout.cancel();
    // Many changes in one turn of the event loop make one layout. Unlike a timer, this comes before the panels paint.
    if (!_isRequestDue)
        QMetaObject::invokeMethod(this, &DiagramModel::request, Qt::QueuedConnection);
    _isRequestDue = true;
}

Stage DiagramModel::stage() {
    Stage stage{.isSplit = _mode == ViewMode::SideBySide, .colouring = _colouring, .fit = _analyses.fit()};
    const bool showsOneStep = _document.showsChange() && !_document.showsSpan() && !_document.comparison();
    // Whoever has zoomed far out wants to see where a change is, and not to read it.
    if (showsOneStep && _mode != ViewMode::Graph && !_showsWholeGraph &&
        _camera.chosenZoom() >= metrics::leastReadableZoom)
        stage.room = Camera::roomIn(sizeOfCanvas(stage.isSplit));
    if (_colouring == Colouring::Noise) {
        _analyses.noise();
        stage.noise = _analyses.knownNoise();
    }
    return stage;
}

void DiagramModel::request() {
    _isRequestDue = false;
    const bool isGraph = _mode == ViewMode::Graph;
    // Even the plain graph marks what an edit has just changed.
    const bool marksEdit = _document.currentStep() && _document.currentStep()->isEdit() && !_document.showsSpan();
    const Sides sides = _document.showsChange() && (!isGraph || marksEdit) ? Sides::Both : Sides::AfterOnly;
    _layout.start([=, this, model = _document.snapshot(), graph = _document.shownGraph(),
                   patch = _document.shownPatch(),
                   unrollings = unrollingsIn(_document.steps(StepNumber::None, _document.position())),
                   folding = _folding, opensForPatch = !_document.showsSpan(), onStage = stage(),
                   names = _showsNames ? _document.shortNames() : nullptr](const Job::Link& link) {
        Subject subject{*model, graph, patch, sides, unrollings, folding, opensForPatch};
        subject.names = names;
        if (isGraph)
            subject.only = Side::After;
        link.post([this, ready = layOutPanes(std::move(subject), onStage, _placer, link.stop())] { show(ready); });
    });
}

void DiagramModel::clear() {
    _panes = {};
    _emphases.clear();
    _arrival = {};
    Q_EMIT diagramChanged();
}

void DiagramModel::show(Panes panes) {
    const Panes old = std::exchange(_panes, std::move(panes));
    const Arrival arrival = std::exchange(_arrival, {});
    _isLayingOut = false;
    _emphases.clear();
    _camera.setBounds(_panes.before->bounds, _panes.after->bounds);
    Q_EMIT diagramChanged();

    const bool reachesResult = arrival.followsStep && _document.showsResult() && !_document.selection();
    if (old.after->graph == diagram().graph && !reachesResult)
        holdStill(_camera, old, arrival.anchor, _panes);
    else
        showBeginning(_camera, _panes);
    if (_document.showsChange() && arrival.followsStep)
        followStep();
    // An excerpt depends on the size of the window, so a point in it means nothing later.
    if (const auto& view = arrival.restores; view && !diagram().isExcerpt)
        _camera.restore({view->x, view->y}, view->zoom);
    if (arrival.block)
        goToBlock(arrival.block, arrival.sideOfBlock);
    // A block that is open or gone has no card to be selected.
    else if (const Selection& selection = _document.selection(); selection.block)
        _document.selectionModel().select(selectionOf(diagram(selection.side), selectedBox(selection.side), {}));
    if (arrival.revealsSelection)
        revealSelection();
}

void DiagramModel::followStep() {
    const Step* step = _document.currentStep();
    followChange(_camera, _panes, step && step->isSkipped ? step->roles : Roles());
}

// Folding.

void DiagramModel::goToBlock(const BlockKey& key, Side side) {
    const Diagram& shown = diagram(side);
    const BoxId box = boxOf(shown, {.block = key});
    const BlockId block = shown.outline.find(key);
    _document.selectionModel().select(selectionOf(shown, box, {}));
    if (box && shown.outline.blocks[block].foldedInto)
        _camera.bringIntoView(shown.boxes[box].frame, side);
    else if (box)
        showBlock(_camera, shown, block, side);
}

void DiagramModel::setFold(BlockId block, Fold fold, Side side) {
    if (!block || _isLayingOut)
        return;
    const Diagram& shown = diagram(side);
    const Block& chosen = shown.outline.blocks[block];
    _showsWholeGraph = true;
    if (chosen.isAside) {
        _arrival.followsStep = true;
        return outdate();
    }
    _folding.chosen[chosen.key] = fold;
    _arrival.block = chosen.key;
    _arrival.sideOfBlock = side;
    if (&shown == &diagram())
        _arrival.anchor = boxNearest(shown, _camera.visible().topLeft(), [&](BoxId box) {
            return shown.boxes[box].block == block || (_camera.visible().contains(shown.boxes[box].frame) &&
                                                       shown.outline.contains(block, shown.blockAround(box)));
        });
    outdate();
}

void DiagramModel::foldAll(Folding::Others all) {
    _folding = {.others = all};
    _showsWholeGraph = true;
    outdate();
}

void DiagramModel::enter(BoxId id, Side side) {
    if (!id || _isLayingOut)
        return;
    const Box& box = diagram(side).boxes[id];
    const Shared<Node>& node = _document.model().find(box.node);
    if (const std::vector<GraphId> called = node ? calledGraphs(*node) : std::vector<GraphId>(); !called.empty())
        _document.selectionModel().showGraph(called.front());
    else
        setFold(box.block, Fold::Open, side);
}

// The selection.

void DiagramModel::revealSelection() {
    _arrival.revealsSelection = _isLayingOut;
    if (_isLayingOut)
        return;
    const Side side = _document.selection().side;
    const Diagram& shown = diagram(side);
    const NodeId node = nodeShowing(_document.model(), _document.selection());
    const BoxId box = selectedBox(side) ? selectedBox(side) : shown.boxOfNode.valueAt(node);
    if (!box)
        return;
    if (!shown.boxes[box].block || !node) {
        _camera.closeInOn(shown.boxes[box].frame.center(), side);
        return showCounterparts();
    }
    _showsWholeGraph = true;
    for (const BlockId id : shown.outline.around(shown.outline.blockOf[node]))
        if (const Block& block = shown.outline.blocks[id]; block.foldedInto && !block.isAside)
            _folding.chosen[block.key] = Fold::Open;
    outdate();
    _arrival.revealsSelection = true;
}

/// The canvas that the user has clicked in stays as it is.
void DiagramModel::showCounterparts() {
    if (_isLayingOut || !_panes.areApart() || !_document.selection().node)
        return;
    const BoxId onBefore = selectedBox(Side::Before);
    const BoxId onAfter = selectedBox(Side::After);
    const bool isSeenAfter = onAfter && _camera.visible(Side::After).intersects(diagram().boxes[onAfter].frame);
    const Side other =
        onBefore && (!isSeenAfter || _document.selection().side == Side::Before) ? Side::After : Side::Before;
    showAlone(_camera, diagram(other), counterpartsOfSelection(diagram(other), other, _document), other);
}

BoxId DiagramModel::selectedBox(Side side) const {
    return _isLayingOut ? BoxId() : boxOf(diagram(side), _document.selection());
}

std::set<NodeId> DiagramModel::nodesIn(const std::set<BoxId>& boxes, Side side) const {
    const Diagram& shown = diagram(side);
    std::set<NodeId> nodes;
    for (const NodeId id : _document.model().nodesOf(shown.graph))
        if (const BoxId box = shown.boxOfNode.valueAt(id);
            boxes.contains(box) && (shown.boxes[box].block || shown.boxes[box].node == id))
            nodes.insert(id);
    return nodes;
}

std::set<NodeId> DiagramModel::selectedNodes() const {
    const Selection& selection = _document.selection();
    if (selection.block && selectedBox())
        return nodesIn({selectedBox()});
    std::set<NodeId> nodes = selection.others;
    if (_document.model().find(selection.node))
        nodes.insert(selection.node);
    return nodes;
}

void DiagramModel::renewEmphasis() {
    if (_isLayingOut)
        return;
    _emphases.clear();
    Q_EMIT emphasisChanged();
}

const Emphasis& DiagramModel::emphasis(std::optional<Side> side) const {
    const auto [entry, isNew] = _emphases.try_emplace(side);
    if (isNew && !_isLayingOut)
        entry->second = emphasisOf(diagram(side.value_or(Side::After)), side, _document, _search.matches(), tags(side));
    return entry->second;
}

} // namespace gs::views
