#include "views/drawing/layout/panes.h"

#include "views/drawing/layout/excerpt.h"
#include "views/drawing/layout/layout.h"
#include "views/drawing/layout/metrics.h"

#include <algorithm>
#include <future>

namespace gs::views {
namespace {

/// In a shared layout, each box without a counterpart leaves a hole on the other side.
constexpr std::size_t mostHoles = 3;
/// More marked boxes than these are not worth a try in the whole graph, or in an excerpt.
constexpr std::size_t mostMarkedInWhole = 8;
constexpr std::size_t mostMarkedInExcerpt = 60;

std::size_t countMarked(const Diagram& diagram, std::optional<Side> side) {
    return static_cast<std::size_t>(std::ranges::count_if(
        diagram.boxes, [&](const Box& box) { return box.mark != Mark::None && box.cardOn(side); }));
}

class PaneMaker {
public:
    PaneMaker(const Subject& subject, const Stage& stage, Placer& placer, const std::stop_token& stop)
        : _subject(subject), _stage(stage), _placer(placer), _stop(stop), _whole(makeDiagram(subject)),
          _areApart(stage.isSplit && _whole.hasBothSides &&
                    std::cmp_greater(
                        std::ranges::count_if(_whole.boxes, [](const Box& box) { return !box.before || !box.after; }),
                        mostHoles)) {
        if (stage.colouring)
            _shading.emplace(subject, *stage.colouring, stage.noise.get(), stage.fit.get());
    }

    Panes run() {
        if (!_stage.room || !_whole.hasMarks)
            return makePanes(
                [&](std::optional<Side> side) { return side ? layOutPart(side, nullptr) : finish(std::move(_whole)); });
        if (countMarked(_whole, {}) <= mostMarkedInWhole) {
            Panes panes =
                makePanes([&](std::optional<Side> side) { return side ? layOutPart(side, nullptr) : finish(_whole); });
            if (fits(*panes.before, metrics::leastReadableZoom) && fits(*panes.after, metrics::leastReadableZoom))
                return panes;
        }
        const ExcerptPlan excerpt = excerptAround(_whole);
        return makePanes([&](std::optional<Side> side) { return layOutExcerpt(side, excerpt); });
    }

private:
    /// `make` is called for each side, or without one if the two share their diagram.
    Panes makePanes(const std::function<Diagram(std::optional<Side>)>& make) const {
        const bool isSplit = _stage.isSplit && _subject.sides == Sides::Both;
        if (!_areApart) {
            const Shared<Diagram> shared = share(make(std::nullopt));
            return {shared, shared, isSplit};
        }
        std::future<Diagram> before = std::async(std::launch::async, make, Side::Before);
        Shared<Diagram> after = share(make(Side::After));
        return {share(before.get()), std::move(after), isSplit};
    }

    bool fits(const Diagram& diagram, qreal zoom) const {
        const QSizeF size = frameOfChange(diagram, {}).size() * zoom;
        return size.width() <= _stage.room->width() && size.height() <= _stage.room->height();
    }

    Diagram finish(Diagram diagram) const {
        layOut(diagram, _placer, _stop);
        if (_shading)
            _shading->applyTo(diagram);
        return diagram;
    }

    Diagram layOutPart(std::optional<Side> side, const ExcerptPlan* excerpt) const {
        Subject part = _subject;
        part.only = side;
        part.excerpt = excerpt;
        return finish(makeDiagram(part));
    }

    Diagram layOutExcerpt(std::optional<Side> side, const ExcerptPlan& excerpt) const {
        if (countMarked(_whole, side) <= mostMarkedInExcerpt)
            if (Diagram diagram = layOutPart(side, &excerpt); fits(diagram, metrics::leastZoomForTitles))
                return diagram;
        const ExcerptPlan folded = withChangeFolded(excerpt, _whole, side);
        return layOutPart(side, &folded);
    }

    const Subject& _subject;
    const Stage& _stage;
    Placer& _placer;
    const std::stop_token& _stop;
    /// This has both sides, and is not laid out.
    Diagram _whole;
    bool _areApart;
    std::optional<Shading> _shading;
};

} // namespace

Panes layOutPanes(Subject subject, const Stage& stage, Placer& placer, const std::stop_token& stop) {
    subject.joinsReplacements = stage.isSplit;
    subject.hasRoomForFigures = stage.colouring.value_or(Colouring::Family) != Colouring::Family;
    return PaneMaker(subject, stage, placer, stop).run();
}

QRectF frameOfChange(const Diagram& diagram, std::optional<Side> side) {
    QRectF frame;
    for (const Box& box : diagram.boxes)
        if (box.mark != Mark::None && box.cardOn(side))
            frame |= box.frame;
    return frame;
}

} // namespace gs::views
