#pragma once

#include "views/canvas/editing/editing.h"
#include "views/inspector/statistics_cache.h"
#include "views/panels/page.h"

namespace gs::views {

/// An Offer is something in a model that can be saved as a file of its own.
struct Offer {
    /// The name comes from the model, so it is only a hint for the file's name.
    std::string name;
    /// The function is called off the GUI thread.
    std::function<Result<Pieces>()> contents;
};

/// The InspectorContext holds what the inspector's pages read, and what their links act on.
struct InspectorContext {
    FindingsCache& findingsCache;
    DiagramModel& diagramModel;
    Editing& editing;
    StatisticsCache& statistics;
    std::function<void(const Offer&)> save;
    std::function<void()> askForData;
    /// These two get the tensor's id only if it can be edited.
    std::function<void(const Shared<Value>&, ValueId)> showValues;
    std::function<void(const Shared<Value>&, ValueId)> showScales;
};

// Each of these functions describes the selection.
void describeNode(Page& page, InspectorContext& context);
void describeNodes(Page& page, InspectorContext& context);
void describeTensor(Page& page, InspectorContext& context);
void describeBlock(Page& page, InspectorContext& context);
void describeModel(Page& page, InspectorContext& context);

} // namespace gs::views
