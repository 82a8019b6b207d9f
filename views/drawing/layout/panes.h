#pragma once

#include "core/debugger/target_report.h"
#include "views/drawing/layout/placer.h"
#include "views/drawing/layout/shading.h"

#include <stop_token>

namespace gs::views {

/// Panes are the diagrams for the two sides of a change. They are one and the same unless much has changed.
struct Panes {
    Shared<Diagram> before = share(Diagram{});
    Shared<Diagram> after = before;
    /// If this is false, one picture shows all there is.
    bool isSplit = false;

    bool areApart() const { return before != after; }
    const Diagram& on(Side side) const { return side == Side::Before ? *before : *after; }
};

/// A Stage says how a subject is going to be shown.
struct Stage {
    bool isSplit = false;
    /// If this is set, a change that cannot be read in this many pixels is shown in an excerpt of the graph.
    std::optional<QSizeF> room;
    /// Without this, there is no legend, and the cards have the colours of their families.
    std::optional<Colouring> colouring;
    Shared<Measurements> noise;
    Shared<TargetReport> fit;
};

Panes layOutPanes(Subject subject, const Stage& stage, Placer& placer, const std::stop_token& stop = {});

/// The result encloses the marked boxes of one side, or of both. It is null if there are none.
QRectF frameOfChange(const Diagram& diagram, std::optional<Side> side);

} // namespace gs::views
