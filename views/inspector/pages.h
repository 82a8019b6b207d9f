#pragma once

#include "views/canvas/stage.h"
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
    Surveyor& surveyor;
    std::function<void(const Offer&)> save;
    std::function<void(const Shared<Value>&)> showValues;
};

// Each is about the selection.
void describeNode(Page& page, Desk& desk);
void describeTensor(Page& page, Desk& desk);
void describeBlock(Page& page, Desk& desk);
void describeModel(Page& page, Desk& desk);

} // namespace gs::views
