#pragma once

#include "core/debugger/timeline.h"

#include <mutex>

namespace gs {

/// Snapshots are copies of one timeline's model, for other threads to read. A copy that is no longer needed comes back
/// and follows the cursor by patches, which for a step in a large model is far quicker than copying.
class Snapshots {
public:
    Shared<Model> atCursorOf(const Timeline& timeline);

private:
    struct Spare {
        std::mutex mutex;
        std::unique_ptr<Model> model;
        Timeline::Point point;
    };

    /// A snapshot may outlast this object.
    std::shared_ptr<Spare> _spare = std::make_shared<Spare>();
};

} // namespace gs
