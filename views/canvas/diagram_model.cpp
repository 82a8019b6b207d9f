#include "views/canvas/diagram_model.h"

#include "views/canvas/emphasis.h"
#include "views/canvas/framing.h"
#include "views/canvas/picking.h"
#include "views/drawing/layout/layout.h"

namespace gs::views {
namespace {

/// The node whose card shows a selected node or tensor.
NodeId nodeShowing(const Model& model, const Selection& selection) {
    if (!model.find(selection.tensor))
        return selection.node;
    const std::span<const Use> uses = model.uses(selection.tensor);
    return model.producer(selection.tensor) || uses.empty() ? model.producer(selection.tensor) : uses[0].node;
}

} // namespace

DiagramModel::DiagramModel(FindingsCache& findingsCache, Search& search, Problems& problems, Placer& placer)
    : _findingsCache(findingsCache), _document(findingsCache.document()), _search(search), _problems(problems),
      _placer(placer) {
    connect(&findingsCache, &FindingsCache::changed, this, &DiagramModel::renewEmphasis);
    connect(&problems, &Problems::changed, this, &DiagramModel::renewEmphasis);
    connect(&search, &Search::changed, this, &DiagramModel::renewEmphasis);
    connect(&_document, &Document::breakpointsChanged, this, &DiagramModel::renewEmphasis);
    connect(&_document, &Document::progressed, this, [this, next = static_cast<const Step*>(nullptr)]() mutable {
        if (std::exchange(next, _document.nextStep()) != _document.nextStep())
            renewEmphasis();
    });
    connect(&_document, &Document::moved, this, [this] {
        _arrival.followsStep = true;
        outdate();
    });
    connect(&_document.selectionModel(), &SelectionModel::graphChanged, this, &DiagramModel::outdate);
    connect(&_document.selectionModel(), &SelectionModel::revealed, this, &DiagramModel::revealSelection);
    connect(&_document, &Document::loaded, this, [this] {
        _diagram = share(Diagram{});
        _emphases.clear();
        _folding = {};
        _arrival = {};
        Q_EMIT diagramChanged();
    });
    connect(&placer, &Placer::processDied, this,
            [this] { Q_EMIT told("The layout process ended, and is started again. Nothing is lost."); });
}

void DiagramModel::setMode(ViewMode mode) {
    _mode = mode;
    _arrival.followsStep = true;
    if (_document.showsChange())
        outdate();
}

void DiagramModel::outdate() {
    if (!_arrival.anchor)
        _arrival.anchor = selectedBox();
    _isLayingOut = true;
    _layout.cancel();
    // Many changes in one turn of the event loop make one layout. Unlike a timer, this comes before the panels paint.
    if (!std::exchange(_isRequestDue, true))
        QMetaObject::invokeMethod(this, &DiagramModel::request, Qt::QueuedConnection);
}

void DiagramModel::request() {
    _isRequestDue = false;
    _layout.start([this, model = _document.snapshot(), graph = _document.shownGraph(), patch = _document.shownPatch(),
                   sides = _document.showsChange() && _mode != ViewMode::Graph ? Sides::Both : Sides::AfterOnly,
                   unrollings = unrollingsIn(_document.steps(StepNumber::None, _document.position())),
                   folding = _folding, opensForPatch = !_document.showsSpan()](const Job::Link& link) {
        Diagram diagram = makeDiagram({*model, graph, patch, sides, unrollings, folding, opensForPatch});
        layOut(diagram, _placer, link.stop());
        link.post([this, ready = share(std::move(diagram))] { show(ready); });
    });
}

/// An old diagram would show operators that the model no longer has, so the canvas is left empty.
void DiagramModel::giveUp(const Error& cause) {
    _diagram = share(Diagram{});
    _emphases.clear();
    _arrival = {};
    _isLayingOut = false;
    Q_EMIT diagramChanged();
    _document.tellFailure("The layout", cause);
}

void DiagramModel::show(Shared<Diagram> diagram) {
    const Shared<Diagram> old = std::exchange(_diagram, std::move(diagram));
    const Arrival arrival = std::exchange(_arrival, {});
    _isLayingOut = false;
    _emphases.clear();
    _camera.setBounds(_diagram->bounds);
    if (arrival.followsStep || !isSplit())
        _camera.setParallax(0);
    Q_EMIT diagramChanged();

    old->graph == _diagram->graph ? holdStill(_camera, *old, arrival.anchor, *_diagram)
                                  : showBeginning(_camera, *_diagram);
    if (const Step* step = _document.currentStep(); _document.showsChange() && arrival.followsStep)
        followChange(_camera, *_diagram, step && step->isSkipped ? step->roles : Roles(), isSplit());
    if (const auto& view = arrival.restores)
        _camera.restore({view->x, view->y}, view->zoom);
    // A block that is open or gone has no card to be selected.
    if (const BlockKey& block = arrival.selects ? arrival.selects : _document.selection().block)
        _document.selectionModel().select(selectionOf(*_diagram, boxOf(*_diagram, {.block = block}), {}));
    if (arrival.selects && selectedBox())
        _camera.bringIntoView(_diagram->boxes[selectedBox()].frame);
    if (arrival.revealsSelection)
        revealSelection();
}

void DiagramModel::revealSelection() {
    _arrival.revealsSelection = _isLayingOut;
    if (_isLayingOut)
        return;
    const NodeId node = nodeShowing(_document.model(), _document.selection());
    const BoxId box = selectedBox() ? selectedBox() : _diagram->boxOfNode.valueAt(node);
    if (!box)
        return;
    if (!_diagram->boxes[box].block || !node)
        return _camera.closeInOn(_diagram->boxes[box].frame.center(), _document.selection().side);
    for (const BlockId block : _diagram->outline.around(_diagram->outline.blockOf[node]))
        if (_diagram->outline.blocks[block].foldedInto)
            _folding.chosen[_diagram->outline.blocks[block].key] = Fold::Open;
    outdate();
    _arrival.revealsSelection = true;
}

BoxId DiagramModel::selectedBox() const {
    return _isLayingOut ? BoxId() : boxOf(*_diagram, _document.selection());
}

std::set<NodeId> DiagramModel::nodesIn(const std::set<BoxId>& boxes) const {
    std::set<NodeId> nodes;
    for (const NodeId id : _document.model().nodesOf(_diagram->graph))
        if (const BoxId box = _diagram->boxOfNode.valueAt(id);
            boxes.contains(box) && (_diagram->boxes[box].block || _diagram->boxes[box].node == id))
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

Viewpoint DiagramModel::viewpoint() const {
    return {_mode, _folding, _document.shownGraph(), _camera.centre().x(), _camera.centre().y(), _camera.zoom()};
}

void DiagramModel::restore(const Viewpoint& viewpoint) {
    _mode = viewpoint.mode;
    _folding = viewpoint.folding;
    _document.selectionModel().showGraph(viewpoint.graph);
    outdate();
    _arrival.restores = viewpoint;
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
        entry->second = emphasisOf(*_diagram, _document, _search.matches(), tags(side));
    return entry->second;
}

void DiagramModel::setFold(BlockId block, Fold fold) {
    if (!block || _isLayingOut)
        return;
    const Outline& outline = _diagram->outline;
    _folding.chosen[outline.blocks[block].key] = fold;
    _arrival.selects = outline.blocks[block].key;
    _arrival.anchor = boxNearest(*_diagram, _camera.visible().topLeft(), [&](BoxId box) {
        return _diagram->boxes[box].block == block ||
               (_camera.visible().contains(_diagram->boxes[box].frame) &&
                std::ranges::count(outline.around(blockAround(*_diagram, box)), block) > 0);
    });
    outdate();
}

void DiagramModel::foldAll(Folding::Others all) {
    _folding = {.others = all};
    outdate();
}

void DiagramModel::enter(BoxId id) {
    if (!id || _isLayingOut)
        return;
    const Box& box = _diagram->boxes[id];
    const Shared<Node>& node = _document.model().find(box.node);
    if (const std::vector<GraphId> called = node ? calledGraphs(*node) : std::vector<GraphId>(); !called.empty())
        _document.selectionModel().showGraph(called.front());
    else
        setFold(box.block, Fold::Open);
}

} // namespace gs::views
