#pragma once

#include "views/canvas/editing/editing.h"
#include "views/inspector/page.h"
#include "views/inspector/statistics_cache.h"

namespace gs::views {

/// Something in a model that can be saved as a file of its own.
struct Offer {
    /// From the model, and so only a hint for the file's name.
    std::string name;
    /// Called off the GUI thread.
    std::function<Result<Pieces>()> contents;
};

/// What the inspector's pages read, and what their links act on.
struct InspectorContext {
    FindingsCache& findingsCache;
    DiagramModel& diagramModel;
    Editing& editing;
    StatisticsCache& statistics;
    std::function<void(const Offer&)> save;
    /// With the constant's id if it can be edited.
    std::function<void(const Shared<Value>&, ValueId)> showValues;
};

// Each is about the selection.
void describeNode(Page& page, InspectorContext& context);
void describeNodes(Page& page, InspectorContext& context);
void describeTensor(Page& page, InspectorContext& context);
void describeBlock(Page& page, InspectorContext& context);
void describeModel(Page& page, InspectorContext& context);

} // namespace gs::views
