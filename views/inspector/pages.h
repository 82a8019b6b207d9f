#pragma once

#include "views/editing/editing.h"
#include "views/inspector/page.h"
#include "views/inspector/surveyor.h"

namespace gs::views {

/// Something in a model that can be saved as a file of its own.
struct Offer {
    /// From the model, and so only a hint for the file's name.
    std::string name;
    /// Called off the GUI thread.
    std::function<Result<Pieces>()> contents;
};

/// What the inspector's pages read, and what their links act on.
struct Desk {
    Advisor& advisor;
    Stage& stage;
    Editing& editing;
    Surveyor& surveyor;
    std::function<void(const Offer&)> save;
    /// With the constant's id if it can be edited.
    std::function<void(const Shared<Value>&, ValueId)> showValues;
};

// Each is about the selection.
void describeNode(Page& page, Desk& desk);
void describeNodes(Page& page, Desk& desk);
void describeTensor(Page& page, Desk& desk);
void describeBlock(Page& page, Desk& desk);
void describeModel(Page& page, Desk& desk);

} // namespace gs::views
