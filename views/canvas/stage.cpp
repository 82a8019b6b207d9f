#include "views/canvas/stage.h"

#include "views/layout/layout.h"

#include <algorithm>

namespace gs::views {
namespace {

constexpr qreal leastZoomOfAll = 0.0005;
constexpr qreal mostZoom = 4;
constexpr qreal leastReadableZoom = 0.6;
constexpr qreal viewMargin = 36;
/// A larger graph is shown in plain rows until Graphviz has placed it.
constexpr std::size_t mostBoxesToWaitFor = 400;

} // namespace

Stage::Stage(Advisor& advisor, Placer& placer) : _advisor(advisor), _document(advisor.document()), _placer(placer) {
    connect(&advisor, &Advisor::changed, this, &Stage::marksChanged);
    connect(&_document, &Document::progressed, this, &Stage::marksChanged);
    connect(&_document, &Document::breakpointsChanged, this, &Stage::marksChanged);
    // Many changes in one turn of the event loop make one layout.
    _requestTimer.setSingleShot(true);
    connect(&_requestTimer, &QTimer::timeout, this, &Stage::request);
    const auto outdate = [this] {
        _isLayingOut = true;
        _layout.cancel();
        _requestTimer.start(0);
    };
    connect(&_document, &Document::moved, this, outdate);
    connect(&_document, &Document::graphChanged, this, outdate);
    connect(&_document, &Document::loaded, this, [this] {
        _diagram = share(Diagram{});
        _isDiff = false;
        Q_EMIT diagramChanged();
    });
    connect(&_document, &Document::revealed, this, [this] {
        _mustReveal = _isLayingOut;
        if (!_isLayingOut)
            lookAtSelection();
    });
}

void Stage::setMode(ViewMode mode) {
    _mode = mode;
    if (_document.currentStep())
        request();
}

void Stage::request() {
    _isLayingOut = true;
    const Step* step = _document.currentStep();
    const bool isDiff = step && _mode != ViewMode::Graph;
    _layout.start([this, model = share(_document.model()), graph = _document.shownGraph(),
                   patch = _document.shownPatch(), isDiff](const Job::Link& link) {
        Diagram diagram = makeDiagram(*model, graph, patch, isDiff ? Sides::Both : Sides::AfterOnly);
        const bool isLarge = diagram.boxes.size() > mostBoxesToWaitFor;
        if (isLarge && !link.stop().stop_requested()) {
            Diagram rough = diagram;
            sketch(rough);
            link.post([this, ready = share(std::move(rough)), isDiff] { show(ready, isDiff); });
        }
        layOut(diagram, _placer, link.stop());
        link.post([this, ready = share(std::move(diagram)), isDiff, isLarge] {
            isLarge ? refine(ready) : show(ready, isDiff);
        });
    });
    Q_EMIT cameraChanged();
}

void Stage::show(Shared<Diagram> diagram, bool isDiff) {
    _diagram = std::move(diagram);
    _isDiff = isDiff;
    _isLayingOut = false;
    Q_EMIT diagramChanged();

    const Step* step = _document.currentStep();
    QRectF marked;
    QRectF involved;
    for (const Box& box : _diagram->boxes) {
        marked |= box.mark != Mark::None ? box.frame : QRectF();
        involved |=
            box.isInvolved || (step && step->isSkipped && step->roles.contains(box.node)) ? box.frame : QRectF();
    }
    // A neighbour at the far end of a lane is no part of the picture.
    constexpr qreal nearby = 150;
    const QRectF change = marked.isNull() ? involved : involved & marked.adjusted(-nearby, -nearby, nearby, nearby);
    look(change.isNull() ? _diagram->bounds : change, change.isNull() ? 0.75 : leastReadableZoom);
    if (std::exchange(_mustReveal, false))
        lookAtSelection();
}

/// The same boxes in better places. The one in the middle of the view stays where it is on the screen.
void Stage::refine(Shared<Diagram> diagram) {
    const auto anchor = std::ranges::min_element(
        _diagram->boxes, {}, [&](const Box& box) { return (box.frame.center() - _centre).manhattanLength(); });
    _centre += diagram->boxes[static_cast<std::size_t>(anchor - _diagram->boxes.begin())].frame.center() -
               anchor->frame.center();
    _diagram = std::move(diagram);
    Q_EMIT diagramChanged();
}

/// Of what does not fit at the least zoom, this shows the top.
void Stage::look(const QRectF& at, qreal leastZoom) {
    const QSizeF room = (_viewSize - QSizeF(2 * viewMargin, 2 * viewMargin)).expandedTo({1, 1});
    _zoom = std::clamp(std::min(room.width() / std::max(at.width(), 1.0), room.height() / std::max(at.height(), 1.0)),
                       leastZoom, 1.0);
    _centre = {at.center().x(), std::min(at.center().y(), at.top() + room.height() / _zoom / 2)};
    const auto isAtTop = [&](const Box& box) { return box.frame.intersects(at) && box.frame.top() <= at.top() + 1; };
    if (const auto top = std::ranges::find_if(_diagram->boxes, isAtTop);
        top != _diagram->boxes.end() && at.width() * _zoom > _viewSize.width())
        _centre.setX(std::clamp(top->frame.center().x(), at.left() + room.width() / _zoom / 2,
                                at.right() - room.width() / _zoom / 2));
    Q_EMIT cameraChanged();
}

void Stage::lookAtSelection() {
    if (const auto box = selectedBox()) {
        _centre = _diagram->boxes[*box].frame.center();
        _zoom = std::max(_zoom, leastReadableZoom);
        Q_EMIT cameraChanged();
    }
}

std::optional<std::size_t> Stage::selectedBox() const {
    const Selection& selection = _document.selection();
    const auto found = std::ranges::find_if(
        _diagram->boxes, [&](const Box& box) { return box.node == selection.node && box.port == selection.port; });
    return found == _diagram->boxes.end() ? std::nullopt : std::optional<std::size_t>(found - _diagram->boxes.begin());
}

void Stage::pan(QPointF pixels) {
    const QRectF reach = _diagram->bounds.marginsAdded(
        QMarginsF(_viewSize.width(), _viewSize.height(), _viewSize.width(), _viewSize.height()) / (2.2 * _zoom));
    _centre -= pixels / _zoom;
    _centre = {std::clamp(_centre.x(), reach.left(), reach.right()),
               std::clamp(_centre.y(), reach.top(), reach.bottom())};
    Q_EMIT cameraChanged();
}

void Stage::zoomBy(qreal factor, QPointF anchor) {
    const qreal zoom = std::clamp(_zoom * factor, leastZoomOfAll, mostZoom);
    _centre += anchor / _zoom - anchor / zoom;
    _zoom = zoom;
    Q_EMIT cameraChanged();
}

void Stage::fit() {
    look(_diagram->bounds, leastZoomOfAll);
}

} // namespace gs::views
